"""Decode an animated WebP, of which the FFmpeg in PyAV knows only still ones."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.picture import Picture, check_pixel_limit

HEADER_BYTES = 30
_ANIMATION_FLAG = 0b10


class Animation(NamedTuple):
    """An animated WebP, whose frames have their own times."""

    path: Path
    length: int
    flaws: frozenset[Flaw] = frozenset()

    def frames(self, start: int, stop: int) -> Iterator[Picture]:
        """Yield the frames from number `start` up to `stop`. Each is drawn over those before it."""
        return islice(self._all_frames(), start, stop)

    def _all_frames(self) -> Iterator[Picture]:
        from PIL import Image, ImageSequence

        milliseconds = 0
        with Image.open(self.path) as image:
            for frame in ImageSequence.Iterator(image):
                pixels = np.asarray(frame.convert("RGB"))
                duration = frame.info["duration"]  # known once the frame is decoded
                yield Picture(pixels, milliseconds / 1000, duration / 1000)
                milliseconds += duration


def is_animated_webp(head: bytes) -> bool:
    """Tell from a file's first `HEADER_BYTES` whether it is an animated WebP."""
    is_extended = head[:4] == b"RIFF" and head[8:16] == b"WEBPVP8X" and len(head) >= HEADER_BYTES
    return is_extended and bool(head[20] & _ANIMATION_FLAG)


def open_animation(path: Path) -> Animation | None:
    """Return a file's animation, or None if it is no animated WebP.

    Raises:
        ClipError: It is damaged, or past the limit of pixels.
    """
    with path.open("rb") as file:
        head = file.read(HEADER_BYTES)
    if not is_animated_webp(head):
        return None
    from PIL import Image  # it is slow to load

    width = int.from_bytes(head[24:27], "little") + 1
    height = int.from_bytes(head[27:30], "little") + 1
    check_pixel_limit(width * height)
    try:
        with Image.open(path) as image:
            return Animation(path, getattr(image, "n_frames", 1))
    except OSError as error:
        raise ClipError("the animation is cut off or damaged") from error
