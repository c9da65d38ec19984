"""Extract the clips that a store lacks, and append them to it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from motion.core.clips import Clip
from motion.core.errors import ClipError, InputError, a_few
from motion.core.messages import log
from motion.core.progress import progress
from motion.core.workers import map_clips
from motion.extraction.backends import BackendChoice, describe_backend, resolve_backend
from motion.store.writing.checksums import record_checksums
from motion.store.writing.secret import store_secret
from motion.store.writing.writer import StreamWriter
from motion.streams.flow_methods.base import Backend
from motion.streams.kinds import Stream
from motion.video.fingerprints import CHANGED

if TYPE_CHECKING:
    from motion.extraction.cpu import Chunk

Work = list[tuple[Clip, tuple[Stream, ...]]]  # clips, each with the streams that lack it


def extract(
    clips: Sequence[Clip],
    store: Path,
    streams: Sequence[Stream],
    *,
    workers: int = 1,
    backend: BackendChoice = "numba",
) -> None:
    """Append what the store lacks of these clips. They can be read once it is sealed.

    A clip that cannot be read is recorded as skipped. One that was skipped before is tried again,
    since the cause may have passed.

    Args:
        clips: Those that have no video are passed over.
        store: Its folder, which need not exist.
        streams: They share their framing.
        workers: The processes that decode. One means this process.
        backend: What computes flow.
    """
    clips = [clip for clip in clips if clip.has_video]
    with ExitStack() as stack:
        writers = {stream: stack.enter_context(StreamWriter(store, stream)) for stream in streams}
        work = _find_work(clips, writers)
        if len(work) < len(clips):
            log.info(f"{len(clips) - len(work):,} clips are already in {store}")
        started = time.perf_counter()
        work = _skip_changed_videos(work, store, writers, workers)
        if not work:
            return
        resolved = resolve_backend(backend)
        secret = store_secret(store) if any(stream.protected for stream in streams) else b""
        results = _extract_all(work, min(workers, len(work)), resolved, secret)
        for chunks, (clip, lacking) in zip(progress(results, len(work)), work, strict=True):
            if isinstance(chunks, ClipError):
                _skip(clip, str(chunks), [writers[stream] for stream in lacking])
                continue
            for stream, chunk in zip(lacking, chunks, strict=True):
                writers[stream].append(clip, chunk.data, chunk.flaws)
    seconds = time.perf_counter() - started
    speed = f"{len(work) / seconds:.1f} clips/s, {describe_backend(resolved, streams)}"
    log.info(f"went through {len(work):,} clips in {seconds:.1f} s ({speed})")


def check_failures(skipped: dict[str, str], total: int, max_failed: float, setting: str) -> None:
    """Raise `InputError` if too many clips were skipped.

    Args:
        skipped: Each skipped clip's reason, by its id.
        total: The number of all clips.
        max_failed: The share of them that may be skipped.
        setting: Where the user sets that share.
    """
    if len(skipped) > max_failed * total:
        examples = a_few(f"{name} ({reason})" for name, reason in skipped.items())
        raise InputError(
            f"{len(skipped):,} of {total:,} clips were skipped, more than {setting} allows "
            f"({max_failed:g}): {examples}. The work on the others is kept."
        )


def _find_work(clips: list[Clip], writers: dict[Stream, StreamWriter]) -> Work:
    work = []
    for clip in clips:
        lacking = tuple(stream for stream, writer in writers.items() if writer.lacks(clip))
        if lacking:
            work.append((clip, lacking))
    return work


def _skip_changed_videos(
    work: Work, store: Path, writers: dict[Stream, StreamWriter], workers: int
) -> Work:
    """Record the videos' checksums. Return the work on those that are as they were identified."""
    if not work:
        return work
    changed = record_checksums(store, [clip for clip, _ in work], workers)
    for clip, lacking in work:
        if clip.video in changed:
            _skip(clip, CHANGED, [writers[stream] for stream in lacking])
    return [(clip, lacking) for clip, lacking in work if clip.video not in changed]


def _skip(clip: Clip, reason: str, writers: list[StreamWriter]) -> None:
    log.info(f"skipped {clip.path}: {reason}")
    for writer in writers:
        writer.skip(clip, reason)


def _extract_all(
    work: Work, workers: int, backend: Backend, secret: bytes
) -> "Iterator[list[Chunk] | ClipError]":
    """Yield each clip's chunks, or why it is skipped, in order."""
    from motion.extraction.cpu import extract_clip
    from motion.streams.extractor import Extractor

    # The GPU's workers compute what fits no batch, and must not each take hold of the device.
    workers_backend = "numba" if backend == "torch" else backend
    stream_sets = {lacking for _, lacking in work}
    extractors = {streams: Extractor(streams, workers_backend, secret) for streams in stream_sets}
    tasks = [(clip, extractors[lacking]) for clip, lacking in work]
    if backend == "torch":
        from motion.extraction.gpu import extract_batches

        return extract_batches(tasks, workers)
    return map_clips(extract_clip, tasks, workers if workers > 1 else 0)
