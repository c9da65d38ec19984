"""Compute a clip's streams. Stores, live prediction and `motion.extract` all do so through here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.core.clips import Clip
from motion.core.flaws import Flaw
from motion.streams.flow_methods.base import Backend
from motion.streams.kinds import Stream
from motion.streams.sample import Sample, sample_clip, sample_few_frames
from motion.video.framing import Framing
from motion.video.sources.base import FrameSource
from motion.video.sources.files import FileSource


class StreamClip(NamedTuple):
    """One stream of one clip.

    Attributes:
        stored: Its values, as a store holds them.
        footage_flaws: What was found wrong on the way to them.
    """

    stream: Stream
    stored: np.ndarray
    footage_flaws: frozenset[Flaw] = frozenset()

    def all_flaws(self) -> frozenset[Flaw]:
        """Return the footage's flaws, and those of the values themselves, such as being blank."""
        return self.footage_flaws | self.stream.flaws(self.stored)


class Extractor:
    """Some streams, each with its flow method or other kernel. It is made once, for many clips.

    Args:
        streams: They share their framing.
        backend: The library that computes flow.
        secret: Keys the random draws of protection. What goes into no store needs none.
    """

    def __init__(
        self, streams: Sequence[Stream], backend: Backend = "numba", secret: bytes = b""
    ) -> None:
        self.streams = list(streams)
        self._secret = secret
        self._computers = {stream: stream.source.computer(backend) for stream in streams}

    def extract(self, source: FrameSource, framing: Framing | None = None) -> list[StreamClip]:
        """Return each stream of a clip. `framing` says how to read it, if not as the streams do.

        Raises:
            ClipError: The clip cannot be read.
        """
        needs_all_frames = any(stream.is_motion for stream in self.streams)
        # Picking a few frames often takes a second pass, which only a file is sure to allow.
        if isinstance(source, FileSource) and not needs_all_frames:
            samples = sample_few_frames(source, self.streams, framing)
        else:
            samples = self.sample(source, framing)
        return self.from_samples(self.streams, samples)

    def sample(self, source: FrameSource, framing: Framing | None = None) -> list[Sample]:
        """Decode a clip, and return each stream's frames: all of them, if they fit in memory."""
        return sample_clip(source, [stream.source for stream in self.streams], framing)

    def from_samples(
        self, streams: Sequence[Stream], samples: Sequence[Sample]
    ) -> list[StreamClip]:
        """Compute some of the streams, each from the frames that `sample` gave for it."""
        extracted = []
        computed: dict[Stream, np.ndarray] = {}  # all strengths of protection start from one flow
        for stream, sample in zip(streams, samples, strict=True):
            if stream.source not in computed:
                computed[stream.source] = self.compute(stream, sample.frames, sample.times)
            extracted.append(self.finish(stream, computed[stream.source], sample.flaws))
        return extracted

    def compute(self, stream: Stream, frames: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Return the outputs of a stream's `source` at some `times`, from [T, planes, H, W]."""
        return self._computers[stream](frames, times)

    def finish(
        self, stream: Stream, computed: np.ndarray, footage_flaws: frozenset[Flaw] = frozenset()
    ) -> StreamClip:
        """Protect all that `compute` gave of a clip, if the stream is a protected one."""
        stored, new_flaws = stream.from_source(computed, self._secret)
        return StreamClip(stream, stored, footage_flaws | new_flaws)


def compute_streams(clip: Clip, streams: Sequence[Stream]) -> list[np.ndarray]:
    """Return the values of each stream of a clip on disk, for a job that stores none of them."""
    return [extracted.stored for extracted in Extractor(streams).extract(FileSource(clip))]
