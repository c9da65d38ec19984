"""Which clips come at each step. A batch depends on the seed and the step, and on nothing else."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.core import ranks
from models.core.device import to_device
from models.networks.inputs import Inputs
from models.training.clips import Loadable
from models.training.crops import crop_positions
from models.training.prefetch import prefetch
from models.training.settings import Augmentation
from motion.core.errors import InputError
from motion.core.job import Context
from motion.core.progress import progress

EVALUATION_BATCH_SIZE = 16


class Batch(NamedTuple):
    """This rank's clips of one source, at one step.

    Attributes:
        indices: Their places among the source's examples, [B].
        stored: What the source's `load` gave for them.
    """

    indices: Tensor
    stored: Inputs


@dataclass(frozen=True)
class Batches:
    """The batches of a training run.

    Attributes:
        sources: A step has one batch from each. The first sets the length of an epoch.
        size: The clips of a batch, over all ranks. Each rank loads only its own slice.
        seed: The run's.
        draws: The passes over the first source that make an epoch.
        single_frame: Whether only one frame of each clip is loaded, from a random moment.
        augmentation: The one that will follow. If it is given, the first source comes cropped
            already, at the very positions that `augment` draws in that step.
    """

    sources: Sequence[Loadable]
    size: int
    seed: int
    draws: int = 1
    single_frame: bool = False
    augmentation: Augmentation | None = None

    def __post_init__(self) -> None:
        if self.size % ranks.count() != 0:
            raise InputError(f"a batch of {self.size} cannot be split among {ranks.count()} GPUs")

    @property
    def steps_per_epoch(self) -> int:
        """The steps that it takes to draw an epoch's clips from the first source."""
        return math.ceil(len(self.sources[0]) * self.draws / self.size)

    def step_seed(self, step: int) -> int:
        """Return the seed of a step's augmentation and dropout."""
        return int(np.random.SeedSequence([self.seed, step]).generate_state(1)[0])

    def load(self, step: int) -> list[Batch]:
        """Load a step's batch from each source."""
        batches = []
        for source_index, clips in enumerate(self.sources):
            indices = self._indices(source_index, step)
            moments = self._moments(source_index, step) if self.single_frame else None
            positions = None
            if self.augmentation and source_index == 0:
                generator = torch.Generator().manual_seed(self.step_seed(step))
                positions = crop_positions(len(indices), self.augmentation.random_crop, generator)
            batches.append(Batch(indices, clips.load(indices.tolist(), moments, positions)))
        return batches

    def _indices(self, source_index: int, step: int) -> Tensor:
        """Return this rank's clips. Shuffled passes follow without a gap, so batches are full."""
        n_clips = len(self.sources[source_index])
        first_pass, start = divmod(step * self.size, n_clips)
        stop = start + self.size
        passes = range(first_pass, first_pass + math.ceil(stop / n_clips))
        orders = [_permutation(n_clips, self.seed, source_index, number) for number in passes]
        return ranks.local_slice(torch.tensor(np.concatenate(orders)[start:stop]))

    def _moments(self, source_index: int, step: int) -> np.ndarray:
        # The last number keeps these draws apart from those of `_indices`.
        rng = np.random.default_rng([self.seed, source_index, step, 1])
        moments = torch.from_numpy(rng.random((self.size, 1)))
        return ranks.local_slice(moments).numpy()


def evaluation_batches(
    clips: Loadable, device: torch.device, context: Context, moments: np.ndarray | None = None
) -> Iterator[Inputs]:
    """Yield the centre of every clip once, in order, in batches on the device. It shows a bar.

    Args:
        clips: What to load.
        device: Where the batches go.
        context: The job's. Its threads load ahead.
        moments: The frames to keep of each clip, [clips, T], from 0 to 1. None keeps all.
    """

    def load(start: int) -> Inputs:
        indices = range(start, min(start + EVALUATION_BATCH_SIZE, len(clips)))
        batch_moments = None if moments is None else moments[indices]
        return clips.load(indices, batch_moments, crop_positions(len(indices), random=False))

    starts = range(0, len(clips), EVALUATION_BATCH_SIZE)
    with progress(None, len(clips)) as bar:
        for stored in prefetch(load, starts, context):
            yield to_device(stored, device)
            bar.update(min(EVALUATION_BATCH_SIZE, len(clips) - bar.n))


@lru_cache(maxsize=8)
def _permutation(n_clips: int, *seeds: int) -> np.ndarray:
    return np.random.default_rng(seeds).permutation(n_clips)
