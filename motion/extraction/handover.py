"""Pass a clip's frames from a decoding worker to the GPU's process, through shared memory.

A pipe would make that one process unpickle every frame, and so set the pace for all.
"""

from collections.abc import Sequence
from multiprocessing.shared_memory import SharedMemory
from typing import NamedTuple

import numpy as np

from motion.clips import Clip
from motion.extraction.cpu import Chunk
from motion.flaws import Flaw
from motion.streams import Stream
from motion.video.sample import frames_needed, sample


class SharedFrames(NamedTuple):
    """A block that holds the frames that one stream needs, and where its outputs fall in them."""

    block: str
    shape: tuple[int, ...]
    times: np.ndarray
    flaws: set[Flaw]

    def move_to(self, out: np.ndarray) -> None:
        memory = SharedMemory(self.block)
        out[:] = np.ndarray(self.shape, np.uint8, memory.buf)
        memory.close()
        memory.unlink()


def decode_to_shared(clip: Clip, streams: Sequence[Stream]) -> list[SharedFrames | Chunk]:
    """A small sensor's flow and protected flow fit no batch. They are computed here."""
    blocks, flaws = list[SharedFrames | Chunk](), set[Flaw]()
    samples = sample(clip, [stream.source for stream in streams], flaws)
    for (frames, times), stream in zip(samples, streams, strict=True):
        if stream.protected or frames.shape[2:] != stream.size:
            stored = stream.from_source(stream.source.compute(frames, times), flaws)
            blocks.append(Chunk.of(stream, stored, flaws))
            continue
        needed = frames_needed(times, stream)
        shape = (len(needed), *frames.shape[2:])
        memory = SharedMemory(create=True, size=int(np.prod(shape)))
        frames[:, 0].take(needed, axis=0, out=np.ndarray(shape, np.uint8, memory.buf), mode="clip")
        memory.close()
        blocks.append(SharedFrames(memory.name, shape, np.searchsorted(needed, times), flaws))
    return blocks
