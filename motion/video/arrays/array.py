"""An array in a file, known by its header and not yet read."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from motion.core.errors import ClipError, a_few

MAX_LOADED_BYTES = 2 * 2**30  # of an array that can only be read whole


class Array(NamedTuple):
    """An array's header, and the functions that read it.

    Attributes:
        load: Reads all of it. Use `whole`, which checks its size first.
        read_slice: Reads `(axis, start, stop)`, if the format can, along one of `sliceable_axes`.
        matlab: Whether MATLAB wrote it, whose habit is to have time last.
    """

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype
    load: Callable[[], np.ndarray]
    read_slice: Callable[[int, int, int], np.ndarray] | None = None
    sliceable_axes: tuple[int, ...] = ()
    matlab: bool = False

    @property
    def n_bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def whole(self) -> np.ndarray:
        """Read all of it. Raise `ClipError` if that would take too much memory."""
        check_byte_limit(self.n_bytes, MAX_LOADED_BYTES)
        return self.load()

    def __str__(self) -> str:
        if self.dtype.hasobject:
            return f"{self.name} (objects, which are never unpickled)"
        return f"{self.name} ({' x '.join(map(str, self.shape)) or 'one value'})"


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Candidate = TypeVar("Candidate", bound=_Named)


def choose_clip(
    candidates: list[Candidate], arrays: list[Array], key: str | None, wanted: str
) -> Candidate:
    """Return the one candidate that is the clip.

    Args:
        candidates: What could be the clip.
        arrays: All of the file's arrays.
        key: The recipe's, which names one.
        wanted: What a candidate is, for the message.

    Raises:
        ClipError: There is none, or there are several.
    """
    if key and len(arrays) > 1:
        exact = [candidate for candidate in candidates if candidate.name == key.strip("/")]
        nested = [candidate for candidate in candidates if candidate.name.endswith(f"/{key}")]
        candidates = exact or nested
        wanted += f" under the key {key!r}"
    if not candidates:
        raise ClipError(f"it holds no {wanted}, only: {a_few(arrays, 8) or 'nothing'}")
    if len(candidates) > 1:
        raise ClipError(
            f"several of its arrays could be the clip: {a_few(candidates, 8)}. "
            "Name one in the recipe's `key`"
        )
    return candidates[0]


def check_byte_limit(n_bytes: int, limit: int) -> None:
    """Raise `ClipError` if so many bytes are past a limit of whole gigabytes."""
    if n_bytes > limit:
        raise ClipError(f"its {n_bytes / 2**30:,.1f} GB are past the limit of {limit >> 30} GB")


def copy_slice(source: Any, axis: int, start: int, stop: int) -> np.ndarray:
    """Read a range along one axis of anything that is indexed as NumPy's arrays are."""
    earlier_axes = (slice(None),) * axis
    return np.array(source[(*earlier_axes, slice(start, stop))])
