"""Read an array as frames."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motion.core.flaws import Flaw
from motion.video.arrays import MOST_CLIP_BYTES, Array, check_bytes, choose
from motion.video.event_files import recordings
from motion.video.framing import Framing
from motion.video.picture import SENSOR_SIZES, check_limits

LEAST_SIDE, LEAST_PIXELS = 4, 64  # less is coordinates, colours or a pose
BLOCK_BYTES = 32 * 2**20


class Stack(NamedTuple):
    array: Array
    time_axis: int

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
        array, axis, each = self.array, self.time_axis, self.array.bytes // max(self.length, 1)
        check_limits(math.prod(self.size or ()), stop - start)
        check_bytes(each * (stop - start), MOST_CLIP_BYTES)
        if array.part and axis in array.part_axes:
            step = max(BLOCK_BYTES // max(each, 1), 1)
            parts = (array.part(axis, n, min(n + step, stop)) for n in range(start, stop, step))
            frames = (frame for part in parts for frame in np.moveaxis(part, axis, 0))
        else:
            frames = (frame for frame in np.moveaxis(array.whole(), axis, 0)[start:stop])
        return map(as_frame, frames)

    def __str__(self) -> str:
        return str(self.array)


def frame_size(shape: tuple[int, ...]) -> tuple[int, ...] | None:
    """Return the height and width of a grey or colour frame of this shape, if it can be one."""
    shape = tuple(side for side in shape if side != 1)
    if len(shape) == 3 and (shape[2] in (3, 4) or shape[0] in (3, 4)):
        shape = shape[:2] if shape[2] in (3, 4) else shape[1:]
    fits = len(shape) == 2 and min(shape) >= LEAST_SIDE and math.prod(shape) >= LEAST_PIXELS
    return shape if fits else None


def as_frame(values: np.ndarray) -> np.ndarray:
    frame = values.squeeze()
    if frame.ndim == 3:
        frame = (frame if frame.shape[2] in (3, 4) else np.moveaxis(frame, 0, 2))[..., :3]
    if frame.dtype == bool:
        return frame * np.uint8(255)
    return np.ascontiguousarray(frame, frame.dtype.newbyteorder("="))


def stacks(arrays: list[Array], time_axis: str | None = None) -> list[Stack]:
    """Return the arrays that could be frames. MATLAB's have time last, and others first."""
    found = []
    for array in arrays:
        last = time_axis == "last" if time_axis else array.matlab
        if len(array.shape) > 2 and array.dtype.kind in "biuf":
            # A batch of one clip has an axis before time.
            axes = [axis for axis, side in enumerate(array.shape) if side != 1]
            axes = axes if len(axes) > 2 and len(array.shape) > 3 else [0, len(array.shape) - 1]
            found.append(Stack(array, axes[-1 if last else 0]))
    return [stack for stack in found if stack.size]


def _is_usual(size: tuple[int, ...] | None) -> bool:
    shapes = (1, 5 / 4, 4 / 3, 3 / 2, 16 / 9)
    return size is not None and (size in SENSOR_SIZES or max(size) / min(size) in shapes)


def chosen_stack(arrays: list[Array], framing: Framing, flaws: set[Flaw]) -> Stack:
    fitting, wanted = stacks(arrays, framing.time_axis), "frames"
    if not fitting and recordings(arrays):
        wanted += " (for events, give `--sensor events`)"
    elif not fitting and (stacks(arrays, "first") or stacks(arrays, "last")):
        wanted += " (unless the recipe's `time_axis` is the other one)"
    stack: Stack = choose(fitting, arrays, framing.key, wanted)
    other = Stack(stack.array, 0 if stack.time_axis else len(stack.array.shape) - 1)
    if not (framing.time_axis or _is_usual(stack.size)) and _is_usual(other.size):
        flaws.add(Flaw.TIME_AXIS)
    return stack
