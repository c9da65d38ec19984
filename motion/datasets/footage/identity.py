"""Give each video a fingerprint that no other footage has, and read as little as that takes.

`motion.video.fingerprints` has the three ways to know a file: by its stamp, by samples of it, and
by a checksum of all of it. A video that nothing resembles is known by its samples, and extraction
notes its checksum. A video is read whole here only if its samples are those of another one, or of
an earlier version of itself.

A `sample_digest` is the digest of the few stretches of bytes that are sampled from a file. A
fingerprint is that digest alone, or has a checksum added where other footage has the same samples.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from motion.core.clips import STORED, UNREADABLE, Clip
from motion.core.faults import raise_if_machine_fault
from motion.core.progress import progress
from motion.store.format.paths import CHECKSUMS
from motion.store.records.checksums import VideoVersion, VideoVersions
from motion.store.records.inventory import Inventory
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
    clips: list[Clip], stores: Sequence[Inventory] = (), cache_file: Path | None = None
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
    fingerprints = _identify_videos(paths, stores, cache_file)

    def with_fingerprint(clip: Clip) -> Clip:
        if not clip.has_video:
            return clip
        fingerprint = fingerprints.get(clip.video)
        if fingerprint:
            return clip._replace(fingerprint=fingerprint)
        if stores and clip.id in stores[0].current:
            return clip._replace(path=STORED, fingerprint=stores[0].current[clip.id])
        return clip._replace(fingerprint=UNREADABLE)

    return [with_fingerprint(clip) for clip in clips]


def cached_checksum(path: Path, cache_file: Path) -> str:
    """Return the checksum of any file. It is read again only once it has been written to."""
    cached = VideoVersions.read(cache_file)
    name = str(path.resolve())
    stamp = read_stamp(str(path))
    checksum = _find_by_stamp(cached.of(name), stamp)
    if not checksum:
        checksum = compute_checksum(str(path))
        cached.add(name, checksum, VideoVersion(checksum, stamp.state, stamp.modified))
        cached.save(cache_file)
    return checksum


def _identify_videos(
    paths: dict[str, str], stores: Sequence[Inventory], cache_file: Path | None
) -> dict[str, str]:
    """Return the fingerprint of each video that can be read. Both are by the video's id."""
    cached = VideoVersions.read(cache_file) if cache_file else VideoVersions()
    stamps: dict[str, Stamp] = {}
    fingerprints: dict[str, str] = {}
    for video, path in paths.items():
        with _skip_if_unreadable(path):
            stamps[video] = read_stamp(path)
            fingerprint = _find_by_stamp(cached.of(video), stamps[video])
            if fingerprint:
                fingerprints[video] = fingerprint
    if len(fingerprints) == len(stamps):
        return fingerprints
    fingerprints = _Identifier(paths, stamps, fingerprints, cached, stores).identify_the_rest()
    if cache_file:
        cached.save(cache_file)
    return fingerprints


class _Identifier:
    """Identifies the videos that the cache does not know as they are now, and adds them to it.

    Args:
        paths: Each video's path, by its id.
        stamps: The stamps of those whose files are there.
        fingerprints: The fingerprints of those that the cache knows.
        cached: The cache.
        stores: As for `with_fingerprints`.
    """

    def __init__(
        self,
        paths: dict[str, str],
        stamps: dict[str, Stamp],
        fingerprints: dict[str, str],
        cached: VideoVersions,
        stores: Sequence[Inventory],
    ) -> None:
        self._paths = paths
        self._stamps = stamps
        self._fingerprints = dict(fingerprints)
        self._cached = cached
        self._stores = stores
        self._store_records = [
            VideoVersions.read(inventory.store / CHECKSUMS) for inventory in stores
        ]
        self._records = [cached, *self._store_records]
        self._checksum = cache(lambda video: compute_checksum(paths[video]))
        # For each digest of samples, the videos of this list that have it.
        self._videos_by_samples: dict[str, list[str]] = defaultdict(list)
        # For each digest of samples, the checksums that are known of it, with their fingerprints.
        self._checksums_by_samples: dict[str, dict[str, str]] = defaultdict(dict)
        # The digests of samples of all footage that the stores have had.
        self._stored_samples: set[str] = set()

    def identify_the_rest(self) -> dict[str, str]:
        """Return the fingerprints of all videos that can be read."""
        unknown = [video for video in self._stamps if video not in self._fingerprints]
        sample_digests: dict[str, str] = {}
        for video in progress(unknown, len(unknown), "video"):
            with _skip_if_unreadable(self._paths[video]):
                if not self._identify_by_stamp(video):
                    sample_digests[video] = digest_samples(self._paths[video])
        if sample_digests:
            self._index(sample_digests)

        # Videos that have had a fingerprint come first, so that no new one takes it from them.
        new = []
        for video in progress(sample_digests, len(sample_digests), "video"):
            with _skip_if_unreadable(self._paths[video]):
                if not self._identify_by_earlier_version(video, sample_digests[video]):
                    new.append(video)
        for video in new:
            with _skip_if_unreadable(self._paths[video]):
                self._identify_new(video, sample_digests[video])
        return self._fingerprints

    def _identify_by_stamp(self, video: str) -> bool:
        """Identify a video if its file has not been touched since it was extracted."""
        for record in self._store_records:
            versions = record.of(video)
            fingerprint = _find_by_stamp(versions, self._stamps[video])
            if fingerprint:
                self._assign(video, fingerprint, versions[fingerprint].checksum)
                return True
        return False

    def _index(self, sample_digests: dict[str, str]) -> None:
        """Sort all that is known by digests of samples, given the unidentified videos'."""
        for video, fingerprint in (self._fingerprints | sample_digests).items():
            self._videos_by_samples[without_checksum(fingerprint)].append(video)
        for record in self._records:
            for fingerprint, checksum in record.checksums():
                known = self._checksums_by_samples[without_checksum(fingerprint)]
                known.setdefault(checksum, fingerprint)
        for inventory in self._stores:
            for fingerprints in inventory.written.values():
                self._stored_samples.update(map(without_checksum, fingerprints))

    def _identify_by_earlier_version(self, video: str, sample_digest: str) -> bool:
        """Identify a video if it has the samples of one of its own earlier versions.

        Its file has been touched. It is unchanged, or was edited where the samples do not reach.

        Returns:
            Whether it has such a version, and so now has a fingerprint.
        """
        earlier = {
            fingerprint: version
            for fingerprint, version in self._known_versions(video).items()
            if without_checksum(fingerprint) == sample_digest
        }
        if not earlier:
            return False
        plain_version = earlier.get(sample_digest)
        if covers_every_byte(sample_digest) or self._is_presumed_unchanged(video, plain_version):
            self._assign(video, sample_digest)
            return True

        checksum = self._checksum(video)
        for fingerprint, version in earlier.items():
            if version.checksum == checksum:  # it is that version, byte for byte
                self._assign(video, fingerprint, checksum)
                return True
        original = self._checksums_by_samples[sample_digest].get(checksum)
        if original and original not in earlier:  # it has become a copy of another video
            self._assign(video, original, checksum)
        else:  # it was edited between the samples
            self._assign(video, with_checksum(sample_digest, checksum), checksum)
        return True

    def _identify_new(self, video: str, sample_digest: str) -> None:
        """Identify a video that is new, or has other samples than before."""
        lookalikes = [other for other in self._videos_by_samples[sample_digest] if other != video]
        has_checksums = sample_digest in self._checksums_by_samples
        was_stored = sample_digest in self._stored_samples
        is_unique = not (lookalikes or has_checksums or was_stored)
        if is_unique or covers_every_byte(sample_digest):
            self._assign(video, sample_digest)
            return

        checksum = self._checksum(video)
        known = self._checksums_by_samples[sample_digest]
        if not known:
            self._read_lookalikes(sample_digest)
        if checksum in known:  # it is a copy of known footage
            fingerprint = known[checksum]
        elif known or any(self._checksum(other) != checksum for other in lookalikes):
            # Other footage has the same samples, so only the checksum tells them apart.
            fingerprint = with_checksum(sample_digest, checksum)
        elif was_stored and can_hide_edits(self._paths[video]):
            # A store has such footage, but no checksum of it, and its file is gone.
            fingerprint = with_checksum(sample_digest, checksum)
        else:  # all that has these samples is taken to be the same footage
            fingerprint = sample_digest
        known[checksum] = fingerprint
        self._assign(video, fingerprint, checksum)

    def _read_lookalikes(self, sample_digest: str) -> None:
        """Learn the checksums of the videos of this list that are known by these samples alone."""
        for video in self._videos_by_samples[sample_digest]:
            if self._fingerprints.get(video) == sample_digest:
                self._checksums_by_samples[sample_digest][self._checksum(video)] = sample_digest

    def _known_versions(self, video: str) -> dict[str, VideoVersion]:
        """Return all that is known of a video. A store of an earlier release has no checksums."""
        versions = {}
        for inventory in self._stores:
            for fingerprint, time in inventory.written.get(video, {}).items():
                versions[fingerprint] = VideoVersion(checksum="", state="", modified=time)
        for record in self._records:
            versions |= record.of(video)
        return versions

    def _is_presumed_unchanged(self, video: str, version: VideoVersion | None) -> bool:
        """Tell whether a video counts as a version of which there is no checksum to compare."""
        if version is None or version.checksum:
            return False
        is_newer = self._stamps[video].modified > version.modified
        return not (is_newer and can_hide_edits(self._paths[video]))

    def _assign(self, video: str, fingerprint: str, checksum: str = "") -> None:
        stamp = self._stamps[video]
        self._fingerprints[video] = fingerprint
        self._cached.add(video, fingerprint, VideoVersion(checksum, stamp.state, stamp.modified))


def _find_by_stamp(versions: dict[str, VideoVersion], stamp: Stamp) -> str | None:
    """Return the fingerprint that a file had when it had this stamp."""
    for fingerprint, version in versions.items():
        if version.state == stamp.state:
            return fingerprint
    return None


@contextmanager
def _skip_if_unreadable(path: str) -> Iterator[None]:
    """Pass over a file that cannot be opened. Extraction skips it, with the reason."""
    try:
        yield
    except OSError as error:
        raise_if_machine_fault(error, path)
