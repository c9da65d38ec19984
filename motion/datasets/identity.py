"""Give each video a fingerprint that no other footage has, and read as little as that takes.

A video that nothing resembles is known by its samples, and extraction notes its checksum. A video
is read whole here only if its samples are those of another one, or of an earlier version of itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from motion.core.clips import STORED, UNREADABLE, Clip
from motion.core.faults import raise_if_machine_fault
from motion.core.progress import progress
from motion.store.checksums import CHECKSUMS, Version, Versions
from motion.store.holdings import Holdings
from motion.video.fingerprints import (
    Stamp,
    can_hide_edits,
    compute_checksum,
    covers_every_byte,
    digest_samples,
    read_stamp,
    with_checksum,
    without_checksum,
)


def with_fingerprints(
    clips: list[Clip], stores: Sequence[Holdings] = (), cache_file: Path | None = None
) -> list[Clip]:
    """Identify the footage of each clip that has a video.

    Args:
        clips: The clips. Those with no video keep the fingerprint that they have.
        stores: The stores that were extracted from them, that of motion first. Footage keeps
            the fingerprint that it has there.
        cache_file: Where to remember files, so that an untouched one is not opened again.

    Returns:
        The clips, in order. One whose file cannot be opened is `STORED` if the store has it, and
        otherwise has the fingerprint `UNREADABLE`.
    """
    paths = {clip.video: clip.path for clip in clips if clip.has_video}
    cached = Versions.read(cache_file) if cache_file else Versions()
    stamps: dict[str, Stamp] = {}
    fingerprints: dict[str, str] = {}
    for video, path in paths.items():
        with _unless_unreadable(path):
            stamps[video] = read_stamp(path)
            fingerprints[video] = _by_stamp(cached.of(video), stamps[video])
    unknown = [video for video, fingerprint in fingerprints.items() if not fingerprint]
    if unknown:
        identifier = _Identifier(paths, stamps, cached, stores)
        fingerprints |= identifier.identify(unknown, fingerprints)
    if cache_file and unknown:
        cached.save(cache_file)

    def identified(clip: Clip) -> Clip:
        if fingerprints.get(clip.video):
            return clip._replace(fingerprint=fingerprints[clip.video])
        if stores and clip.id in stores[0].current:
            return clip._replace(path=STORED, fingerprint=stores[0].current[clip.id])
        return clip._replace(fingerprint=UNREADABLE)

    return [identified(clip) if clip.has_video else clip for clip in clips]


def cached_checksum(path: Path, cache_file: Path) -> str:
    """Return the checksum of any file. It is read again only once it has been written to."""
    cached, name, stamp = Versions.read(cache_file), str(path.resolve()), read_stamp(str(path))
    checksum = _by_stamp(cached.of(name), stamp)
    if not checksum:
        checksum = compute_checksum(str(path))
        cached.add(name, checksum, Version(checksum, *stamp))
        cached.save(cache_file)
    return checksum


class _Identifier:
    """Identifies the videos that the cache does not know as they are now, and adds them to it."""

    def __init__(
        self,
        paths: dict[str, str],
        stamps: dict[str, Stamp],
        cached: Versions,
        stores: Sequence[Holdings],
    ) -> None:
        self._paths, self._stamps, self._cached, self._stores = paths, stamps, cached, stores
        self._records = [cached, *(Versions.read(x.store / CHECKSUMS) for x in stores)]
        self._checksum = cache(lambda video: compute_checksum(paths[video]))
        # For each digest of samples: the videos of this list that have it, whether other footage
        # had it, and the checksums that are known of it, each with its fingerprint.
        self._alike = defaultdict[str, list[str]](list)
        self._taken: set[str] = set()
        self._known = defaultdict[str, dict[str, str]](dict)
        self._fingerprints: dict[str, str] = {}

    def identify(self, unknown: list[str], fingerprints: dict[str, str]) -> dict[str, str]:
        """Return the fingerprints of the `unknown` videos. `fingerprints` has those of the rest."""
        self._fingerprints = {video: x for video, x in fingerprints.items() if x}
        samples: dict[str, str] = {}
        for video in progress(unknown, len(unknown), "video"):
            with _unless_unreadable(self._paths[video]):
                if not self._recognise(video):
                    samples[video] = digest_samples(self._paths[video])
        if samples:
            self._index(samples)
        new = []
        for video in progress(samples, len(samples), "video"):
            with _unless_unreadable(self._paths[video]):
                if not self._identify_again(video, samples[video]):
                    new.append(video)
        for video in new:
            with _unless_unreadable(self._paths[video]):
                self._identify_new(video, samples[video])
        return self._fingerprints

    def _recognise(self, video: str) -> bool:
        """Identify a video whose file has not been touched since it was extracted."""
        for record in self._records[1:]:
            versions = record.of(video)
            if fingerprint := _by_stamp(versions, self._stamps[video]):
                self._name(video, fingerprint, versions[fingerprint].checksum)
                return True
        return False

    def _index(self, samples: dict[str, str]) -> None:
        for video, fingerprint in (self._fingerprints | samples).items():
            self._alike[without_checksum(fingerprint)].append(video)
        for record in self._records:
            for fingerprint, checksum in record.checksums():
                self._known[without_checksum(fingerprint)].setdefault(checksum, fingerprint)
        for store in self._stores:
            for versions in store.written.values():
                self._taken.update(map(without_checksum, versions))

    def _identify_again(self, video: str, samples: str) -> bool:
        """Identify a video that has the samples of one of its own earlier versions."""
        earlier = {x: v for x, v in self._versions(video).items() if without_checksum(x) == samples}
        if not earlier:
            return False
        if covers_every_byte(samples):
            self._name(video, samples)
            return True
        unread = earlier.get(samples)
        if unread and not unread.checksum and not self._may_be_edited(video, unread):
            self._name(video, samples)
            return True
        checksum = self._checksum(video)
        same = [x for x, version in earlier.items() if version.checksum == checksum]
        copied = self._known[samples].get(checksum)
        if copied and copied not in earlier:
            same.append(copied)
        self._name(video, same[0] if same else with_checksum(samples, checksum), checksum)
        return True

    def _identify_new(self, video: str, samples: str) -> None:
        """Identify a video that is new, or has other samples than before."""
        others = [other for other in self._alike[samples] if other != video]
        is_alone = not (others or samples in self._known or samples in self._taken)
        if is_alone or covers_every_byte(samples):
            self._name(video, samples)
            return
        checksum, known = self._checksum(video), self._known[samples]
        if not known:
            self._read_alike(samples)
        if checksum in known:
            fingerprint = known[checksum]
        elif known or any(self._checksum(other) != checksum for other in others):
            fingerprint = with_checksum(samples, checksum)
        elif samples in self._taken and can_hide_edits(self._paths[video]):
            # A store has such footage, but no checksum of it, and its file is gone.
            fingerprint = with_checksum(samples, checksum)
        else:
            fingerprint = samples
        self._name(video, known.setdefault(checksum, fingerprint), checksum)

    def _read_alike(self, samples: str) -> None:
        """Learn the checksums of the videos of this list that are known by these samples alone."""
        for video in self._alike[samples]:
            if self._fingerprints.get(video) == samples:
                self._known[samples][self._checksum(video)] = samples

    def _versions(self, video: str) -> dict[str, Version]:
        """Return all that is known of a video. A store of an earlier release has no checksums."""
        versions = {
            fingerprint: Version("", "", time)
            for store in self._stores
            for fingerprint, time in store.written.get(video, {}).items()
        }
        for record in self._records:
            versions |= record.of(video)
        return versions

    def _may_be_edited(self, video: str, unread: Version) -> bool:
        is_newer = self._stamps[video].modified > unread.modified
        return is_newer and can_hide_edits(self._paths[video])

    def _name(self, video: str, fingerprint: str, checksum: str = "") -> None:
        self._fingerprints[video] = fingerprint
        self._cached.add(video, fingerprint, Version(checksum, *self._stamps[video]))


def _by_stamp(versions: dict[str, Version], stamp: Stamp) -> str:
    """Return the fingerprint that a file had when it had this stamp, or nothing."""
    return next((x for x, version in versions.items() if version.state == stamp.state), "")


@contextmanager
def _unless_unreadable(path: str) -> Iterator[None]:
    """Pass over a file that cannot be opened. Extraction skips it, with the reason."""
    try:
        yield
    except OSError as error:
        raise_if_machine_fault(error, path)
