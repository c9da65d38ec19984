"""What a store knows of the files that it was extracted from. It holds digests, and no name.

Extraction reads each video whole, and notes its checksum here. So whoever plans later has to read
only the files that have been written to since.
"""

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Self

from motion.core.clips import Clip
from motion.core.faults import raise_if_machine_fault
from motion.core.files import read_json, text_digest, write_text
from motion.store.manifest import WORK
from motion.store.metadata import lock
from motion.video.fingerprints import (
    compute_checksum,
    is_known_by_content,
    is_unchanged,
    read_stamp,
    with_checksum,
    without_checksum,
)

CHECKSUMS = f"{WORK}/checksums.json"


class Version(NamedTuple):
    """One version of a video, and its file's stamp when it was last seen.

    `checksum` is empty if nobody has read all of it.
    """

    checksum: str
    state: str
    modified: int


class Versions:
    """The versions of some videos, each under its fingerprint."""

    def __init__(self) -> None:
        self._videos: dict[str, dict[str, list]] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        known = cls()
        if path.exists():
            known._videos = read_json(path).get("videos", {})
        return known

    def save(self, path: Path) -> None:
        write_text(path, json.dumps({"videos": self._videos}, sort_keys=True))

    def of(self, video: str) -> dict[str, Version]:
        versions = self._videos.get(text_digest(video), {})
        return {fingerprint: Version(*version) for fingerprint, version in versions.items()}

    def add(self, video: str, fingerprint: str, version: Version) -> None:
        self._videos.setdefault(text_digest(video), {})[fingerprint] = list(version)

    def checksums(self) -> Iterable[tuple[str, str]]:
        """Yield the fingerprint and the checksum of each version that was read whole."""
        for versions in self._videos.values():
            for fingerprint, (checksum, *_) in versions.items():
                if checksum:
                    yield fingerprint, checksum


def record_checksums(store: Path, clips: Iterable[Clip], threads: int) -> set[str]:
    """Note the checksum of each clip's video. A file that was read before is not read again.

    Returns:
        The videos whose files are no longer what their fingerprints stand for.
    """
    known = Versions.read(store / CHECKSUMS)
    videos = list({clip.video: clip for clip in clips if is_known_by_content(clip)}.values())
    earlier = [known.of(clip.video).get(clip.fingerprint) for clip in videos]
    with ThreadPoolExecutor(threads) as pool:
        versions = list(pool.map(_read_version, videos, earlier))
    if versions != earlier:
        with lock(store, rgb=None):
            known = Versions.read(store / CHECKSUMS)
            for clip, version in zip(videos, versions, strict=True):
                if version:
                    known.add(clip.video, clip.fingerprint, version)
            known.save(store / CHECKSUMS)
    return {clip.video for clip, version in zip(videos, versions, strict=True) if not version}


def _read_version(clip: Clip, earlier: Version | None) -> Version | None:
    """Return a clip's file as it is now, or nothing if that is not what its fingerprint says."""
    try:
        stamp = read_stamp(clip.path)
        if earlier and earlier.state == stamp.state:
            return earlier
        checksum = compute_checksum(clip.path)
    except OSError as error:
        raise_if_machine_fault(error, clip.path)
        return None
    samples = without_checksum(clip.fingerprint)
    fits_fingerprint = clip.fingerprint in (samples, with_checksum(samples, checksum))
    fits_earlier = not earlier or earlier.checksum == checksum
    if fits_fingerprint and fits_earlier and is_unchanged(clip):
        return Version(checksum, *stamp)
    return None
