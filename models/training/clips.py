"""The clips that batches are loaded from: those of a store, or tensors in memory."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import torch
from torch import Tensor

from models.core.device import host_buffer
from models.core.examples import Source, drop_skipped
from models.networks.inputs import Inputs, count_clips
from models.networks.preprocessing import preprocess
from models.networks.settings import NetworkConfig
from models.training.crops import crop_windows
from motion.store.reading.stream import StreamReader
from motion.streams.kinds import Kind, Stream

MAX_CACHED_BYTES = 2**29  # of each stream's clips, where they are costly to load again


class Loadable(Protocol):
    """Numbered clips, of which any can be loaded as a batch."""

    def __len__(self) -> int: ...

    def load(
        self,
        indices: Sequence[int],
        moments: np.ndarray | None = None,
        positions: Tensor | None = None,
        /,
    ) -> Inputs:
        """Return named tensors with a row for each index. See `StoredClips.load` for the rest."""


class StoredClips:
    """The examples of a source, read from its stores.

    Clips that extraction skipped are left out. Loading any other that is missing is an error.

    Args:
        source: The examples and their stores.
        config: The network that they are for. It names the streams to read.
        needed: Whether it is an error if extraction skipped every clip.

    Attributes:
        examples: Those that are left. An index into this list stands for a clip.
        skipped: Why extraction skipped each clip that it did, by id.
    """

    def __init__(self, source: Source, config: NetworkConfig, *, needed: bool = True) -> None:
        self._config = config
        self._readers: dict[Kind, StreamReader] = {}
        self._cache: dict[Kind, dict[str, np.ndarray]] = {}
        self.skipped: dict[str, str] = {}
        for kind, stream in config.streams.items():
            self._readers[kind] = StreamReader(source.stores[kind], stream)
            self._cache[kind] = {}
            self.skipped.update(self._readers[kind].skipped)
        self.examples = drop_skipped(source.examples(), self.skipped, needed)

    def __len__(self) -> int:
        return len(self.examples)

    def sample(self, limit: int, seed: int) -> Self:
        """Return at most `limit` of these clips, drawn by the seed, in their present order."""
        drawn = np.random.default_rng([seed]).permutation(len(self))[:limit]
        sample = copy.copy(self)
        sample.examples = [self.examples[index] for index in np.sort(drawn)]
        return sample

    def load(
        self,
        indices: Sequence[int],
        moments: np.ndarray | None = None,
        positions: Tensor | None = None,
    ) -> Inputs:
        """Read some clips.

        Args:
            indices: Which of `examples`.
            moments: The frames to keep of each clip, [B, T], from 0 to 1. None keeps all.
            positions: Where to crop each clip, [B, 2]. None keeps whole frames.

        Returns:
            8-bit [B, T, C, H, W] for each stream. A network that has `preprocessing` gets the
            floats that this makes, and no crop.
        """
        ids = [self.examples[index].id for index in indices]
        if self._config.architecture.preprocessing:
            return {kind: self._load_preprocessed(kind, ids, moments) for kind in self._readers}
        return {kind: self._load_stored(kind, ids, moments, positions) for kind in self._readers}

    def _load_stored(
        self, kind: Kind, ids: list[str], moments: np.ndarray | None, positions: Tensor | None
    ) -> Tensor:
        reader = self._readers[kind]
        stream = reader.stream
        size = stream.size if positions is None else self._config.crops[kind]
        n_frames = stream.frames if moments is None else moments.shape[1]
        batch = host_buffer((len(ids), n_frames, stream.channels, *size), stream.dtype)
        rows = batch.numpy()
        if positions is None and moments is None:
            for row, clip_id in zip(rows, ids, strict=True):
                reader.read(clip_id, row)
            return batch

        windows = None if positions is None else crop_windows(positions, stream.size, size)
        whole = _empty_clip(stream)  # one buffer for all clips stays in cache from zstd to the crop
        for index, clip_id in enumerate(ids):
            if moments is None:
                clip = reader.read(clip_id, whole)
            else:
                frames = (moments[index] * stream.frames).astype(int)
                clip = self._cached_clip(kind, clip_id)[frames]
            rows[index] = clip if windows is None else clip[windows[index]]
        return batch

    def _load_preprocessed(self, kind: Kind, ids: list[str], moments: np.ndarray | None) -> Tensor:
        clips = [self._cached_clip(kind, clip_id) for clip_id in ids]
        if moments is not None:
            frames = (moments * len(clips[0])).astype(int)
            clips = [clip[chosen] for clip, chosen in zip(clips, frames, strict=True)]
        batch = host_buffer((len(clips), *clips[0].shape), "float32")
        np.stack(clips, out=batch.numpy())
        return batch

    def _cached_clip(self, kind: Kind, clip_id: str) -> np.ndarray:
        """Return a whole clip [T, C, H, W], with any preprocessing. Keep it while there is room.

        That pays if it is preprocessed, or if each step takes only a frame of it.
        """
        cache = self._cache[kind]
        if clip_id in cache:
            return cache[clip_id]
        reader = self._readers[kind]
        clip = reader.read(clip_id, _empty_clip(reader.stream))
        if self._config.architecture.preprocessing:
            clip = self._preprocess(clip, reader.stream)
        if (len(cache) + 1) * clip.nbytes <= MAX_CACHED_BYTES:
            cache[clip_id] = clip
        return clip

    def _preprocess(self, stored: np.ndarray, stream: Stream) -> np.ndarray:
        frames = torch.from_numpy(stored)
        # An attacker that is shown one frame must learn nothing from that frame's neighbours. So
        # each frame is then preprocessed as a clip of its own.
        batch = frames[:, None] if self._config.frame_repeats else frames[None]
        settings = self._config.architecture.preprocessing
        assert settings is not None
        return preprocess(batch, stream, settings).flatten(0, 1).numpy()


@dataclass(frozen=True)
class InMemoryClips:
    """Named tensors in memory, with a row for each clip."""

    tensors: Inputs

    def __len__(self) -> int:
        return count_clips(self.tensors)

    def load(self, indices: Sequence[int], *_: object) -> Inputs:
        """Return some rows of each tensor. Rows are whole: moments and crops do not apply."""
        rows = torch.as_tensor(indices)
        return {name: tensor[rows] for name, tensor in self.tensors.items()}


def _empty_clip(stream: Stream) -> np.ndarray:
    return np.empty((stream.frames, stream.channels, *stream.size), stream.dtype)
