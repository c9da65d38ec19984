"""Choose the source for whatever a user gives as a video."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from motion.core.addresses import without_secrets
from motion.core.errors import InputError
from motion.video.folders.listing import find_take
from motion.video.sources.base import FrameSource
from motion.video.sources.files import FileSource
from motion.video.sources.memory import MemorySource
from motion.video.sources.pipes import PipeSource


def source_for(video: Any) -> FrameSource:
    """Return the source of a path, an open binary file, or frames.

    Raises:
        InputError: It is none of those, or does not exist. A camera is never opened from here.
    """
    if isinstance(video, io.TextIOBase | bytes) or getattr(video, "closed", False):
        raise InputError("give a video as a path, or as a file that is open in binary mode")
    if hasattr(video, "readinto"):
        return PipeSource(video, "pipe")
    if not isinstance(video, str | os.PathLike):
        if not isinstance(video, Iterable):
            raise InputError(f"{video!r} is no path, binary file or frames")
        return MemorySource(video)

    name = os.fspath(video)
    path = Path(name)
    if "://" in name or path.is_char_device():
        raise InputError(
            f"{without_secrets(name)} is no file. A camera is opened only if it is named with "
            "--camera, or `camera=`."
        )
    if not path.exists():
        take = find_take(path)
        if not take:
            raise InputError(f"{path} does not exist")
        return FileSource.whole_file(take)
    return PipeSource(name, name) if path.is_fifo() else FileSource.whole_file(name)
