"""What a store remembers of erased clips, so that no extraction brings them back."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from motion.core.clips import Clip, segment_bounds, video_digest, video_of
from motion.core.errors import InputError, a_few
from motion.core.files import digest, read_json, write_text
from motion.store.manifest import WORK
from motion.video.fingerprints import without_checksum

Key = tuple[str, str]  # a clip's id and fingerprint
ERASED = f"{WORK}/erased.json"


class Stretches:
    """Parts of videos, by digests. A clip is `in` them if it overlaps one, under any id."""

    def __init__(self, clips: Iterable[Key] = ()) -> None:
        self.videos = defaultdict[str, list[list[str]]](list)
        self.add(clips)

    @classmethod
    def erased_from(cls, store: Path) -> "Stretches":
        known = cls()
        if (store / ERASED).exists():
            known.videos.update(read_json(store / ERASED))
        return known

    def add(self, clips: Iterable[Key], *, under_any_id: bool = True) -> None:
        """Add some clips' footage. Unless `under_any_id`, it counts only under its own."""
        for name, fingerprint in clips:
            video = video_digest(fingerprint) if under_any_id else _named(name, fingerprint)
            if video and _ends(name) not in self.videos[video]:
                self.videos[video].append(_ends(name))

    def save(self, store: Path) -> None:
        write_text(store / ERASED, json.dumps(self.videos, sort_keys=True))

    def __contains__(self, clip: Key) -> bool:
        if not self.videos:
            return False
        name, fingerprint = clip
        videos = video_digest(fingerprint), _named(name, fingerprint)
        known = [_seconds(ends) for video in videos for ends in self.videos.get(video, [])]
        start, end = _seconds(_ends(name))
        return any(first < end and start < last for first, last in known)


def erased_among(store: Path, clips: Iterable[Clip]) -> list[str]:
    """Return the ids of the clips that were erased from a store.

    A clip whose video is there is known by its footage, and any other by its id.
    """
    erased = Stretches.erased_from(store)
    return [clip.id for clip in clips if (clip.id, clip.fingerprint) in erased]


def refuse_erased(store: Path, clips: list[Clip]) -> None:
    """Raise `InputError` if some of a dataset's clips were erased from its store."""
    if back := erased_among(store, clips):
        raise InputError(
            f"{len(back):,} clip(s) were erased from {store}, but the dataset still has them: "
            f"{a_few(back)}. Remove them from its table or its folder."
        )


def span_of(clip_id: str) -> str:
    """Return the part of an id that says which stretch of its video it is."""
    return clip_id.removeprefix(video_of(clip_id))


def _named(clip_id: str, fingerprint: str) -> str:
    return digest([video_of(clip_id), without_checksum(fingerprint)])


def _ends(clip_id: str) -> list[str]:
    return list(segment_bounds(clip_id))


def _seconds(ends: list[str]) -> list[float]:
    return [math.inf if text == "end" else float(text) for text in ends]
