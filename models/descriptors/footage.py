"""Go through the clips of a job, one at a time."""

from collections.abc import Iterator

import numpy as np

from models.descriptors.settings import Footage
from motion.core.errors import ClipError
from motion.core.progress import progress
from motion.core.workers import map_clips
from motion.store.reader import StreamReader
from motion.streams.extractor import compute_streams


def read(footage: Footage, skipped: dict[str, str]) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each clip's id and stored stream. Those that cannot be read go into `skipped`."""
    if footage.source:
        reader = StreamReader(footage.source.stores[footage.stream.kind], footage.stream)
        examples = footage.source.examples()
        for name, *_ in progress(examples, len(examples)):
            if name in reader.skipped:
                skipped[name] = reader.skipped[name]
            else:
                yield name, reader.read(name)
        return
    decoded = map_clips(compute_streams, ((clip, [footage.stream]) for clip in footage.clips), 0)
    for clip, frames in zip(footage.clips, progress(decoded, len(footage.clips)), strict=True):
        if isinstance(frames, ClipError):
            print(f"skipped {clip.path}: {frames}")
            skipped[clip.id] = str(frames)
        else:
            yield clip.id, frames[0]
