"""The torch back end: workers decode, one device computes many clips at once, threads compress.

The three overlap, and each hands on through a bounded queue.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from motion.core.clips import Clip
from motion.core.errors import ClipError, MachineError
from motion.core.workers import in_order
from motion.extraction.cpu import Chunk
from motion.extraction.handover import MemoryFiles, SharedFrames, decode_to_shared
from motion.kernels import tensors
from motion.streams.kinds import Stream

MOST_BATCH_BYTES = 256 * 2**20  # of frames, or of results
MOST_BATCH_CLIPS = 256  # each holds a file open

Decoded = dict[Stream, SharedFrames | Chunk] | ClipError
Pending = list[Future[Chunk] | Chunk] | ClipError
Item = TypeVar("Item")


class _Launched(NamedTuple):
    """A batch, and each stream's results on the host. A GPU has written them by `done`."""

    batch: list[Decoded]
    results: dict[Stream, Tensor]
    done: torch.cuda.Event | None


def extract_batches(
    work: Sequence[tuple[Clip, list[Stream]]], workers: int, secret: bytes = b""
) -> Iterator[list[Chunk] | ClipError]:
    """Yield each clip's compressed chunks, or why it is skipped, in order.

    Raises `MachineError` if the device fails, or runs out of memory.
    """
    device = tensors.best_device()
    try:
        with ThreadPoolExecutor(workers) as threads, MemoryFiles() as files:
            batches = _batches(work, workers, _batch_bytes(device), files, secret)
            launched = (_launch(batch, device, threads) for batch in batches)
            for pending in _one_ahead(_compress(each, threads) for each in _one_ahead(launched)):
                yield from map(_finished, pending)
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
        return MOST_BATCH_BYTES // 8
    return min(torch.cuda.mem_get_info(device)[0] // 16, MOST_BATCH_BYTES)


def _batches(
    work: Sequence[tuple[Clip, list[Stream]]],
    workers: int,
    most_bytes: int,
    files: MemoryFiles,
    secret: bytes,
) -> Iterator[list[Decoded]]:
    """Yield batches of decoded clips. Their frames last until the next batch is asked for."""
    paths: deque[str] = deque()

    def tasks() -> Iterator[tuple[Clip, list[Stream], str, bytes]]:
        for clip, streams in work:
            paths.append(files.create())
            yield clip, streams, paths[-1], secret

    batch: list[Decoded] = []
    size = 0
    results = in_order(decode_to_shared, tasks(), workers)
    for blocks, (_, streams) in zip(results, work, strict=True):
        if isinstance(blocks, ClipError):
            batch.append(blocks)
        else:
            batch.append(decoded := dict(zip(streams, blocks, strict=True)))
            size += sum(int(max(np.prod(p.shape), np.prod(s.shape))) for s, p in _waiting(decoded))
        if size >= most_bytes or len(batch) == MOST_BATCH_CLIPS:
            yield batch
            for _ in batch:
                files.free(paths.popleft())
            batch, size = [], 0
    yield batch


def _waiting(clip: dict[Stream, SharedFrames | Chunk]) -> list[tuple[Stream, SharedFrames]]:
    return [(stream, part) for stream, part in clip.items() if isinstance(part, SharedFrames)]


def _launch(batch: list[Decoded], device: torch.device, threads: ThreadPoolExecutor) -> _Launched:
    """Give the device its work, and wait for none of it."""
    clips = [dict(_waiting(clip)) for clip in batch if isinstance(clip, dict)]
    results, on_gpu = {}, device.type == "cuda"
    for stream in dict.fromkeys(stream for clip in clips for stream in clip):
        blocks = [clip[stream] for clip in clips if stream in clip]
        stored = _stream(stream, blocks, device, threads)
        host = torch.empty(stored.shape, dtype=stored.dtype, pin_memory=on_gpu)
        results[stream] = host.copy_(stored, non_blocking=True)
    done = torch.cuda.Event(blocking=True) if on_gpu else None
    if done:
        done.record()
    return _Launched(batch, results, done)


def _compress(launched: _Launched, threads: ThreadPoolExecutor) -> list[Pending]:
    if launched.done:
        launched.done.synchronize()
    results = {s: iter(x.numpy().reshape(-1, *s.shape)) for s, x in launched.results.items()}
    return [
        [
            x if isinstance(x, Chunk) else threads.submit(Chunk.of, s, next(results[s]), x.flaws)
            for s, x in clip.items()
        ]
        if isinstance(clip, dict)
        else clip
        for clip in launched.batch
    ]


def _stream(
    stream: Stream, blocks: list[SharedFrames], device: torch.device, threads: ThreadPoolExecutor
) -> Tensor:
    """Return one stream of all these clips, end to end, as it is stored."""
    bounds = np.cumsum([0, *(block.shape[0] for block in blocks)])
    host = torch.empty(
        (bounds[-1], *stream.size), dtype=torch.uint8, pin_memory=device.type == "cuda"
    )
    list(threads.map(SharedFrames.copy_to, blocks, np.split(host.numpy(), bounds[1:-1])))
    frames, starts = host.to(device, non_blocking=True), bounds[:-1].repeat(stream.frames)
    times = np.concatenate([block.times for block in blocks]) + starts
    return stream.compute_batch(frames, times, starts)


def _finished(pending: Pending) -> list[Chunk] | ClipError:
    if isinstance(pending, ClipError):
        return pending
    return [chunk if isinstance(chunk, Chunk) else chunk.result() for chunk in pending]
