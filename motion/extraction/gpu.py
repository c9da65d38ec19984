"""The torch back end: workers decode, one device computes many clips at once, threads compress.

The three overlap, and each hands on through a bounded queue.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from motion.core.clips import Clip
from motion.core.errors import ClipError, MachineError
from motion.core.workers import map_clips
from motion.extraction.cpu import Chunk
from motion.extraction.handover import MemoryFiles, SharedFrames, decode_to_shared
from motion.kernels import tensors
from motion.streams.extractor import Extractor, StreamClip
from motion.streams.kinds import Stream

MAX_BATCH_BYTES = 256 * 2**20  # of frames, or of results
MAX_BATCH_CLIPS = 256  # each holds a file open

# A clip after a worker: for each stream, frames that wait for the device, or the finished chunk.
DecodedClip = dict[Stream, SharedFrames | Chunk] | ClipError
# A clip after the device: each stream's chunk, which a thread may still be compressing.
ComputedClip = list[Future[Chunk] | Chunk] | ClipError
Item = TypeVar("Item")


class _LaunchedBatch(NamedTuple):
    """A batch, and each stream's results on the host. A GPU has written them by `done`."""

    clips: list[DecodedClip]
    results: dict[Stream, Tensor]
    done: torch.cuda.Event | None


def extract_batches(
    tasks: Sequence[tuple[Clip, Extractor]], workers: int
) -> Iterator[list[Chunk] | ClipError]:
    """Yield each clip's compressed chunks, or why it is skipped, in order.

    Args:
        tasks: Each clip, with the extractor of the streams that are wanted of it.
        workers: The processes that decode, and the threads that compress.

    Raises:
        MachineError: The device failed, or ran out of memory.
    """
    device = tensors.best_device()
    try:
        with ThreadPoolExecutor(workers) as threads, MemoryFiles() as files:
            decoded = _decode_batches(tasks, workers, _batch_bytes(device), files)
            launched = (_launch(batch, device, threads) for batch in decoded)
            computed = (_start_compressing(batch, threads) for batch in _one_ahead(launched))
            for batch in _one_ahead(computed):
                yield from map(_wait_for_chunks, batch)
    except (torch.OutOfMemoryError, torch.AcceleratorError) as error:
        cause = str(error).partition("\n")[0]
        raise MachineError(f"the GPU failed: {cause}") from None


def _one_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Yield each item once the next has been begun."""
    held: list[Item] = []
    for item in items:
        yield from held
        held = [item]
    yield from held


def _batch_bytes(device: torch.device) -> int:
    if device.type != "cuda":
        return MAX_BATCH_BYTES // 8
    free_bytes, _ = torch.cuda.mem_get_info(device)
    return min(free_bytes // 16, MAX_BATCH_BYTES)


def _decode_batches(
    tasks: Sequence[tuple[Clip, Extractor]], workers: int, max_bytes: int, files: MemoryFiles
) -> Iterator[list[DecodedClip]]:
    """Yield batches of decoded clips. Their frames last until the next batch is asked for."""
    paths: deque[str] = deque()

    def with_files() -> Iterator[tuple[Clip, Extractor, str]]:
        for clip, extractor in tasks:
            paths.append(files.create())
            yield clip, extractor, paths[-1]

    batch: list[DecodedClip] = []
    n_bytes = 0
    results = map_clips(decode_to_shared, with_files(), workers)
    for parts, (_, extractor) in zip(results, tasks, strict=True):
        if isinstance(parts, ClipError):
            batch.append(parts)
        else:
            batch.append(dict(zip(extractor.streams, parts, strict=True)))
        for stream, frames in _waiting_frames(batch[-1]):
            n_bytes += max(math.prod(frames.shape), math.prod(stream.shape))
        if n_bytes >= max_bytes or len(batch) == MAX_BATCH_CLIPS:
            yield batch
            for _ in batch:
                files.free(paths.popleft())
            batch = []
            n_bytes = 0
    yield batch


def _waiting_frames(clip: DecodedClip) -> list[tuple[Stream, SharedFrames]]:
    if isinstance(clip, ClipError):
        return []
    return [(stream, part) for stream, part in clip.items() if isinstance(part, SharedFrames)]


def _launch(
    batch: list[DecodedClip], device: torch.device, threads: ThreadPoolExecutor
) -> _LaunchedBatch:
    """Give the device its work, and wait for none of it."""
    frames_by_stream = defaultdict(list)
    for clip in batch:
        for stream, frames in _waiting_frames(clip):
            frames_by_stream[stream].append(frames)

    on_gpu = device.type == "cuda"
    results = {}
    for stream, clips in frames_by_stream.items():
        stored = _compute_stream(stream, clips, device, threads)
        host = torch.empty(stored.shape, dtype=stored.dtype, pin_memory=on_gpu)
        results[stream] = host.copy_(stored, non_blocking=True)
    done = torch.cuda.Event(blocking=True) if on_gpu else None
    if done:
        done.record()
    return _LaunchedBatch(batch, results, done)


def _compute_stream(
    stream: Stream, clips: list[SharedFrames], device: torch.device, threads: ThreadPoolExecutor
) -> Tensor:
    """Return one stream of all these clips, end to end, as it is stored."""
    bounds = np.cumsum([0, *(clip.shape[0] for clip in clips)])
    shape = (bounds[-1], *stream.size)
    host = torch.empty(shape, dtype=torch.uint8, pin_memory=device.type == "cuda")
    list(threads.map(SharedFrames.copy_to, clips, np.split(host.numpy(), bounds[1:-1])))
    frames = host.to(device, non_blocking=True)
    starts = bounds[:-1].repeat(stream.frames)
    times = np.concatenate([clip.times for clip in clips]) + starts
    return stream.compute_batch(frames, times, starts)


def _start_compressing(batch: _LaunchedBatch, threads: ThreadPoolExecutor) -> list[ComputedClip]:
    """Wait for the device, and hand each of its results to a thread."""
    if batch.done:
        batch.done.synchronize()
    results = {
        stream: iter(stored.numpy().reshape(-1, *stream.shape))
        for stream, stored in batch.results.items()
    }

    def chunk_of(stream: Stream, part: SharedFrames | Chunk) -> Future[Chunk] | Chunk:
        if isinstance(part, Chunk):
            return part
        return threads.submit(Chunk.of, StreamClip(stream, next(results[stream]), part.flaws))

    computed: list[ComputedClip] = []
    for clip in batch.clips:
        if isinstance(clip, ClipError):
            computed.append(clip)
        else:
            computed.append([chunk_of(stream, part) for stream, part in clip.items()])
    return computed


def _wait_for_chunks(clip: ComputedClip) -> list[Chunk] | ClipError:
    if isinstance(clip, ClipError):
        return clip
    return [chunk if isinstance(chunk, Chunk) else chunk.result() for chunk in clip]
