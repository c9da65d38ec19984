"""Note in a store the checksums of the videos that it is extracted from."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from motion.core.clips import Clip
from motion.core.faults import raise_if_machine_fault
from motion.store.format.paths import CHECKSUMS
from motion.store.records.checksums import VideoVersion, VideoVersions
from motion.store.writing.locks import lock
from motion.video.fingerprints import (
    compute_checksum,
    is_known_by_content,
    is_unchanged,
    read_stamp,
    with_checksum,
    without_checksum,
)


def record_checksums(store: Path, clips: Iterable[Clip], threads: int) -> set[str]:
    """Note the checksum of each clip's video. A file that was read before is not read again.

    Returns:
        The ids of the videos whose files are no longer what their fingerprints stand for.
    """
    one_clip_per_video = {clip.video: clip for clip in clips if is_known_by_content(clip)}
    videos = list(one_clip_per_video.values())
    recorded = VideoVersions.read(store / CHECKSUMS)
    earlier = [recorded.of(clip.video).get(clip.fingerprint) for clip in videos]
    with ThreadPoolExecutor(threads) as pool:
        versions = list(pool.map(_read_version, videos, earlier))

    if versions != earlier:
        with lock(store, rgb=None):
            recorded = VideoVersions.read(store / CHECKSUMS)  # others may have added to it
            for clip, version in zip(videos, versions, strict=True):
                if version:
                    recorded.add(clip.video, clip.fingerprint, version)
            recorded.save(store / CHECKSUMS)
    return {clip.video for clip, version in zip(videos, versions, strict=True) if not version}


def _read_version(clip: Clip, earlier: VideoVersion | None) -> VideoVersion | None:
    """Return the version of a clip's file, or None if that is not what its fingerprint says."""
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
        return VideoVersion(checksum, stamp.state, stamp.modified)
    return None
