"""Batches of stored clips. Each is a function of the seed and the step, and of nothing else."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol, Self

import numpy as np
import torch
from torch import Tensor

from models.core import ranks
from models.core.device import host_buffer, loader
from models.core.examples import Source, without_skipped
from models.core.settings import Augmentation, NetworkConfig
from models.networks.preprocessing import preprocessed
from models.training.crops import crop_places, windows
from motion.core.errors import InputError
from motion.core.job import Context
from motion.core.progress import progress
from motion.store.reader import StreamReader
from motion.streams.kinds import Kind

Inputs = dict[str, Tensor]

TEST_BATCH = 16
MOST_KEPT_BYTES = 2**29  # of each stream's preprocessed clips


class Loadable(Protocol):
    def __len__(self) -> int: ...

    def load(
        self,
        numbers: Sequence[int],
        moments: np.ndarray | None = None,
        places: Tensor | None = None,
        /,
    ) -> Inputs: ...


class Clips:
    """The examples of a source that were extracted. Any other that is missing is an error."""

    def __init__(self, source: Source, config: NetworkConfig, *, needed: bool = True) -> None:
        self._readers = {k: StreamReader(source.stores[k], s) for k, s in config.streams.items()}
        self._crops = config.crops
        self._preprocessing = config.architecture.preprocessing
        self._frame_by_frame = bool(config.frame_repeats)
        self._kept: dict[Kind, dict[str, Tensor]] = {kind: {} for kind in config.streams}
        self.skipped = {k: v for r in self._readers.values() for k, v in r.skipped.items()}
        self.examples = without_skipped(source.examples(), self.skipped, needed)

    def __len__(self) -> int:
        return len(self.examples)

    def sample(self, most: int, seed: int) -> Self:
        """Return at most so many of these clips, drawn by the seed."""
        drawn = np.sort(_shuffled(len(self), seed)[:most])
        sample = copy.copy(self)
        sample.examples = [self.examples[number] for number in drawn]
        return sample

    def load(
        self,
        numbers: Sequence[int],
        moments: np.ndarray | None = None,
        places: Tensor | None = None,
    ) -> Inputs:
        """Return 8-bit [B, T, C, H, W] for each stream.

        `moments` [B, T], from 0 to 1 along each clip, picks frames. `places` [B, 2] crops them.
        A network that has `preprocessing` gets the floats that it makes, and no crop.
        """
        names = [self.examples[number].id for number in numbers]
        if self._preprocessing:
            return {kind: self._preprocessed_batch(kind, names, moments) for kind in self._readers}
        stored = {}
        for kind, reader in self._readers.items():
            stream = reader.stream
            size = stream.size if places is None else self._crops[kind]
            frames = stream.frames if moments is None else moments.shape[1]
            batch = host_buffer((len(names), frames, stream.channels, *size), stream.dtype)
            # One buffer for all clips stays in cache from zstd to the crop.
            whole = np.empty((stream.frames, stream.channels, *stream.size), stream.dtype)
            cuts = None if places is None else windows(places, stream.size, size)
            for n, (clip, name) in enumerate(zip(batch.numpy(), names, strict=True)):
                if cuts is None and moments is None:
                    reader.read(name, clip)
                    continue
                reader.read(name, whole)
                kept = whole[cuts[n]] if cuts else whole
                clip[:] = kept if moments is None else kept[(moments[n] * len(kept)).astype(int)]
            stored[str(kind)] = batch
        return stored

    def _preprocessed_batch(
        self, kind: Kind, names: list[str], moments: np.ndarray | None
    ) -> Tensor:
        clips = torch.stack([self._preprocessed(kind, name) for name in names])
        if moments is None:
            return clips
        frames = torch.from_numpy(moments * clips.shape[1]).long()
        return clips[torch.arange(len(clips))[:, None], frames]

    def _preprocessed(self, kind: Kind, name: str) -> Tensor:
        """Return [T, C, H, W]. It is small and costly, so it is kept while there is room."""
        kept, reader = self._kept[kind], self._readers[kind]
        if name in kept:
            return kept[name]
        stream = reader.stream
        stored = np.empty((stream.frames, stream.channels, *stream.size), stream.dtype)
        reader.read(name, stored)
        # An attacker that is shown one frame must learn nothing from that frame's neighbours.
        clips = torch.from_numpy(stored).unsqueeze(1 if self._frame_by_frame else 0)
        assert self._preprocessing is not None
        clip = preprocessed(clips, stream, self._preprocessing).flatten(0, 1)
        if (len(kept) + 1) * clip.nbytes <= MOST_KEPT_BYTES:
            kept[name] = clip
        return clip


@dataclass(frozen=True)
class Held:
    """Tensors in memory, with a row for each example."""

    tensors: Inputs

    def __len__(self) -> int:
        return len(next(iter(self.tensors.values())))

    def load(self, numbers: Sequence[int], *_: object) -> Inputs:
        index = torch.as_tensor(numbers)
        return {name: rows[index] for name, rows in self.tensors.items()}


class Batch(NamedTuple):
    numbers: Tensor  # of the examples
    stored: Inputs


@dataclass(frozen=True)
class Batches:
    """For each step, one batch from each source. An epoch is `draws` passes over the first.

    `size` is global: each rank loads only its own slice. Given the `augmentation` that follows,
    the first source comes cropped, at the places that `augmented` draws first in that step.
    """

    sources: Sequence[Loadable]
    size: int
    seed: int
    draws: int = 1
    single_frame: bool = False
    augmentation: Augmentation | None = None

    def __post_init__(self) -> None:
        if self.size % ranks.count():
            raise InputError(f"a batch of {self.size} cannot be split among {ranks.count()} GPUs")

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.sources[0]) * self.draws / self.size)

    def seed_of(self, step: int) -> int:
        return int(np.random.SeedSequence([self.seed, step]).generate_state(1)[0])

    def __getitem__(self, step: int) -> list[Batch]:
        batches = []
        for which, clips in enumerate(self.sources):
            # Shuffled passes follow one another without a gap, so every batch is full.
            first, start = divmod(step * self.size, len(clips))
            laps = range(first, first + math.ceil((start + self.size) / len(clips)))
            order = np.concatenate([_shuffled(len(clips), self.seed, which, lap) for lap in laps])
            numbers = ranks.own(torch.tensor(order[start : start + self.size]))
            moments = places = None
            if self.single_frame:
                drawn = np.random.default_rng([self.seed, which, step, 1]).random((self.size, 1))
                moments = ranks.own(torch.from_numpy(drawn)).numpy()
            if self.augmentation and not which:
                generator = torch.Generator().manual_seed(self.seed_of(step))
                places = crop_places(len(numbers), self.augmentation.random_crop, generator)
            batches.append(Batch(numbers, clips.load(numbers.tolist(), moments, places)))
        return batches


def in_order(
    clips: Loadable, device: torch.device, context: Context, moments: np.ndarray | None = None
) -> Iterator[Inputs]:
    """Yield all clips' centres once, in batches on the device. `moments` has a row for each."""
    steps = range(math.ceil(len(clips) / TEST_BATCH))
    with progress(None, len(clips)) as bar:
        for stored in loader(_InOrder(clips, moments), steps, context):
            yield on_device(stored, device)
            bar.update(min(TEST_BATCH, len(clips) - bar.n))


def on_device(stored: Inputs, device: torch.device) -> Inputs:
    return {kind: clips.to(device, non_blocking=True) for kind, clips in stored.items()}


@dataclass(frozen=True)
class _InOrder:
    clips: Loadable
    moments: np.ndarray | None

    def __getitem__(self, step: int) -> Inputs:
        numbers = range(len(self.clips))[step * TEST_BATCH : (step + 1) * TEST_BATCH]
        moments = None if self.moments is None else self.moments[numbers]
        return self.clips.load(numbers, moments, crop_places(len(numbers), random=False))


@lru_cache(maxsize=8)
def _shuffled(count: int, *seeds: int) -> np.ndarray:
    return np.random.default_rng(seeds).permutation(count)
