"""Extract one clip on one core."""

from collections.abc import Sequence

import numpy as np

from motion.clips import Clip
from motion.flow import flow_between
from motion.kernels.filters import PRESETS
from motion.kernels.pixels import motion_history, quantise
from motion.recipe import FlowStream, MhiStream, Stream
from motion.store.shards import compress
from motion.video.sample import Sample, sample


def extract_clip(clip: Clip, streams: Sequence[Stream], backend: str) -> list[bytes]:
    """Return a clip's compressed chunk for each stream."""
    pairs = zip(sample(clip, streams), streams, strict=True)
    return [compress(compute(frames, stream, backend)) for frames, stream in pairs]


def compute(sampled: Sample, stream: Stream, backend: str) -> np.ndarray:
    """Return a clip's stream as it is stored."""
    frames, times = sampled
    if isinstance(stream, FlowStream):
        return _flow(frames[:, 0], times, stream, backend)
    if isinstance(stream, MhiStream):
        out = np.zeros(stream.shape, np.uint8)
        flat = frames.reshape(len(frames), -1)
        motion_history(flat, times, stream.delta, stream.tau, out.reshape(len(out), -1))
        return out
    return frames[times]


def _flow(frames: np.ndarray, times: np.ndarray, stream: FlowStream, backend: str) -> np.ndarray:
    """Eq. 1. A repeated time repeats its field, which is computed once."""
    distinct, slots = np.unique(times, return_inverse=True)
    pairs = np.stack([distinct - 1, distinct], axis=1)
    fields = flow_between(frames, frames, pairs, PRESETS[stream.farneback], backend)
    out = np.empty(fields.shape, np.int8)
    quantise(fields.ravel(), 127 / stream.limit, out.ravel())
    return out if len(out) == len(times) else out[slots]
