"""Batches of stored clips. Each is a function of the seed and the step, and of nothing else."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from models import ranks
from models.device import loader
from models.examples import Source, without_skipped
from models.settings import NetworkConfig
from motion.errors import InputError
from motion.job import Context
from motion.store.reader import StreamReader

Inputs = dict[str, Tensor]

TEST_BATCH = 16


class Loadable(Protocol):
    def __len__(self) -> int: ...

    def load(self, numbers: Sequence[int], moments: np.ndarray | None = None) -> Inputs: ...


class Clips:
    """The examples of a source that were extracted. Any other that is missing is an error."""

    def __init__(self, source: Source, config: NetworkConfig, *, needed: bool = True) -> None:
        self._readers = {k: StreamReader(source.stores[k], s) for k, s in config.streams.items()}
        self.skipped = {k: v for r in self._readers.values() for k, v in r.skipped.items()}
        self.examples = without_skipped(source.examples(), self.skipped, needed)

    def __len__(self) -> int:
        return len(self.examples)

    def load(self, numbers: Sequence[int], moments: np.ndarray | None = None) -> Inputs:
        """Return 8-bit [B, T, C, H, W] for each stream.

        `moments` [B, T], from 0 to 1 along each clip, picks frames.
        """
        stored = {}
        for kind, reader in self._readers.items():
            frames, size = reader.stream.frames, reader.stream.size
            clips = np.empty((len(numbers), *reader.stream.shape), reader.stream.dtype)
            for clip, number in zip(clips, numbers, strict=True):
                reader.read(self.examples[number].id, clip)
            if moments is not None:
                clips = clips[np.arange(len(clips))[:, None], (moments * frames).astype(int)]
            stored[str(kind)] = torch.from_numpy(clips.reshape(*clips.shape[:2], -1, *size))
        return stored


@dataclass(frozen=True)
class Held:
    """Tensors in memory, with a row for each example."""

    tensors: Inputs

    def __len__(self) -> int:
        return len(next(iter(self.tensors.values())))

    def load(self, numbers: Sequence[int], moments: np.ndarray | None = None) -> Inputs:
        index = torch.as_tensor(numbers)
        return {name: rows[index] for name, rows in self.tensors.items()}


class Batch(NamedTuple):
    numbers: Tensor  # of the examples
    stored: Inputs


@dataclass(frozen=True)
class Batches:
    """For each step, one batch from each source. An epoch is `draws` passes over the first.

    `size` is global: each rank loads only its own slice.
    """

    sources: Sequence[Loadable]
    size: int
    seed: int
    draws: int = 1
    single_frame: bool = False

    def __post_init__(self) -> None:
        if self.size % ranks.count():
            raise InputError(f"a batch of {self.size} cannot be split among {ranks.count()} GPUs")

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.sources[0]) * self.draws / self.size)

    def __getitem__(self, step: int) -> list[Batch]:
        batches = []
        for which, clips in enumerate(self.sources):
            # Shuffled passes follow one another without a gap, so every batch is full.
            first, start = divmod(step * self.size, len(clips))
            laps = range(first, first + math.ceil((start + self.size) / len(clips)))
            order = np.concatenate([_shuffled(len(clips), self.seed, which, lap) for lap in laps])
            numbers, moments = ranks.own(torch.tensor(order[start : start + self.size])), None
            if self.single_frame:
                drawn = np.random.default_rng([self.seed, which, step, 1]).random((self.size, 1))
                moments = ranks.own(torch.from_numpy(drawn)).numpy()
            batches.append(Batch(numbers, clips.load(numbers.tolist(), moments)))
        return batches


def in_order(
    clips: Loadable, device: torch.device, context: Context, moments: np.ndarray | None = None
) -> Iterator[Inputs]:
    """Yield all clips once, in batches on the device. `moments` has a row for each clip."""
    steps = range(math.ceil(len(clips) / TEST_BATCH))
    return (on_device(x, device) for x in loader(_InOrder(clips, moments), steps, context))


def on_device(stored: Inputs, device: torch.device) -> Inputs:
    return {kind: clips.to(device, non_blocking=True) for kind, clips in stored.items()}


@dataclass(frozen=True)
class _InOrder:
    clips: Loadable
    moments: np.ndarray | None

    def __getitem__(self, step: int) -> Inputs:
        numbers = range(len(self.clips))[step * TEST_BATCH : (step + 1) * TEST_BATCH]
        return self.clips.load(numbers, None if self.moments is None else self.moments[numbers])


@lru_cache(maxsize=8)
def _shuffled(count: int, *seeds: int) -> np.ndarray:
    return np.random.default_rng(seeds).permutation(count)
