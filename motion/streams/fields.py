"""The vector fields that describe each kind of stream, and where in a clip to look at them."""

from typing import NamedTuple

import numpy as np

from motion.kernels.histograms import block_means

MAX_STEPS = 32  # that a clip is described in
GRID = 56  # cells along the longer side, on which patches lie
DETAIL = 2 * GRID  # pixels along it, at which gradients are taken
CAMERA_SHARE = 0.4  # where less of the picture than this ever moves, the camera stands still

Plane = np.ndarray  # float32 [T, H, W]


class Field(NamedTuple):
    """A vector at each pixel. A mirror negates `x` and leaves `y`, unless it is not `sided`."""

    x: Plane
    y: Plane
    sided: bool = True


class Fields(NamedTuple):
    """All that the descriptors see of a clip.

    Attributes:
        pairs: Its fields, two by two, as the kernels take them.
        energy: Where it moves.
        focus: Patches are drawn by `energy` to this power.
        cells: The least and the greatest side of a patch's cells, on the `GRID`.
    """

    pairs: list[tuple[Field, Field]]
    energy: Plane
    focus: float
    cells: tuple[int, int]


def block_size(shape: tuple[int, ...], side: int) -> int:
    """Return the whole factor that brings the longer side of [..., H, W] nearest to `side`."""
    height, width = shape[-2:]
    return min(max(round(max(height, width) / side), 1), height, width)


def shrink(planes: np.ndarray, side: int, gain: float = 1.0) -> np.ndarray:
    """Return float32 block means of `planes` [..., H, W], about `side` long, times `gain`."""
    *leading, height, width = planes.shape
    block = block_size(planes.shape, side)
    pictures = np.ascontiguousarray(planes.reshape(-1, height, width))
    means = np.empty((len(pictures), height // block, width // block), np.float32)
    block_means(pictures, (0,) * block, gain, means)
    return means.reshape(*leading, *means.shape[1:])


def flow_fields(stored: np.ndarray, pixels: float, camera_is_still: bool = False) -> Fields:
    """Return flow, its change over time, and its motion boundaries (Dalal et al. 2006).

    Args:
        stored: The flow, int8 [T, 2, H, W].
        pixels: The size of one stored step.
        camera_is_still: If not, the camera's motion is taken out.
    """
    flow = _limit_steps(shrink(stored, DETAIL, pixels))
    if not camera_is_still:
        flow = without_camera(flow, pixels / 4)
    x = np.ascontiguousarray(flow[:, 0])
    y = np.ascontiguousarray(flow[:, 1])
    acceleration = Field(_difference(x, 0), _difference(y, 0))
    # A mirror negates x, so it is the vertical gradient of x that changes sign.
    boundaries_of_x = Field(_difference(x, 1), _difference(x, 2))
    pairs = [(Field(x, y), acceleration), (boundaries_of_x, _gradient(y))]
    return Fields(pairs, energy=np.sqrt(x * x + y * y), focus=0.5, cells=(3, 12))


def history_fields(stored: np.ndarray, tau: int) -> Fields:
    """Return the slope of motion history [T, H, W], and the outline of what moves just now."""
    history = _limit_steps(shrink(stored, DETAIL, 1 / tau))
    moving_now = _limit_steps(shrink((stored == tau).view(np.uint8), DETAIL))
    pairs = [(_gradient(history), _gradient(moving_now))]
    return Fields(pairs, energy=moving_now, focus=1.0, cells=(2, 8))


def colour_fields(stored: np.ndarray) -> Fields:
    """Return the gradients of brightness and of its change, hue, and the gradient of redness."""
    red, green, blue = _limit_steps(shrink(stored, DETAIL, 1 / 255)).swapaxes(0, 1)
    grey = (red + green + blue) / 3
    redness = red - green
    change = np.abs(_difference(grey, 0))
    hue = Field(redness, grey - blue, sided=False)
    pairs = [(_gradient(grey), _gradient(change)), (hue, _gradient(redness))]
    return Fields(pairs, energy=change, focus=0.5, cells=(2, 8))


def without_camera(flow: np.ndarray, threshold: float) -> np.ndarray:
    """Take each step's median from `flow` [T, 2, H, W], wherever it passes a `threshold`.

    Padding, logos and blank walls have no flow however the camera moves. They neither count
    towards the median, nor are given its opposite.
    """
    is_large = (flow > threshold) | (flow < -threshold)
    moves = is_large[:, :1] | is_large[:, 1:]
    stride = block_size(flow.shape, GRID // 2)
    ever_moves = moves[..., ::stride, ::stride].any(axis=(0, 1))
    if ever_moves.mean() >= CAMERA_SHARE:
        samples = flow[..., ::stride, ::stride][..., ever_moves]
        flow = flow - np.median(samples, axis=2)[..., None, None]
    return flow * moves


def _limit_steps(frames: np.ndarray) -> np.ndarray:
    """Average a long clip's frames into `MAX_STEPS` equal parts."""
    if len(frames) <= MAX_STEPS:
        return frames
    return np.stack([part.mean(axis=0) for part in np.array_split(frames, MAX_STEPS)])


def _gradient(plane: Plane) -> Field:
    return Field(_difference(plane, 2), _difference(plane, 1))


def _difference(plane: Plane, axis: int) -> Plane:
    """Return central differences along an axis, which are zero at both ends."""
    difference = np.empty_like(plane)
    source = plane.swapaxes(0, axis)
    target = difference.swapaxes(0, axis)
    np.subtract(source[2:], source[:-2], out=target[1:-1])
    target[0] = target[-1] = 0
    return difference
