"""Open a file of arrays, in the format that its suffix names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motion.core.errors import ClipError
from motion.video.arrays.array import Array
from motion.video.arrays.hdf5 import open_hdf5
from motion.video.arrays.matlab import open_mat
from motion.video.arrays.npy import open_npy, open_npz
from motion.video.arrays.tiff import open_tiff

TIFF_SUFFIXES = (".tif", ".tiff", ".btf")
_OPENERS = {
    ".npy": open_npy,
    ".npz": open_npz,
    ".mat": open_mat,
    **dict.fromkeys([".h5", ".hdf5", ".hdf"], open_hdf5),
    **dict.fromkeys(TIFF_SUFFIXES, open_tiff),
}
ARRAY_SUFFIXES = frozenset(_OPENERS)


@contextmanager
def open_arrays(path: str | Path) -> Iterator[list[Array]]:
    """Yield a file's arrays. Whatever its library raises in reading becomes a `ClipError`."""
    file = Path(path)
    opener = _OPENERS[file.suffix.lower()]
    if not file.stat().st_size:
        raise ClipError("the file is empty")
    with library_errors_as_clip_errors(path), opener(file) as arrays:
        yield arrays


@contextmanager
def library_errors_as_clip_errors(path: str | Path) -> Iterator[None]:
    """Turn any error in reading this file's arrays into a `ClipError`, which holds no path."""
    try:
        yield
    except ClipError:
        raise
    except Exception as error:  # each library has many kinds for a damaged file
        cause = str(getattr(error, "strerror", None) or error).replace(str(path), "it")
        raise ClipError(f"cannot be read: {' '.join(cause.split())[:200]}") from None
