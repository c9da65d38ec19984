"""Read a job's clips one at a time: motion from its store, and RGB frames from the videos."""

from collections.abc import Iterator

import numpy as np

from models.core.examples import Source
from models.features.settings import StreamSource
from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.messages import log
from motion.core.progress import progress
from motion.core.workers import map_clips
from motion.store.reading.stream import StreamReader
from motion.streams.extractor import compute_streams
from motion.streams.kinds import Stream


def read_stream(
    stream_source: StreamSource, skipped: dict[str, str]
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each clip's id, and its stream as a store holds it.

    Args:
        stream_source: The stream and the clips.
        skipped: Gains the id of each clip that cannot be read, with the reason.
    """
    if stream_source.source:
        return _read_from_store(stream_source.source, stream_source.stream, skipped)
    return decode_stream(stream_source.clips, stream_source.stream, skipped)


def decode_stream(
    clips: list[Clip], stream: Stream, skipped: dict[str, str], n_workers: int = 0
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each clip's id, and its stream as computed from its video. Nothing is written to disk.

    Args:
        clips: The clips to decode.
        stream: What to compute of each.
        skipped: Gains the id of each clip that cannot be decoded, with the reason.
        n_workers: How many processes decode. With 0, this one does.
    """
    calls = ((clip, [stream]) for clip in clips)
    results = progress(map_clips(compute_streams, calls, n_workers), len(clips))
    for clip, result in zip(clips, results, strict=True):
        if isinstance(result, ClipError):
            log.info("skipped %s: %s", clip.path, result)
            skipped[clip.id] = str(result)
        else:
            yield clip.id, result[0]


def _read_from_store(
    source: Source, stream: Stream, skipped: dict[str, str]
) -> Iterator[tuple[str, np.ndarray]]:
    reader = StreamReader(source.stores[stream.kind], stream)
    examples = source.examples()
    for example in progress(examples, len(examples)):
        if example.id in reader.skipped:
            skipped[example.id] = reader.skipped[example.id]
        else:
            yield example.id, reader.read(example.id)
