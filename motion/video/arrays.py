"""List the arrays of a NumPy, MATLAB, HDF5 or TIFF file by their headers. Nothing is unpickled."""

import math
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from motion.core.errors import ClipError, a_few

MOST_CLIP_BYTES = 16 * 2**30
MOST_LOADED_BYTES = 2 * 2**30  # of an array that can only be read whole
TIFF_SUFFIXES = (".tif", ".tiff", ".btf")
_MATLAB_TYPES = {"double": "f8", "single": "f4", "logical": "?"} | {
    f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
# A TIFF's orientation tag: whether to transpose, and then the steps down and across.
_ORIENTATIONS = {2: (0, 1, -1), 3: (0, -1, -1), 4: (0, -1, 1), 5: (1, 1, 1), 6: (1, 1, -1)} | {
    7: (1, -1, -1),
    8: (1, -1, 1),
}


class Array(NamedTuple):
    """`part(axis, start, stop)` reads a slice along one of `part_axes`, and `load` all of it."""

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype
    load: Callable[[], np.ndarray]
    part: Callable[[int, int, int], np.ndarray] | None = None
    part_axes: tuple[int, ...] = ()
    matlab: bool = False

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def whole(self) -> np.ndarray:
        check_bytes(self.bytes, MOST_LOADED_BYTES)
        return self.load()

    def __str__(self) -> str:
        if self.dtype.hasobject:
            return f"{self.name} (objects, which are never unpickled)"
        return f"{self.name} ({' x '.join(map(str, self.shape)) or 'one value'})"


def check_bytes(size: int, most: int) -> None:
    if size > most:
        raise ClipError(f"its {size / 2**30:,.1f} GB are past the limit of {most >> 30} GB")


@contextmanager
def open_arrays(path: str | Path) -> Iterator[list[Array]]:
    """Yield a file's arrays. Whatever its library raises in reading becomes a `ClipError`."""
    reader = _READERS[Path(path).suffix.lower()]
    if not Path(path).stat().st_size:
        raise ClipError("the file is empty")
    try:
        with contextmanager(reader)(Path(path)) as arrays:
            yield arrays
    except ClipError:
        raise
    except Exception as error:  # each library has many kinds for a damaged file
        cause = str(getattr(error, "strerror", None) or error).replace(str(path), "it")
        raise ClipError(f"cannot be read: {' '.join(cause.split())[:200]}") from None


def choose(fitting: list[Any], arrays: list[Array], key: str | None, wanted: str) -> Any:
    """Return the one of `fitting` that is the clip. Each has a `name`."""
    if key and len(arrays) > 1:
        named = [each for each in fitting if each.name == key.strip("/")]
        fitting = named or [each for each in fitting if each.name.endswith(f"/{key}")]
        wanted += f" under the key {key!r}"
    if not fitting:
        raise ClipError(f"it holds no {wanted}, only: {a_few(arrays, 8) or 'nothing'}")
    if len(fitting) > 1:
        raise ClipError(
            f"several of its arrays could be the clip: {a_few(fitting, 8)}. "
            "Name one in the recipe's `key`"
        )
    return fitting[0]


def _sliced(source: Any, axis: int, start: int, stop: int) -> np.ndarray:
    return np.array(source[(slice(None),) * axis + (slice(start, stop),)])


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    formats = np.lib.format
    old = formats.read_magic(file) == (1, 0)
    shape, _, dtype = (formats.read_array_header_1_0 if old else formats.read_array_header_2_0)(
        file
    )
    return shape, dtype


def _npy(path: Path) -> Iterator[list[Array]]:
    with path.open("rb") as file:
        shape, dtype = _header(file)
        lost = file.tell() + math.prod(shape) * dtype.itemsize - path.stat().st_size

    def mapped() -> np.ndarray:
        if lost > 0:
            raise ClipError(f"the file is cut off: {lost:,} bytes are missing")
        return np.load(path, mmap_mode="r", allow_pickle=False)

    def part(axis: int, start: int, stop: int) -> np.ndarray:
        return _sliced(mapped(), axis, start, stop)

    yield [Array("its array", shape, dtype, mapped, part, tuple(range(len(shape))))]


def _npz(path: Path) -> Iterator[list[Array]]:
    def load(name: str) -> np.ndarray:
        with archive.open(name) as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    with zipfile.ZipFile(path) as archive:
        arrays = []
        for name in archive.namelist():
            if name.endswith(".npy"):
                with archive.open(name) as file:
                    arrays.append(Array(name[:-4], *_header(file), partial(load, name)))
        yield arrays


def _hdf5(path: Path, matlab: bool = False) -> Iterator[list[Array]]:
    import h5py

    arrays: list[Array] = []

    def add(name: str, item: Any) -> None:
        for side in {"height", "width"}.intersection(item.attrs):
            value = np.asarray(item.attrs[side])
            arrays.append(Array(f"{name}/{side}", value.shape, value.dtype, value.copy))
        if not isinstance(item, h5py.Dataset) or item.shape is None or name.startswith("#"):
            return
        # MATLAB writes its axes in reverse.
        turned, axes = matlab or "MATLAB_class" in item.attrs, tuple(range(item.ndim))

        def part(axis: int, start: int, stop: int) -> np.ndarray:
            if item.is_virtual or item.external:
                raise ClipError(f"its array {name} lies in other files, which are never opened")
            if not item.ndim:
                return np.array(item[()])
            values = _sliced(item, item.ndim - 1 - axis if turned else axis, start, stop)
            return values.T if turned else values

        shape = item.shape[::-1] if turned else item.shape
        load = partial(part, 0, 0, shape[0] if shape else 0)
        arrays.append(Array(name, shape, item.dtype, load, part, axes, turned))

    with h5py.File(path, "r", locking=False) as file:
        add("", file)
        file.visititems(add)  # which follows no link to another file
        yield arrays


def _mat(path: Path) -> Iterator[list[Array]]:
    import h5py
    from scipy.io import loadmat, whosmat

    if h5py.is_hdf5(path):
        yield from _hdf5(path, matlab=True)
        return

    def load(name: str) -> np.ndarray:
        return loadmat(path, variable_names=[name])[name]

    listed = whosmat(path)
    arrays = [
        Array(name, shape, np.dtype(_MATLAB_TYPES.get(kind, "U")), partial(load, name), matlab=True)
        for name, shape, kind in listed
    ]
    # What a struct or a cell holds is not in its header, so it is opened only as a last resort.
    if not any(len(array.shape) > 2 for array in arrays):
        for name, _, kind in listed:
            if kind in ("struct", "cell"):
                arrays += _inside(name, load(name))
    yield arrays


def _inside(name: str, value: np.ndarray) -> Iterator[Array]:
    """Yield the fields of a MATLAB struct, and a cell or a movie of frames as one array."""
    if value.dtype.names:
        for field in value.dtype.names:
            inner = value[field].item() if value.size == 1 else value[field]
            yield from _inside(f"{name}/{field}", np.asarray(inner))
    elif not value.dtype.hasobject:
        yield Array(name, value.shape, value.dtype, lambda: value, matlab=True)
    elif len({(x.shape, x.dtype.kind) for x in value.flat}) == 1:
        yield from _inside(name, np.stack(list(value.flat), axis=-1))


def _tiff(path: Path) -> Iterator[list[Array]]:
    """Pages of one shape are a stack, and smaller ones its thumbnails."""
    import tifffile

    with tifffile.TiffFile(path) as file:
        pages = [page.aspage() for page in file.pages]
        counts = Counter(page.shape for page in pages)
        main = max(counts, key=lambda shape: counts[shape] * math.prod(shape))
        pages, series = [page for page in pages if page.shape == main], file.series[0]
        promised = (file.imagej_metadata or {}).get("images", 0) * pages[0].nbytes
        if _ends_early(file) or (pages[0].compression == 1 and promised > path.stat().st_size):
            raise ClipError("the file is cut off")
        # A stack may have channels, or one directory for all of its frames.
        if len(series.axes.rstrip("S")) > 3 or series.size > len(pages) * pages[0].size:
            yield _channels(series)
            return

        def part(_: int, start: int, stop: int) -> np.ndarray:
            return np.stack([_shown(page) for page in pages[start:stop]])

        first = pages[0]
        turned = _ORIENTATIONS.get(first.tags.valueof("Orientation"), (0,))[0]
        sides = (first.imagelength, first.imagewidth)[:: -1 if turned else 1]
        colour = first.samplesperpixel > 2 or first.photometric == tifffile.PHOTOMETRIC.PALETTE
        shape, load = (len(pages), *sides, *[3] * colour), partial(part, 0, 0, len(pages))
        yield [Array("its stack", shape, np.dtype(first.dtype), load, part, (0,))]


def _channels(series: Any) -> list[Array]:
    """Three channels are colour. Any other number are arrays of their own, named from 0."""
    axis = series.axes.find("C")
    if axis < 0 or series.shape[axis] == 3 or series.ndim < 4:
        return [Array("its stack", series.shape, series.dtype, series.asarray)]

    def load(channel: int) -> np.ndarray:
        check_bytes(series.nbytes, MOST_LOADED_BYTES)
        return series.asarray().take(channel, axis)

    shape = series.shape[:axis] + series.shape[axis + 1 :]
    return [Array(str(n), shape, series.dtype, partial(load, n)) for n in range(series.shape[axis])]


def _ends_early(file: Any) -> bool:
    """Tell whether the last page that could be read points to another."""
    handle, tiff = file.filehandle, file.tiff
    handle.seek(file.pages.next_page_offset)
    return any(handle.read(tiff.offsetsize))


def _shown(page: Any) -> np.ndarray:
    """Return a TIFF page as a viewer shows it: [H, W] or [H, W, 3]."""
    from tifffile import PHOTOMETRIC

    values = page.asarray(maxworkers=1)
    if "S" in page.axes:
        values = np.moveaxis(values, page.axes.index("S"), -1)
        values = values[..., :3] if values.shape[-1] > 2 else values[..., 0]
    if page.photometric == PHOTOMETRIC.PALETTE:
        values = (page.colormap.T >> 8 * (page.colormap.max() > 255)).astype(np.uint8)[values]
    elif page.photometric == PHOTOMETRIC.MINISWHITE:
        values = -values if values.dtype.kind == "f" else ~values
    turned, down, across = _ORIENTATIONS.get(page.tags.valueof("Orientation"), (0, 1, 1))
    return (values.swapaxes(0, 1) if turned else values)[::down, ::across]


_READERS: dict[str, Callable[[Path], Iterator[list[Array]]]] = {
    ".npy": _npy,
    ".npz": _npz,
    ".mat": _mat,
    **dict.fromkeys([".h5", ".hdf5", ".hdf"], _hdf5),
    **dict.fromkeys(TIFF_SUFFIXES, _tiff),
}
ARRAY_SUFFIXES = frozenset(_READERS)
