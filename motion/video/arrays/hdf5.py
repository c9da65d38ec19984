"""HDF5 files, which MATLAB's newer ones are too."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from motion.core.errors import ClipError
from motion.video.arrays.array import Array, copy_slice

# Filters that hdf5plugin lacks, by their codes. A file need not hold its filters' names.
_FILTER_NAMES = {0x8ECF: "Prophesee's ECF"}


@contextmanager
def open_hdf5(path: Path, matlab: bool = False) -> Iterator[list[Array]]:
    """Yield the file's datasets, and any attributes that give a sensor's height and width."""
    import h5py
    import hdf5plugin  # noqa: F401  (registers Blosc, Zstandard, LZ4 and other filters)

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
        try:
            if matlab:
                return copy_slice(dataset, dataset.ndim - 1 - axis, start, stop).T
            return copy_slice(dataset, axis, start, stop)
        except OSError:
            _check_filters(name, dataset)
            raise

    shape = dataset.shape[::-1] if matlab else dataset.shape
    load = partial(read_slice, 0, 0, shape[0] if shape else 0)
    return Array(name, shape, dataset.dtype, load, read_slice, tuple(range(dataset.ndim)), matlab)


def _check_filters(name: str, dataset: Any) -> None:
    """Raise `ClipError` if a dataset is compressed by a filter that is not installed."""
    import h5py

    properties = dataset.id.get_create_plist()
    for number in range(properties.get_nfilters()):
        code, _, _, stored_name = properties.get_filter(number)
        if not h5py.h5z.filter_avail(code):
            title = _FILTER_NAMES.get(code) or stored_name.decode(errors="replace") or "unnamed"
            raise ClipError(
                f"its array {name} needs the HDF5 filter {code} ({title}), which is not installed. "
                "Put the filter's plugin in the folder $HDF5_PLUGIN_PATH, or export it without that"
            )
