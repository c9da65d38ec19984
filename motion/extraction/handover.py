"""Pass a clip's frames from a decoding worker to the GPU's process, through a file in memory.

A pipe would make that one process unpickle every frame, and so set the pace for all. `/dev/shm`
has 64 MB in a container, and keeps what a killed job leaves. An anonymous file has no limit but
the job's memory, and goes with its process.
"""

import os
import resource
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from motion.core.clips import Clip
from motion.core.flaws import Flaw
from motion.extraction.cpu import Chunk
from motion.streams.kinds import Stream
from motion.streams.sample import frames_needed, sample


class MemoryFiles:
    """The files in memory that this process holds for its workers, one for each clip in hand."""

    def __init__(self) -> None:
        self._descriptors: dict[str, int] = {}
        # Hundreds of workers have more clips in hand than the usual limit of 1,024 open files.
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def create(self) -> str:
        """Return the path at which any of this user's processes can open a new, empty file."""
        descriptor = os.memfd_create("frames")
        path = f"/proc/{os.readlink('/proc/self')}/fd/{descriptor}"
        self._descriptors[path] = descriptor
        return path

    def free(self, path: str) -> None:
        os.close(self._descriptors.pop(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for path in list(self._descriptors):
            self.free(path)


class SharedFrames(NamedTuple):
    """The frames that one stream needs, `offset` bytes into a file, and where its outputs fall."""

    file: str
    offset: int
    shape: tuple[int, ...]
    times: np.ndarray
    flaws: set[Flaw]

    def copy_to(self, out: np.ndarray) -> None:
        with open(self.file, "rb") as file:
            file.seek(self.offset)
            file.readinto(out.data)


def decode_to_shared(
    clip: Clip, streams: Sequence[Stream], file: str, secret: bytes
) -> list[SharedFrames | Chunk]:
    """Write the frames that each stream needs to `file`, and return where they lie.

    A small sensor's flow and protected flow fit no batch. They are computed here.
    """
    blocks, flaws = list[SharedFrames | Chunk](), set[Flaw]()
    samples = sample(clip, [stream.source for stream in streams], flaws)
    with open(file, "wb") as shared:
        for (frames, times), stream in zip(samples, streams, strict=True):
            if stream.protected or frames.shape[2:] != stream.size:
                stored = stream.from_source(stream.source.compute(frames, times), flaws, secret)
                blocks.append(Chunk.of(stream, stored, flaws))
                continue
            needed = frames_needed(times, stream)
            shape = (len(needed), *frames.shape[2:])
            places = np.searchsorted(needed, times)
            blocks.append(SharedFrames(file, shared.tell(), shape, places, flaws))
            shared.writelines(frames[number, 0].data for number in needed)
    return blocks
