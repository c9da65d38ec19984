"""Bring a store up to date with a list of clips."""

import ctypes
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from motion.core.clips import Clip
from motion.core.errors import ClipError, InputError, a_few
from motion.core.progress import progress
from motion.core.workers import in_order
from motion.store.checksums import record_checksums
from motion.store.secret import store_secret
from motion.store.writer import StreamWriter
from motion.streams.kinds import Stream
from motion.streams.recipe import Backend
from motion.video.fingerprints import CHANGED

if TYPE_CHECKING:
    from motion.extraction.cpu import Chunk

Work = list[tuple[Clip, list[Stream]]]


def extract(
    clips: Sequence[Clip],
    store: Path,
    streams: Sequence[Stream],
    *,
    workers: int = 1,
    backend: Backend = "numba",
) -> None:
    """Append what the store lacks of these clips. They can be read once it is sealed.

    Clips that were skipped before are tried again, since the cause may have passed. Those that have
    no video are passed over.
    """
    clips = [clip for clip in clips if clip.has_video]
    with ExitStack() as stack:
        writers = {stream: stack.enter_context(StreamWriter(store, stream)) for stream in streams}
        work = [
            (clip, lacking)
            for clip in clips
            if (lacking := [s for s in streams if writers[s].lacks(clip)])
        ]
        if len(work) < len(clips):
            print(f"{len(clips) - len(work):,} clips are already in {store}", file=sys.stderr)
        started = time.perf_counter()
        changed = record_checksums(store, [clip for clip, _ in work], workers) if work else set()
        for clip, lacking in work:
            if clip.video in changed:
                _skip(clip, CHANGED, [writers[stream] for stream in lacking])
        work = [(clip, lacking) for clip, lacking in work if clip.video not in changed]
        if not work:
            return
        backend = resolve_backend(backend)
        secret = store_secret(store) if any(stream.protected for stream in streams) else b""
        results = progress(_results(work, min(workers, len(work)), backend, secret), len(work))
        for chunks, (clip, lacking) in zip(results, work, strict=True):
            if isinstance(chunks, ClipError):
                _skip(clip, str(chunks), [writers[stream] for stream in lacking])
            else:
                for stream, chunk in zip(lacking, chunks, strict=True):
                    writers[stream].append(clip, *chunk)
    seconds = time.perf_counter() - started
    rate = f"{len(work) / seconds:.1f} clips/s, {_described(backend)}"
    print(f"went through {len(work):,} clips in {seconds:.1f} s ({rate})", file=sys.stderr)


def _skip(clip: Clip, reason: str, writers: list[StreamWriter]) -> None:
    tqdm.write(f"skipped {clip.path}: {reason}", file=sys.stderr)
    for writer in writers:
        writer.skip(clip, reason)


def check_failures(skipped: dict[str, str], total: int, max_failed: float, setting: str) -> None:
    """Fail if more than a share of the clips were skipped. `setting` is where the share is set."""
    if len(skipped) > max_failed * total:
        examples = a_few(f"{name} ({reason})" for name, reason in skipped.items())
        raise InputError(
            f"{len(skipped):,} of {total:,} clips were skipped, more than {setting} allows "
            f"({max_failed:g}): {examples}. The work on the others is kept."
        )


def resolve_backend(backend: Backend) -> Backend:
    """Settle `auto`: torch where it and CUDA are present, and Numba elsewhere."""
    if backend == "torch" and not find_spec("torch"):
        raise InputError("--backend torch needs torch, which the light install leaves out")
    if backend != "auto":
        return backend
    try:
        ctypes.CDLL("libcuda.so.1")  # with no driver, spare the seconds that importing torch takes
    except OSError:
        return "numba"
    if not find_spec("torch"):
        return "numba"
    from motion.kernels.tensors import best_device

    return "torch" if best_device().type == "cuda" else "numba"


def _described(backend: Backend) -> str:
    if backend != "torch":
        return f"{backend} back end"
    from motion.kernels.tensors import best_device

    return f"torch back end on the {'GPU' if best_device().type == 'cuda' else 'CPU'}"


def _results(
    work: Work, workers: int, backend: Backend, secret: bytes
) -> "Iterator[list[Chunk] | ClipError]":
    if backend == "torch":
        from motion.extraction.gpu import extract_batches

        return extract_batches(work, workers, secret)
    from motion.extraction.cpu import extract_clip

    tasks = ((clip, streams, backend, secret) for clip, streams in work)
    return in_order(extract_clip, tasks, workers if workers > 1 else 0)
