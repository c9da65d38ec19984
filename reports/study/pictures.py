"""Show what a study's stored motion looks like."""

import base64
import io

import numpy as np
from PIL import Image

from motion.store.reading.stream import StreamReader
from motion.streams.kinds import Stream

N_MOMENTS = 4
FRAME_HEIGHT = 160  # pixels
BORDER_GREY = 200


def draw_stored_motion(store: str, streams: list[Stream], clip_ids: set[str]) -> dict[Stream, str]:
    """Draw a few moments of the middle one of some clips, and return each stream's base64 PNG."""
    clip_id = sorted(clip_ids)[len(clip_ids) // 2]
    pictures = {}
    for stream in streams:
        reader = StreamReader(store, stream)
        frames = reader.stream.draw(reader.read(clip_id))
        moments = np.arange(1, N_MOMENTS + 1) * len(frames) // (N_MOMENTS + 1)
        picture = np.hstack([_resize_and_border(frame) for frame in frames[moments]])
        pictures[reader.stream] = _base64_png(picture)
    return pictures


def _resize_and_border(frame: np.ndarray) -> np.ndarray:
    height, width, _ = frame.shape
    size = (FRAME_HEIGHT * width // height, FRAME_HEIGHT)
    resized = Image.fromarray(frame).resize(size, Image.Resampling.BOX)
    return np.pad(np.asarray(resized), ((1, 1), (1, 1), (0, 0)), constant_values=BORDER_GREY)


def _base64_png(picture: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
