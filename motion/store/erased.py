"""What a store remembers of erased clips, so that no extraction brings them back."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from motion.clips import Clip, video_digest
from motion.files import read_json, write_text
from motion.store.manifest import WORK

Key = tuple[str, str]  # a clip's id and fingerprint
ERASED = f"{WORK}/erased.json"
_SEGMENT = re.compile(r"@(\d[\d.]*(?:e[+-]\d+)?)-(end|\d[\d.]*(?:e[+-]\d+)?)$")


def video_of(clip_id: str) -> str:
    return _SEGMENT.sub("", clip_id)


class Stretches:
    """Parts of videos, by their digests. A clip is `in` them if it overlaps one, under any id."""

    def __init__(self, clips: Iterable[Key] = ()) -> None:
        self.videos = defaultdict[str, list[list[str]]](list)
        self.add(clips)

    @classmethod
    def erased_from(cls, store: Path) -> "Stretches":
        known = cls()
        if (store / ERASED).exists():
            known.videos.update(read_json(store / ERASED))
        return known

    def add(self, clips: Iterable[Key]) -> None:
        for name, fingerprint in clips:
            if (video := video_digest(fingerprint)) and _ends(name) not in self.videos[video]:
                self.videos[video].append(_ends(name))

    def save(self, store: Path) -> None:
        write_text(store / ERASED, json.dumps(self.videos, sort_keys=True))

    def __contains__(self, clip: Key) -> bool:
        if not (self.videos and (known := self.videos.get(video_digest(clip[1])))):
            return False
        start, end = _seconds(_ends(clip[0]))
        return any(first < end and start < last for first, last in map(_seconds, known))


def erased_among(store: Path, clips: Iterable[Clip]) -> list[str]:
    """Return the ids of the clips whose footage was erased from a store."""
    erased = Stretches.erased_from(store)
    return [clip.id for clip in clips if (clip.id, clip.fingerprint) in erased]


def _ends(clip_id: str) -> list[str]:
    return list(found.groups()) if (found := _SEGMENT.search(clip_id)) else ["0", "end"]


def _seconds(ends: list[str]) -> list[float]:
    return [math.inf if text == "end" else float(text) for text in ends]
