"""NumPy's .npy and .npz files."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from motion.core.errors import ClipError
from motion.video.arrays.array import Array, copy_slice


@contextmanager
def open_npy(path: Path) -> Iterator[list[Array]]:
    """Yield the file's one array, which can be read in slices along any axis."""
    with path.open("rb") as file:
        shape, dtype = read_npy_header(file)
        n_missing = file.tell() + math.prod(shape) * dtype.itemsize - path.stat().st_size

    def memory_map() -> np.ndarray:
        if n_missing > 0:
            raise ClipError(f"the file is cut off: {n_missing:,} bytes are missing")
        return np.load(path, mmap_mode="r", allow_pickle=False)

    def read_slice(axis: int, start: int, stop: int) -> np.ndarray:
        return copy_slice(memory_map(), axis, start, stop)

    yield [Array("its array", shape, dtype, memory_map, read_slice, tuple(range(len(shape))))]


@contextmanager
def open_npz(path: Path) -> Iterator[list[Array]]:
    """Yield the archive's arrays, each of which can only be read whole."""
    with zipfile.ZipFile(path) as archive:

        def load(member: str) -> np.ndarray:
            with archive.open(member) as file:
                return np.lib.format.read_array(file, allow_pickle=False)

        arrays = []
        for member in archive.namelist():
            if member.endswith(".npy"):
                with archive.open(member) as file:
                    shape, dtype = read_npy_header(file)
                arrays.append(
                    Array(member.removesuffix(".npy"), shape, dtype, partial(load, member))
                )
        yield arrays


def read_npy_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    """Return the shape and the type of the array in an open .npy file."""
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    return shape, dtype
