"""Find the border that a container hides: QuickTime's clean aperture, or Matroska's crop.

FFmpeg reads both, but leaves it to the player to follow them. PyAV has no attribute for them, so
they are taken from FFmpeg's description of the container, which it gives only as a log.
"""

import re
import threading
from typing import Any

import av.logging
from av.video.stream import VideoStream

from motion.video.picture import NO_CROP, Crop

_CROPPING_FORMATS = ("mov", "matroska")
_STREAM_HEADING = re.compile(r"(?m)^ +Stream #0:(\d+)")
_CROP = re.compile(r"(?mi)^ +Frame cropping: (\d+)/(\d+)/(\d+)/(\d+)$")  # left, right, top, bottom
_LOG_LOCK = threading.Lock()  # the log's level is one for all threads


def stated_crop(stream: VideoStream) -> Crop:
    """Return the pixels that a player leaves out at each side of a stream's frames."""
    if not stream.container.format.name.startswith(_CROPPING_FORMATS):
        return NO_CROP
    _, *numbers_and_texts = _STREAM_HEADING.split(_describe(stream.container))
    texts = dict(zip(numbers_and_texts[::2], numbers_and_texts[1::2], strict=True))
    found = _CROP.search(texts[str(stream.index)])
    return Crop(*map(int, found.groups())) if found else NO_CROP


def _describe(container: Any) -> str:
    with _LOG_LOCK, av.logging.Capture(local=False):  # what other threads log meanwhile is dropped
        level = av.logging.get_level()
        skips_repeats = av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.INFO)
        av.logging.set_skip_repeated(False)
        try:
            return container.dumps_format()
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skips_repeats)
