"""Pass a clip's frames from a decoding worker to the GPU's process, through a file in memory.

A pipe would make that one process unpickle every frame, and so set the pace for all. `/dev/shm`
has 64 MB in a container, and keeps what a killed job leaves. An anonymous file has no limit but
the job's memory, and goes with its process.
"""

import os
import resource
from typing import NamedTuple, Self

import numpy as np

from motion.core.clips import Clip
from motion.core.flaws import Flaw
from motion.extraction.cpu import Chunk
from motion.streams.extractor import Extractor
from motion.streams.kinds import Stream
from motion.streams.sample import frames_needed
from motion.video.sources.files import FileSource


class MemoryFiles:
    """The files in memory that this process holds for its workers, one for each clip in hand."""

    def __init__(self) -> None:
        self._descriptors: dict[str, int] = {}
        # Hundreds of workers have more clips in hand than the usual limit of 1,024 open files.
        _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))

    def create(self) -> str:
        """Return the path at which any of this user's processes can open a new, empty file."""
        descriptor = os.memfd_create("frames")
        path = f"/proc/{os.readlink('/proc/self')}/fd/{descriptor}"
        self._descriptors[path] = descriptor
        return path

    def free(self, path: str) -> None:
        """Give the memory of a file back."""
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
    flaws: frozenset[Flaw]

    def copy_to(self, out: np.ndarray) -> None:
        """Read the frames into an array of their `shape`."""
        with open(self.file, "rb") as file:
            file.seek(self.offset)
            file.readinto(out.data)


def decode_to_shared(clip: Clip, extractor: Extractor, file: str) -> list[SharedFrames | Chunk]:
    """Write the frames that each stream needs to `file`, and return where they lie.

    A small sensor's flow, protected flow and that of a method with no torch back end fit no batch.
    They are computed here, and returned as chunks.
    """
    samples = dict(zip(extractor.streams, extractor.sample(FileSource(clip)), strict=True))
    parts: dict[Stream, SharedFrames | Chunk] = {}
    with open(file, "wb") as shared:
        for stream, sample in samples.items():
            size = sample.frames.shape[2:]
            if stream.protected or size != stream.size or not stream.has_batches:
                continue
            needed = frames_needed(sample.times, stream)
            times = np.searchsorted(needed, sample.times)
            shape = (len(needed), *size)
            parts[stream] = SharedFrames(file, shared.tell(), shape, times, sample.flaws)
            shared.writelines(sample.frames[number, 0].data for number in needed)

    others = [stream for stream in samples if stream not in parts]
    for extracted in extractor.from_samples(others, [samples[stream] for stream in others]):
        parts[extracted.stream] = Chunk.of(extracted)
    return [parts[stream] for stream in extractor.streams]
