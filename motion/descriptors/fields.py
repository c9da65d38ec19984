"""The vector fields that describe each kind of stream, and where in a clip to look at them."""

from typing import NamedTuple

import numpy as np

from motion.descriptors.kernels import block_means

STEPS = 32  # the most that a clip is described in
GRID = 56  # cells along the longer side, on which patches lie
DETAIL = 2 * GRID  # and pixels, at which gradients are taken
# Where less of the picture than this ever moves, the camera stands still.
CAMERA_SHARE = 0.4

Plane = np.ndarray  # float32 [T, H, W]


class Field(NamedTuple):
    """A mirror negates `x` and leaves `y`, unless the field is not `sided`."""

    x: Plane
    y: Plane
    sided: bool = True


class Fields(NamedTuple):
    """Patches are drawn by `energy` to the power `focus`. Their cells' sides range over `cells`."""

    pairs: list[tuple[Field, Field]]
    energy: Plane
    focus: float
    cells: tuple[int, int]  # of the `GRID`


def block_of(shape: tuple[int, ...], side: int) -> int:
    """Return the whole factor that brings pictures' longer side nearest to `side`."""
    return min(max(round(max(shape[-2:]) / side), 1), *shape[-2:])


def shrunk(planes: np.ndarray, side: int, gain: float = 1.0) -> np.ndarray:
    """Return float32 block means of `planes` [..., H, W], times `gain`."""
    *outer, height, width = planes.shape
    block, flat = (
        block_of(planes.shape, side),
        np.ascontiguousarray(planes.reshape(-1, height, width)),
    )
    out = np.empty((len(flat), height // block, width // block), np.float32)
    block_means(flat, (0,) * block, gain, out)
    return out.reshape(*outer, *out.shape[1:])


def of_flow(stored: np.ndarray, pixels: float, still: bool = False) -> Fields:
    """Flow, its change over time, and its motion boundaries (Dalal et al. 2006).

    `stored` is [T, 2, H, W], in steps of so many `pixels`. `still` flow has no camera in it.
    """
    flow = _in_steps(shrunk(stored, DETAIL, pixels))
    flow = flow if still else without_camera(flow, pixels / 4)
    x, y = (np.ascontiguousarray(flow[:, axis]) for axis in (0, 1))
    # A mirror negates x, so it is the vertical gradient of x that changes sign.
    boundaries = Field(_change(x, 1), _change(x, 2)), _gradient(y)
    pairs = [(Field(x, y), Field(_change(x, 0), _change(y, 0))), boundaries]
    return Fields(pairs, np.sqrt(x * x + y * y), 0.5, (3, 12))


def without_camera(flow: np.ndarray, faintest: float) -> np.ndarray:
    """Take each step's median from `flow` [T, 2, H, W], wherever it passes `faintest`.

    Padding, logos and blank walls have no flow however the camera moves. They neither count
    towards the median, nor are given its opposite.
    """
    moves = np.abs(flow).max(axis=1, keepdims=True) > faintest
    some = slice(None, None, block_of(flow.shape, GRID // 2))
    picture = moves[..., some, some].any(axis=(0, 1))
    if picture.mean() >= CAMERA_SHARE:
        flow = flow - np.median(flow[..., some, some][..., picture], axis=2)[..., None, None]
    return flow * moves


def of_history(stored: np.ndarray, tau: int) -> Fields:
    """The slope of the motion history [T, H, W], and the outline of what moves just now."""
    history, now = (
        _in_steps(shrunk(planes, DETAIL, gain))
        for planes, gain in ((stored, 1 / tau), ((stored == tau).view(np.uint8), 1.0))
    )
    return Fields([(_gradient(history), _gradient(now))], now, 1.0, (2, 8))


def of_colour(stored: np.ndarray) -> Fields:
    """The gradients of brightness and of its change, then hue, and the gradient of redness."""
    red, green, blue = _in_steps(shrunk(stored, DETAIL, 1 / 255)).swapaxes(0, 1)
    grey, redness = (red + green + blue) / 3, red - green
    change = np.abs(_change(grey, 0))
    hue = Field(redness, grey - blue, sided=False)
    pairs = [(_gradient(grey), _gradient(change)), (hue, _gradient(redness))]
    return Fields(pairs, change, 0.5, (2, 8))


def _in_steps(frames: np.ndarray) -> np.ndarray:
    """Average a long clip's frames into `STEPS` equal parts."""
    if len(frames) <= STEPS:
        return frames
    return np.stack([part.mean(axis=0) for part in np.array_split(frames, STEPS)])


def _gradient(plane: Plane) -> Field:
    return Field(_change(plane, 2), _change(plane, 1))


def _change(plane: Plane, axis: int) -> Plane:
    """Return central differences, which are zero at both ends."""
    change = np.empty_like(plane)
    source, target = plane.swapaxes(0, axis), change.swapaxes(0, axis)
    np.subtract(source[2:], source[:-2], out=target[1:-1])
    target[0] = target[-1] = 0
    return change
