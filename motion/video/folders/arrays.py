"""Open a frame that is an array: a NumPy or TIFF file, on disk or read from an archive."""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.video.arrays.array import Array
from motion.video.arrays.files import library_errors_as_clip_errors, open_arrays
from motion.video.arrays.frames import frame_size
from motion.video.arrays.npy import read_npy_header
from motion.video.arrays.tiff import pages_array


def open_frame_arrays(path: Path, data: bytes | None) -> AbstractContextManager[list[Array]]:
    """Open the file at `path`, or the file of that name whose bytes are `data`."""
    return open_arrays(path) if data is None else _open_in_memory(path, io.BytesIO(data))


def holds_a_frame(path: Path, data: bytes | None = None) -> bool:
    """Tell a file of one picture from one of a clip, of a camera's events, or of features."""
    try:
        with open_frame_arrays(path, data) as (array,):
            size = frame_size(array.shape)
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False
    return size is not None and array.shape[0] in (1, size[0]) and max(size) <= 4 * min(size)


@contextmanager
def _open_in_memory(path: Path, file: io.BytesIO) -> Iterator[list[Array]]:
    with library_errors_as_clip_errors(path):
        if path.suffix.lower() == ".npy":
            shape, dtype = read_npy_header(file)
            file.seek(0)
            yield [Array("its array", shape, dtype, partial(np.load, file, allow_pickle=False))]
        else:
            import tifffile  # it is slow to load

            with tifffile.TiffFile(file) as tiff:
                pages = [page.aspage() for page in tiff.pages]
                yield [pages_array([page for page in pages if page.shape == pages[0].shape])]
