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
from motion.extraction.handover import Parcel, decode_to_parcels
from motion.extraction.workers import in_order
from motion.kernels import tensors
from motion.kernels.filters import PRESETS
from motion.recipe import FlowStream, MhiStream, Stream
from motion.store.shards import compress

MOST_BATCH_BYTES = 256 * 2**20  # of frames, or of results

Decoded = dict[Stream, Parcel] | ClipError
Pending = list[Future[bytes]] | ClipError


def extract_batches(
    work: Sequence[tuple[Clip, list[Stream]]], workers: int
) -> Iterator[list[bytes] | ClipError]:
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
    for parcels, (_, streams) in zip(in_order(decode_to_parcels, work, workers), work, strict=True):
        if isinstance(parcels, ClipError):
            batch.append(parcels)
            continue
        batch.append(decoded := dict(zip(streams, parcels, strict=True)))
        size += sum(int(max(np.prod(p.shape), np.prod(s.shape))) for s, p in decoded.items())
        if size >= most_bytes:
            yield batch
            batch, size = [], 0
    yield batch


def _compute(
    batch: list[Decoded], device: torch.device, threads: ThreadPoolExecutor
) -> list[Pending]:
    clips = [clip for clip in batch if isinstance(clip, dict)]
    results, pinned = {}, device.type == "cuda"
    for stream in dict.fromkeys(stream for clip in clips for stream in clip):
        stored = _stream(
            stream, [clip[stream] for clip in clips if stream in clip], device, threads
        )
        host = torch.empty(stored.shape, dtype=stored.dtype, pin_memory=pinned).copy_(stored)
        results[stream] = iter(host.numpy().reshape(-1, *stream.shape))
    return [
        [threads.submit(compress, next(results[s])) for s in clip]
        if isinstance(clip, dict)
        else clip
        for clip in batch
    ]


def _stream(
    stream: Stream, parcels: list[Parcel], device: torch.device, threads: ThreadPoolExecutor
) -> Tensor:
    """Return one stream of all these clips, end to end, as it is stored."""
    bounds = np.cumsum([0, *(parcel.shape[0] for parcel in parcels)])
    host = torch.empty(
        (bounds[-1], *stream.size), dtype=torch.uint8, pin_memory=device.type == "cuda"
    )
    list(threads.map(Parcel.move_to, parcels, np.split(host.numpy(), bounds[1:-1])))
    frames, starts = host.to(device, non_blocking=True), bounds[:-1].repeat(stream.frames)
    times = np.concatenate([parcel.times for parcel in parcels]) + starts

    def on_device(numbers: np.ndarray) -> Tensor:
        return torch.from_numpy(numbers).to(device)

    if isinstance(stream, MhiStream):
        places = on_device(times), on_device(starts)
        return tensors.motion_history(frames, *places, stream.delta, stream.tau)
    assert isinstance(stream, FlowStream)
    distinct, slots = map(on_device, np.unique(times, return_inverse=True))
    fields = [
        tensors.quantise(
            tensors.flow(frames[at - 1], frames[at], PRESETS[stream.farneback]), stream.limit
        )
        for at in distinct.split(tensors.pairs_per_batch(*stream.size, device))
    ]
    return torch.cat(fields)[slots]


def _finished(pending: Pending) -> list[bytes] | ClipError:
    return pending if isinstance(pending, ClipError) else [chunk.result() for chunk in pending]
