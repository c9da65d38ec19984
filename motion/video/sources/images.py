"""Decode a clip whose frames are files, in a folder or an archive."""

import io
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

import av
from av.video.stream import VideoStream

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.arrays.files import ARRAY_SUFFIXES
from motion.video.arrays.frames import as_frame, frame_size
from motion.video.ffmpeg.joins import Part
from motion.video.ffmpeg.streams import open_part, open_video
from motion.video.ffmpeg.timeline import decode_packets, read_packets
from motion.video.folders.archives import Archive
from motion.video.folders.arrays import open_frame_arrays
from motion.video.folders.grids import read_grid
from motion.video.folders.listing import as_text, text_opener
from motion.video.folders.names import GRID_SUFFIXES
from motion.video.picture import Picture, check_frame_limit, check_pixel_limit
from motion.video.sensors.base import Reading


class FrameFiles(NamedTuple):
    """A clip that has a file for each frame.

    Attributes:
        paths: Those files in order, or only their names if they lie in an `archive`.
    """

    paths: list[Path]
    flaws: frozenset[Flaw]
    archive: Archive | None = None

    @property
    def length(self) -> int:
        """The number of frames."""
        return len(self.paths)

    def frames(self, start: int, stop: int) -> Iterator[Picture]:
        """Yield the frames from number `start` up to `stop`."""
        check_frame_limit(stop - start)
        paths = self.paths[start:stop]
        if self.archive:
            pictures = map(read_image, paths, self.archive.read([path.name for path in paths]))
        else:
            pictures = map(read_image, paths)

        first_shape = None
        for path, picture in zip(paths, pictures, strict=True):
            first_shape = first_shape or picture.shape
            # Nothing else tells that a text file was cut off.
            if picture.shape != first_shape and path.suffix.lower() in GRID_SUFFIXES:
                raise ClipError(
                    f"its frame {path.name} has {_rows_of(picture.shape)}, and {paths[0].name} "
                    f"has {_rows_of(first_shape)}. One of them is cut off"
                )
            yield picture


def read_image(path: Path, data: bytes | None = None) -> Picture:
    """Decode one frame: an image, an array, or a grid of numbers.

    Args:
        path: Its file.
        data: The bytes of that file, if it lies in an archive.

    Raises:
        ClipError: It is no frame.
    """
    failure = f"its frame {path.name} cannot be read"
    suffix = path.suffix.lower()
    try:
        if suffix in ARRAY_SUFFIXES:
            return _read_array_frame(path, data)
        if suffix in GRID_SUFFIXES:
            with text_opener(path.parent)(path.name) if data is None else as_text(data) as file:
                return Picture(read_grid(file))
        with _open_image(path, data) as stream:
            stream.codec_context.options = {"err_detect": "explode"}
            return next(decode_packets(stream, read_packets(stream), None))
    except ClipError as error:
        cause = f": {error}".removeprefix(": cannot be read")
        raise ClipError(failure + cause) from None
    except (av.FFmpegError, StopIteration):
        raise ClipError(failure) from None


def _open_image(path: Path, data: bytes | None) -> AbstractContextManager[VideoStream]:
    if data is None:
        return open_video(path)
    file = io.BytesIO(data)
    file.name = path.name  # FFmpeg knows some formats by their suffix alone
    return open_part(Part(file), Reading())


def _read_array_frame(path: Path, data: bytes | None) -> Picture:
    with open_frame_arrays(path, data) as (array,):
        size = frame_size(array.shape)
        if array.dtype.kind not in "biuf" or not size:
            raise ClipError(f"{array} is not one picture")
        check_pixel_limit(math.prod(size))
        return Picture(as_frame(array.whole()))


def _rows_of(shape: tuple[int, int]) -> str:
    return f"{shape[0]:,} rows of {shape[1]:,} values"
