"""Some clips of a benchmark."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from motion.core.clips import Clip
from motion.core.files import digest
from motion.core.scores import LABEL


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
    whole: "Selection | None" = None  # the list that these were chosen from

    @cached_property
    def clips(self) -> list[Clip]:
        return [clip for clip in self.listed if clip.path]

    @cached_property
    def videos(self) -> frozenset[str]:
        return frozenset(clip.video for clip in self.clips)

    @cached_property
    def classes(self) -> list[str]:
        return sorted({clip.label for clip in self.clips})

    def unlabelled(self) -> list[Clip]:
        """Return the clips for a job that only reads their footage."""
        return [clip.unlabelled() for clip in self.clips]

    def of(self, clips: Iterable[Clip]) -> Self:
        return type(self)(self.benchmark, self.dataset, list(clips), self.whole or self)

    def knowing(self, attributes: Sequence[str]) -> Self:
        """Keep only these attributes, and the clips that have any of them."""
        return self.of(known for clip in self.listed if (known := clip.only(attributes)).attributes)

    def labelled_by(self, target: str) -> Self:
        """Put an attribute in the place of the label."""
        if target == LABEL:
            return self
        return self.of(
            c._replace(label=c.attributes[target]) for c in self.knowing([target]).listed
        )

    def sample(self, per_class: int, seed: int) -> Self:
        taken, kept = Counter[str](), set()
        for clip in sorted(self.clips, key=lambda clip: digest([seed, clip.id])):
            taken[clip.label] += 1
            if taken[clip.label] <= per_class:
                kept.add(clip.id)
        return self.of(clip for clip in self.clips if clip.id in kept)

    def shuffled(self, attributes: Sequence[str], seed: int) -> Self:
        """Give each clip another's values of these attributes."""
        donors = sorted(self.clips, key=lambda clip: digest([seed, clip.id]))
        others = {name for clip in self.clips for name in clip.attributes} - set(attributes)
        return self.of(
            clip._replace(
                attributes={**clip.only(others).attributes, **donor.only(attributes).attributes}
            )
            for clip, donor in zip(self.clips, donors, strict=True)
        )
