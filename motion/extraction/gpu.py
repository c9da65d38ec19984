"""The torch back end: workers decode, one device computes many clips at once, threads compress.

The three overlap, and each hands on through a bounded queue.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from motion.clips import Clip
from motion.errors import ClipError
from motion.extraction.cpu import Chunk
from motion.extraction.handover import SharedFrames, decode_to_shared
from motion.extraction.workers import in_order
from motion.kernels import tensors
from motion.streams import Stream

MOST_BATCH_BYTES = 256 * 2**20  # of frames, or of results

Decoded = dict[Stream, SharedFrames | Chunk] | ClipError
Pending = list[Future[Chunk] | Chunk] | ClipError


def extract_batches(
    work: Sequence[tuple[Clip, list[Stream]]], workers: int
) -> Iterator[list[Chunk] | ClipError]:
    """Yield each clip's compressed chunks, or why it is skipped, in order."""
    device = tensors.best_device()
    previous: list[Pending] = []
    with ThreadPoolExecutor(workers) as threads:
        for batch in _batches(work, workers, _batch_bytes(device)):
            current = _compute(batch, device, threads)
            yield from map(_finished, previous)
            previous = current
        yield from map(_finished, previous)


def _batch_bytes(device: torch.device) -> int:
    if device.type != "cuda":
        return MOST_BATCH_BYTES // 8
    return min(torch.cuda.mem_get_info(device)[0] // 16, MOST_BATCH_BYTES)


def _batches(
    work: Sequence[tuple[Clip, list[Stream]]], workers: int, most_bytes: int
) -> Iterator[list[Decoded]]:
    batch: list[Decoded] = []
    size = 0
    for blocks, (_, streams) in zip(in_order(decode_to_shared, work, workers), work, strict=True):
        if isinstance(blocks, ClipError):
            batch.append(blocks)
            continue
        batch.append(decoded := dict(zip(streams, blocks, strict=True)))
        size += sum(int(max(np.prod(p.shape), np.prod(s.shape))) for s, p in _waiting(decoded))
        if size >= most_bytes:
            yield batch
            batch, size = [], 0
    yield batch


def _waiting(clip: dict[Stream, SharedFrames | Chunk]) -> list[tuple[Stream, SharedFrames]]:
    return [(stream, part) for stream, part in clip.items() if isinstance(part, SharedFrames)]


def _compute(
    batch: list[Decoded], device: torch.device, threads: ThreadPoolExecutor
) -> list[Pending]:
    clips = [dict(_waiting(clip)) for clip in batch if isinstance(clip, dict)]
    results, pinned = {}, device.type == "cuda"
    for stream in dict.fromkeys(stream for clip in clips for stream in clip):
        stored = _stream(
            stream, [clip[stream] for clip in clips if stream in clip], device, threads
        )
        host = torch.empty(stored.shape, dtype=stored.dtype, pin_memory=pinned).copy_(stored)
        results[stream] = iter(host.numpy().reshape(-1, *stream.shape))
    return [
        [
            x if isinstance(x, Chunk) else threads.submit(Chunk.of, s, next(results[s]), x.flaws)
            for s, x in clip.items()
        ]
        if isinstance(clip, dict)
        else clip
        for clip in batch
    ]


def _stream(
    stream: Stream, blocks: list[SharedFrames], device: torch.device, threads: ThreadPoolExecutor
) -> Tensor:
    """Return one stream of all these clips, end to end, as it is stored."""
    bounds = np.cumsum([0, *(block.shape[0] for block in blocks)])
    host = torch.empty(
        (bounds[-1], *stream.size), dtype=torch.uint8, pin_memory=device.type == "cuda"
    )
    list(threads.map(SharedFrames.move_to, blocks, np.split(host.numpy(), bounds[1:-1])))
    frames, starts = host.to(device, non_blocking=True), bounds[:-1].repeat(stream.frames)
    times = np.concatenate([block.times for block in blocks]) + starts
    places = (torch.from_numpy(numbers).to(device) for numbers in (times, starts))
    return stream.compute_batch(frames, *places)


def _finished(pending: Pending) -> list[Chunk] | ClipError:
    if isinstance(pending, ClipError):
        return pending
    return [chunk if isinstance(chunk, Chunk) else chunk.result() for chunk in pending]
