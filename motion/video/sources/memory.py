"""Frames that a user's program holds or yields."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from motion.core.errors import ClipError
from motion.video.arrays.frames import as_frame, frame_size
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.sources.base import FrameSource


class MemorySource(FrameSource):
    """An array of frames, or any iterable of them: each [H, W] or [H, W, 3]."""

    def __init__(self, frames: Iterable[Any]) -> None:
        super().__init__("frames")
        self._frames = frames
        self._was_read = False

    def raw_pictures(self, framing: Framing, any_length: bool = True) -> Iterator[Picture]:
        if self._was_read and isinstance(self._frames, Iterator):
            raise ClipError("it is too long to hold as one clip, and an iterator is read once")
        self._was_read = True
        period = 1 / framing.source_fps if framing.source_fps else 0.0
        is_scaled = framing.resolved_scaling != "auto"
        try:
            for number, frame in enumerate(self._frames):
                yield Picture(_copy_frame(frame, number, is_scaled), number * period, period)
        except ClipError:
            raise
        except Exception as error:  # the user's own, which ends this source alone
            raise ClipError(f"reading them raised {error!r}") from error


def _copy_frame(frame: Any, number: int, is_scaled: bool) -> np.ndarray:
    """Check a frame and copy it, since a camera's loop may fill one array again."""
    if isinstance(frame, str | os.PathLike):
        raise ClipError("a list must hold frames. Give each path as an argument of its own")
    if getattr(frame, "palette", None):  # an image of Pillow's
        frame = frame.convert("RGB")
    values = np.asarray(frame)
    found = f"frame {number} is {values.dtype} {list(values.shape)}"
    if values.dtype.kind not in "biuf" or not frame_size(values.shape):
        raise ClipError(f"{found}, and no picture. Give [T, H, W] or [T, H, W, 3], or each in turn")
    if not is_scaled and values.dtype not in (np.uint8, np.uint16, bool):
        raise ClipError(f"{found}. A camera's must be uint8, from 0 to 255")
    return as_frame(values.copy())
