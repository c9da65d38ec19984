"""HDF5 files, which MATLAB's newer ones are too."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from motion.core.errors import ClipError
from motion.video.arrays.array import Array, copy_slice


@contextmanager
def open_hdf5(path: Path, matlab: bool = False) -> Iterator[list[Array]]:
    """Yield the file's datasets, and any attributes that give a sensor's height and width."""
    import h5py

    arrays: list[Array] = []

    def add(name: str, item: Any) -> None:
        for side in {"height", "width"}.intersection(item.attrs):
            value = np.asarray(item.attrs[side])
            arrays.append(Array(f"{name}/{side}", value.shape, value.dtype, value.copy))
        if isinstance(item, h5py.Dataset) and item.shape is not None and not name.startswith("#"):
            arrays.append(_as_array(name, item, matlab or "MATLAB_class" in item.attrs))

    with h5py.File(path, "r", locking=False) as file:
        add("", file)
        file.visititems(add)  # which follows no link to another file
        yield arrays


def _as_array(name: str, dataset: Any, matlab: bool) -> Array:
    """MATLAB writes its axes in reverse, so those are turned back."""

    def read_slice(axis: int, start: int, stop: int) -> np.ndarray:
        if dataset.is_virtual or dataset.external:
            raise ClipError(f"its array {name} lies in other files, which are never opened")
        if not dataset.ndim:
            return np.array(dataset[()])
        if matlab:
            return copy_slice(dataset, dataset.ndim - 1 - axis, start, stop).T
        return copy_slice(dataset, axis, start, stop)

    shape = dataset.shape[::-1] if matlab else dataset.shape
    load = partial(read_slice, 0, 0, shape[0] if shape else 0)
    return Array(name, shape, dataset.dtype, load, read_slice, tuple(range(dataset.ndim)), matlab)
