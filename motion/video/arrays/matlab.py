"""MATLAB's .mat files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from motion.video.arrays.array import Array
from motion.video.arrays.hdf5 import open_hdf5

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_DTYPES = {"double": "f8", "single": "f4", "logical": "?"} | {name: name for name in _INTEGERS}


@contextmanager
def open_mat(path: Path) -> Iterator[list[Array]]:
    """Yield the file's variables."""
    import h5py
    from scipy.io import loadmat, whosmat

    if h5py.is_hdf5(path):
        with open_hdf5(path, matlab=True) as datasets:
            yield datasets
        return

    def load(name: str) -> np.ndarray:
        return loadmat(path, variable_names=[name])[name]

    variables = whosmat(path)
    arrays = [
        Array(name, shape, np.dtype(_DTYPES.get(kind, "U")), partial(load, name), matlab=True)
        for name, shape, kind in variables
    ]
    # What a struct or a cell holds is not in its header, so it is opened only as a last resort.
    if not any(len(array.shape) > 2 for array in arrays):
        for name, _, kind in variables:
            if kind in ("struct", "cell"):
                arrays += _unpack(name, load(name))
    yield arrays


def _unpack(name: str, value: np.ndarray) -> Iterator[Array]:
    """Yield the fields of a struct, and a cell or a movie of frames as one array."""
    if value.dtype.names:
        for field in value.dtype.names:
            inner = value[field].item() if value.size == 1 else value[field]
            yield from _unpack(f"{name}/{field}", np.asarray(inner))
    elif not value.dtype.hasobject:
        yield Array(name, value.shape, value.dtype, lambda: value, matlab=True)
    elif len({(cell.shape, cell.dtype.kind) for cell in value.flat}) == 1:
        yield from _unpack(name, np.stack(list(value.flat), axis=-1))
