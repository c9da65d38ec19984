"""Some clips of a benchmark."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from motion.core.clips import Clip, shuffle
from motion.core.scores import LABEL


@dataclass(frozen=True, eq=False)
class Selection:
    """Some clips of a benchmark, such as one side of a split.

    Attributes:
        benchmark: The benchmark's name.
        dataset: Its dataset's name.
        listed: The clips, with those whose footage was not found, so that results can count them.
        whole: The selection that these were first chosen from, or None if this is that one.
    """

    benchmark: str
    dataset: str
    listed: list[Clip]
    whole: "Selection | None" = None

    @cached_property
    def clips(self) -> list[Clip]:
        """The clips whose footage was found."""
        return [clip for clip in self.listed if clip.path]

    @cached_property
    def videos(self) -> frozenset[str]:
        """The ids of their videos."""
        return frozenset(clip.video for clip in self.clips)

    @cached_property
    def classes(self) -> list[str]:
        """Their labels, in order."""
        return sorted({clip.label for clip in self.clips})

    def unlabelled(self) -> list[Clip]:
        """Return the clips for a job that only reads their footage."""
        return [clip.unlabelled() for clip in self.clips]

    def subset(self, clips: Iterable[Clip]) -> Self:
        """Return a selection of these clips, from the same `whole`."""
        return type(self)(self.benchmark, self.dataset, list(clips), self.whole or self)

    def with_attributes(self, attributes: Sequence[str]) -> Self:
        """Keep only these attributes, and the clips that have any of them."""
        narrowed = [clip.only(attributes) for clip in self.listed]
        return self.subset(clip for clip in narrowed if clip.attributes)

    def labelled_by(self, target: str) -> Self:
        """Put an attribute in the place of the label, and keep the clips that have it.

        The target `LABEL` changes nothing.
        """
        if target == LABEL:
            return self
        known = self.with_attributes([target]).listed
        return self.subset(clip._replace(label=clip.attributes[target]) for clip in known)

    def sample(self, per_class: int, seed: int) -> Self:
        """Keep a seeded choice of at most `per_class` clips of each class, in their order."""
        n_seen: Counter[str] = Counter()
        kept = set()
        for clip in shuffle(self.clips, seed):
            n_seen[clip.label] += 1
            if n_seen[clip.label] <= per_class:
                kept.add(clip.id)
        return self.subset(clip for clip in self.clips if clip.id in kept)

    def shuffled(self, attributes: Sequence[str], seed: int) -> Self:
        """Give each clip another's values of these attributes, and leave its others."""
        clips = []
        for clip, donor in zip(self.clips, shuffle(self.clips, seed), strict=True):
            kept = {
                name: value for name, value in clip.attributes.items() if name not in attributes
            }
            clips.append(clip._replace(attributes={**kept, **donor.only(attributes).attributes}))
        return self.subset(clips)


def batches(clips: list[Clip], size: int) -> list[list[Clip]]:
    """Share clips out to batches of fewer than `size` on average. A video's clips stay together.

    A clip's batch follows from a hash of its video's id, and their number is a power of two. So a
    new clip changes one batch, except when that number doubles.
    """
    n_batches = 2 ** (len(clips) // size).bit_length()
    groups: list[list[Clip]] = [[] for _ in range(n_batches)]
    for clip in clips:
        groups[zlib.crc32(clip.video.encode()) % n_batches].append(clip)
    return [group for group in groups if group]
