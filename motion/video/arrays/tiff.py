"""TIFF stacks."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.video.arrays.array import MAX_LOADED_BYTES, Array, check_byte_limit

_NAME = "its stack"
_UNCOMPRESSED = 1


class _Orientation(NamedTuple):
    """How a page is made upright: whether it is transposed, and then its steps down and across."""

    transposed: bool = False
    down: int = 1
    across: int = 1


# By the value of the tag.
_ORIENTATIONS = {
    2: _Orientation(False, 1, -1),
    3: _Orientation(False, -1, -1),
    4: _Orientation(False, -1, 1),
    5: _Orientation(True, 1, 1),
    6: _Orientation(True, 1, -1),
    7: _Orientation(True, -1, -1),
    8: _Orientation(True, -1, 1),
}


@contextmanager
def open_tiff(path: Path) -> Iterator[list[Array]]:
    """Yield the pages of one shape as a stack. Smaller ones are its thumbnails."""
    import tifffile

    with tifffile.TiffFile(path) as file:
        pages = [page.aspage() for page in file.pages]
        counts = Counter(page.shape for page in pages)
        main_shape = max(counts, key=lambda shape: counts[shape] * math.prod(shape))
        pages = [page for page in pages if page.shape == main_shape]
        series = file.series[0]

        promised_bytes = (file.imagej_metadata or {}).get("images", 0) * pages[0].nbytes
        is_short = pages[0].compression == _UNCOMPRESSED and promised_bytes > path.stat().st_size
        if _ends_early(file) or is_short:
            raise ClipError("the file is cut off")
        # A stack may have channels, or one directory for all of its frames.
        if len(series.axes.rstrip("S")) > 3 or series.size > len(pages) * pages[0].size:
            yield _series_arrays(series)
        else:
            yield [pages_array(pages)]


def pages_array(pages: list[Any]) -> Array:
    """Return some pages of one shape as a stack."""
    from tifffile import PHOTOMETRIC

    def read_slice(_: int, start: int, stop: int) -> np.ndarray:
        return np.stack([_read_page(page) for page in pages[start:stop]])

    first = pages[0]
    shape: tuple[int, ...] = (len(pages), first.imagelength, first.imagewidth)
    if _orientation(first).transposed:
        shape = (len(pages), first.imagewidth, first.imagelength)
    if first.samplesperpixel > 2 or first.photometric == PHOTOMETRIC.PALETTE:
        shape = (*shape, 3)
    load = partial(read_slice, 0, 0, len(pages))
    return Array(_NAME, shape, np.dtype(first.dtype), load, read_slice, sliceable_axes=(0,))


def _series_arrays(series: Any) -> list[Array]:
    """Three channels are colour. Any other number are arrays of their own, named from 0."""
    axis = series.axes.find("C")
    if axis < 0 or series.shape[axis] == 3 or series.ndim < 4:
        return [Array(_NAME, series.shape, series.dtype, series.asarray)]

    def load(channel: int) -> np.ndarray:
        check_byte_limit(series.nbytes, MAX_LOADED_BYTES)
        return series.asarray().take(channel, axis)

    shape = series.shape[:axis] + series.shape[axis + 1 :]
    return [
        Array(str(channel), shape, series.dtype, partial(load, channel))
        for channel in range(series.shape[axis])
    ]


def _ends_early(file: Any) -> bool:
    """Tell whether the last page that could be read points to another."""
    file.filehandle.seek(file.pages.next_page_offset)
    return any(file.filehandle.read(file.tiff.offsetsize))


def _orientation(page: Any) -> _Orientation:
    return _ORIENTATIONS.get(page.tags.valueof("Orientation"), _Orientation())


def _read_page(page: Any) -> np.ndarray:
    """Return a page as a viewer shows it: [H, W] or [H, W, 3]."""
    from tifffile import PHOTOMETRIC

    values = page.asarray(maxworkers=1)
    if "S" in page.axes:
        values = np.moveaxis(values, page.axes.index("S"), -1)
        values = values[..., :3] if values.shape[-1] > 2 else values[..., 0]
    if page.photometric == PHOTOMETRIC.PALETTE:
        shift = 8 if page.colormap.max() > 255 else 0
        palette = (page.colormap.T >> shift).astype(np.uint8)
        values = palette[values]
    elif page.photometric == PHOTOMETRIC.MINISWHITE:
        values = -values if values.dtype.kind == "f" else ~values
    orientation = _orientation(page)
    if orientation.transposed:
        values = values.swapaxes(0, 1)
    return values[:: orientation.down, :: orientation.across]
