"""Some clips of a benchmark, and the listings that tell jobs of them."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from motion.clips import Clip
from motion.files import digest, write_text
from workflow.jobs import PLAN


def batches(clips: list[Clip], size: int) -> list[list[Clip]]:
    """Share clips out by a hash of their video's id, so that a new clip changes one batch."""
    groups: list[list[Clip]] = [[] for _ in range(2 ** (len(clips) // size).bit_length())]
    for clip in clips:
        groups[zlib.crc32(clip.video.encode()) % len(groups)].append(clip)
    return [group for group in groups if group]


@dataclass(frozen=True, eq=False)
class Selection:
    """`listed` includes the clips whose footage was not found, so that results can count them."""

    benchmark: str
    dataset: str
    listed: list[Clip]

    @cached_property
    def clips(self) -> list[Clip]:
        return [clip for clip in self.listed if clip.path]

    @cached_property
    def videos(self) -> frozenset[str]:
        return frozenset(clip.video for clip in self.clips)

    @cached_property
    def classes(self) -> list[str]:
        return sorted({clip.label for clip in self.clips})

    @cached_property
    def anonymous(self) -> Path:
        """The listing without labels or attributes."""
        return _listing((clip.id, clip.fingerprint) for clip in self.clips)

    @cached_property
    def labelled(self) -> Path:
        return _listing((clip.id, clip.fingerprint, clip.label) for clip in self.clips)

    @cached_property
    def attributed(self) -> Path:
        return _listing((c.id, c.fingerprint, None, c.attributes) for c in self.clips)

    def of(self, clips: Iterable[Clip]) -> Self:
        return type(self)(self.benchmark, self.dataset, list(clips))

    def knowing(self, attributes: list[str]) -> Self:
        """Keep only these attributes, and the clips that have any of them."""
        return self.of(
            clip._replace(attributes=known)
            for clip in self.listed
            if (known := {k: clip.attributes[k] for k in attributes if k in clip.attributes})
        )

    def sample(self, per_class: int, seed: int) -> Self:
        taken, kept = Counter[str](), set()
        for clip in sorted(self.clips, key=lambda clip: digest([seed, clip.id])):
            taken[clip.label] += 1
            if taken[clip.label] <= per_class:
                kept.add(clip.id)
        return self.of(clip for clip in self.clips if clip.id in kept)


@cache
def batches_of(clips: Selection, size: int) -> list[Selection]:
    return [clips.of(batch) for batch in batches(clips.clips, size)]


def _listing(rows: Iterable[tuple[object, ...]]) -> Path:
    text = json.dumps(list(rows), sort_keys=True)
    path = PLAN / "listings" / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
    write_text(path, text, durable=False)
    return path
