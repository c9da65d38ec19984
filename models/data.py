"""Batches of stored clips. Each is a function of the seed and the step, and of nothing else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.network import Inputs
from models.settings import Blueprint, Source
from motion.errors import InputError, a_few
from motion.store.reader import StreamReader


class Clips:
    """The examples of a source that were extracted. Any other that is missing is an error."""

    def __init__(self, source: Source, blueprint: Blueprint) -> None:
        self._readers = {k: StreamReader(source.stores[k], s) for k, s in blueprint.streams.items()}
        skipped = {name for reader in self._readers.values() for name in reader.skipped}
        self.examples = [example for example in source.examples if example.id not in skipped]
        if left_out := [example.id for example in source.examples if example.id in skipped]:
            print(f"left out {len(left_out):,} clips that extraction skipped: {a_few(left_out)}")
        if not self.examples:
            raise InputError("extraction skipped every clip that this job needs")

    def __len__(self) -> int:
        return len(self.examples)

    def load(self, numbers: Sequence[int], moments: Sequence[float] | None = None) -> Inputs:
        """Return 8-bit [B, T, C, H, W] for each stream.

        With `moments`, from 0 to 1 along each clip, T is 1: the frame at that moment.
        """
        stored = {}
        for kind, reader in self._readers.items():
            frames, size = reader.stream.frames, reader.stream.size
            clips = (reader.read(self.examples[n].id).reshape(frames, -1, *size) for n in numbers)
            if moments is not None:
                clips = (c[[int(at * frames)]] for c, at in zip(clips, moments, strict=True))
            stored[kind] = torch.from_numpy(np.stack(list(clips)))
        return stored


class Batch(NamedTuple):
    numbers: Tensor  # of the examples
    stored: Inputs


@dataclass(frozen=True)
class Batches(torch.utils.data.Dataset[list[Batch]]):
    """For each step, one batch from each source. An epoch is `draws` passes over the first."""

    sources: Sequence[Clips]
    size: int
    seed: int
    draws: int = 1
    single_frame: bool = False

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.sources[0]) * self.draws / self.size)

    def __getitem__(self, step: int) -> list[Batch]:
        batches = []
        for which, clips in enumerate(self.sources):
            # Shuffled passes follow one another without a gap, so every batch is full.
            places = (
                divmod(n, len(clips)) for n in range(step * self.size, (step + 1) * self.size)
            )
            numbers = [int(_shuffled(len(clips), self.seed, which, lap)[n]) for lap, n in places]
            moments = np.random.default_rng([self.seed, which, step, 1]).random(self.size).tolist()
            stored = clips.load(numbers, moments if self.single_frame else None)
            batches.append(Batch(torch.tensor(numbers), stored))
        return batches


def on_device(stored: Inputs, device: torch.device) -> Inputs:
    return {kind: clips.to(device, non_blocking=True) for kind, clips in stored.items()}


@lru_cache(maxsize=8)
def _shuffled(count: int, *seeds: int) -> np.ndarray:
    return np.random.default_rng(seeds).permutation(count)
