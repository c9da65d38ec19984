"""What a store remembers of erased clips, so that no extraction brings them back."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from motion.core.clips import FRAMES, Clip, segment_bounds, video_digest
from motion.core.errors import InputError, a_few
from motion.core.files import digest, read_json, write_text
from motion.store.format.manifest import ClipKey
from motion.store.format.paths import ERASED
from motion.video.fingerprints import without_checksum


class FootageSet:
    """A set of time intervals of videos. A clip is `in` it if it overlaps one of them.

    A video is known by a digest of its fingerprint, so that a copy under another id is found too.

    Attributes:
        intervals: The start and the end of each interval, as ids spell them, by its video's digest.
    """

    def __init__(self, clips: Iterable[ClipKey] = ()) -> None:
        self.intervals = defaultdict[str, list[list[str]]](list)
        for clip_id, fingerprint in clips:
            self.add(clip_id, fingerprint)

    @classmethod
    def erased_from(cls, store: Path) -> Self:
        """Read the footage that was erased from a store."""
        erased = cls()
        if (store / ERASED).exists():
            erased.intervals.update(read_json(store / ERASED))
        return erased

    def save(self, store: Path) -> None:
        """Write this as the footage that was erased from a store."""
        write_text(store / ERASED, json.dumps(self.intervals, sort_keys=True))

    def add(self, clip_id: str, fingerprint: str) -> None:
        """Add a clip's footage, under whatever id it may turn up."""
        video = video_digest(fingerprint)
        if video:
            self._add_interval(video, clip_id)

    def add_under_own_id(self, clip_id: str, fingerprint: str) -> None:
        """Add a clip's footage, but only where it turns up under the id of the same video."""
        self._add_interval(_digest_with_id(clip_id, fingerprint), clip_id)

    def __contains__(self, clip: ClipKey) -> bool:
        if not self.intervals:
            return False
        clip_id, fingerprint = clip
        bounds = segment_bounds(clip_id)
        for video in (video_digest(fingerprint), _digest_with_id(clip_id, fingerprint)):
            if any(_overlap(bounds, other) for other in self.intervals.get(video, [])):
                return True
        return False

    def _add_interval(self, video: str, clip_id: str) -> None:
        interval = list(segment_bounds(clip_id))
        if interval not in self.intervals[video]:
            self.intervals[video].append(interval)


def erased_among(store: Path, clips: Iterable[Clip]) -> list[str]:
    """Return the ids of the clips that were erased from a store.

    A clip whose video is there is known by its footage, and any other by its id.
    """
    erased = FootageSet.erased_from(store)
    return [clip.id for clip in clips if (clip.id, clip.fingerprint) in erased]


def refuse_erased(store: Path, clips: list[Clip]) -> None:
    """Raise `InputError` if some of a dataset's clips were erased from its store."""
    erased = erased_among(store, clips)
    if erased:
        raise InputError(
            f"{len(erased):,} clip(s) were erased from {store}, but the dataset still has them: "
            f"{a_few(erased)}. Remove them from its table or its folder."
        )


def _digest_with_id(clip_id: str, fingerprint: str) -> str:
    """Return a digest of a video's id and its fingerprint together.

    An export's segments, such as `HEX@1` and `HEX@2`, have no times, and so each would seem to
    overlap all others of its video. They keep their numbers here, as videos of their own.
    """
    start, end = segment_bounds(clip_id)
    video = clip_id.removesuffix(f"@{start}-{end}")
    return digest([video, without_checksum(fingerprint)])


def _overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Tell whether two intervals may share footage. Frames and seconds cannot be compared."""
    if one[0].startswith(FRAMES) != other[0].startswith(FRAMES):
        return True
    return _number(other[0]) < _number(one[1]) and _number(one[0]) < _number(other[1])


def _number(bound: str) -> float:
    return float("inf") if bound == "end" else float(bound.removeprefix(FRAMES))
