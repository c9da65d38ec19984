"""Take an array for a stack of frames."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motion.core.flaws import Flaw
from motion.video.arrays.array import Array, check_byte_limit, choose_clip
from motion.video.arrays.camera_events import find_event_lists
from motion.video.arrays.frames import as_frame, frame_size
from motion.video.picture import SENSOR_SIZES, check_frame_limit, check_pixel_limit

MAX_CLIP_BYTES = 16 * 2**30
BLOCK_BYTES = 32 * 2**20
_COMMON_ASPECTS = (1, 5 / 4, 4 / 3, 3 / 2, 16 / 9)


class Stack(NamedTuple):
    """An array with one axis for time, and a frame in the others."""

    array: Array
    time_axis: int
    flaws: frozenset[Flaw] = frozenset()

    @property
    def name(self) -> str:
        return self.array.name

    @property
    def length(self) -> int:
        return self.array.shape[self.time_axis]

    @property
    def size(self) -> tuple[int, ...] | None:
        """The height and width of a frame, if that is what the other axes hold."""
        shape = self.array.shape
        return frame_size(shape[: self.time_axis] + shape[self.time_axis + 1 :])

    def frames(self, start: int, stop: int) -> Iterator[np.ndarray]:
        """Yield frames [H, W] or [H, W, 3], in bounded memory where the format allows."""
        frame_bytes = self.array.n_bytes // max(self.length, 1)
        check_pixel_limit(math.prod(self.size or ()))
        check_frame_limit(stop - start)
        check_byte_limit(frame_bytes * (stop - start), MAX_CLIP_BYTES)
        read_slice = self.array.read_slice
        if not read_slice or self.time_axis not in self.array.sliceable_axes:
            yield from map(as_frame, np.moveaxis(self.array.whole(), self.time_axis, 0)[start:stop])
            return
        block_length = max(BLOCK_BYTES // max(frame_bytes, 1), 1)
        for first in range(start, stop, block_length):
            block = read_slice(self.time_axis, first, min(first + block_length, stop))
            yield from map(as_frame, np.moveaxis(block, self.time_axis, 0))

    def __str__(self) -> str:
        return str(self.array)


def find_stacks(arrays: list[Array], time_axis: str | None = None) -> list[Stack]:
    """Return the arrays that could be frames.

    Args:
        arrays: Those of one file.
        time_axis: `first` or `last`. By default MATLAB's have time last, and others first.
    """
    stacks = []
    for array in arrays:
        if len(array.shape) <= 2 or array.dtype.kind not in "biuf":
            continue
        # A batch of one clip has an axis before time.
        axes = [axis for axis, side in enumerate(array.shape) if side != 1]
        if len(axes) <= 2:
            axes = [0, len(array.shape) - 1]
        time_is_last = time_axis == "last" if time_axis else array.matlab
        stack = Stack(array, axes[-1] if time_is_last else axes[0])
        if stack.size:
            stacks.append(stack)
    return stacks


def choose_stack(arrays: list[Array], key: str | None, time_axis: str | None) -> Stack:
    """Return the clip among a file's arrays, by the recipe's `key` and `time_axis`.

    Raises:
        ClipError: None could be the clip, or several could.
    """
    candidates = find_stacks(arrays, time_axis)
    wanted = "frames"
    if not candidates and find_event_lists(arrays):
        wanted += " (for events, give `--sensor events`)"
    elif not candidates and (find_stacks(arrays, "first") or find_stacks(arrays, "last")):
        wanted += " (unless the recipe's `time_axis` is the other one)"
    stack = choose_clip(candidates, arrays, key, wanted)

    other_end = 0 if stack.time_axis else len(stack.array.shape) - 1
    other_size = Stack(stack.array, other_end).size
    if not time_axis and not _is_common_size(stack.size) and _is_common_size(other_size):
        return stack._replace(flaws=frozenset({Flaw.TIME_AXIS}))
    return stack


def _is_common_size(size: tuple[int, ...] | None) -> bool:
    return size is not None and (size in SENSOR_SIZES or max(size) / min(size) in _COMMON_ASPECTS)
