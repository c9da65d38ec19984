"""Say where the moving body is in a clip, and cut it out.

The audit's attackers want its outline, protection a steady view of it, and the descriptors each
patch's place on it. Stored streams and saved models depend on the last two, to the last bit.
"""

from typing import NamedTuple

import numpy as np

MOVING_SHARE = 0.25  # of a clip's peak activity, above which a pixel moves
BLUR = 1 / 56  # of the picture's longer side


class Body(NamedTuple):
    """Where a clip moves.

    Attributes:
        mask: The moving pixels, [T, H, W].
        box: Around those, [T, 2, 2]: y then x, each from low to high, in pixels. A step with no
            motion has its neighbours'.
    """

    mask: np.ndarray
    box: np.ndarray

    @property
    def middles(self) -> np.ndarray:
        return self.box.mean(axis=2)

    @property
    def sides(self) -> np.ndarray:
        return self.box[..., 1] - self.box[..., 0]


def blur(planes: np.ndarray, sigma: float) -> np.ndarray:
    """Blur each of the float32 pictures [..., H, W]."""
    import cv2

    pictures = planes.reshape(-1, *planes.shape[-2:])
    blurred = [cv2.GaussianBlur(picture, (0, 0), sigma) for picture in pictures]
    return np.stack(blurred).reshape(planes.shape)


def smooth_activity(activity: np.ndarray) -> np.ndarray:
    """Blur how much each pixel moves, [T, H, W], so that a body is one region."""
    return blur(activity, BLUR * max(activity.shape[1:]))


def moving_mask(smooth: np.ndarray, share: float = MOVING_SHARE, floor: float = 0.0) -> np.ndarray:
    """Return where smoothed activity [T, H, W] passes a `share` of its peak, and a `floor`.

    The peak is the usual one of a step that moves. A flash in a few steps does not raise it.
    """
    peaks = smooth.max(axis=(1, 2))
    peak = float(max(np.percentile(peaks, 75), peaks.max() / 4))
    return smooth > max(share * peak, floor)


def find_body(activity: np.ndarray) -> Body:
    """Return the body's outline and box, from how much each pixel moves, [T, H, W], in any unit."""
    mask = moving_mask(smooth_activity(activity))
    steps = np.arange(len(mask))
    moving_steps = steps[mask.any(axis=(1, 2))]
    box = np.empty((len(mask), 2, 2))
    if not len(moving_steps):
        box[..., 0] = 0
        box[..., 1] = mask.shape[1:]
        return Body(mask, box)
    for axis in (0, 1):
        cumulative = _profiles(mask[moving_steps], axis).cumsum(axis=1)
        for end, quantile in enumerate((0.02, 0.98)):
            edges = (cumulative < quantile * cumulative[:, -1:]).sum(axis=1) + end
            box[:, axis, end] = np.interp(steps, moving_steps, edges)
    return Body(mask, box)


def track_body(mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Follow a body that travels, in a straight line. Otherwise stand still.

    Args:
        mass: How much each pixel moves, [T, H, W].

    Returns:
        Where to look at each step, [T, 2], and the motion's spread around that, [2]: y then x.
    """
    steps = np.arange(len(mass))
    weights = mass.sum(axis=(1, 2))
    profiles = [_profiles(mass, axis) for axis in (0, 1)]
    places = [np.arange(side) + 0.5 for side in mass.shape[1:]]

    def spread_around(track: np.ndarray) -> np.ndarray:
        squares = [
            np.sum(profiles[axis] * (places[axis] - track[:, [axis]]) ** 2) for axis in (0, 1)
        ]
        return np.sqrt(squares / weights.sum()) + 0.5

    moments = np.stack([profiles[axis] @ places[axis] for axis in (0, 1)], axis=1)
    centroids = moments / (weights[:, None] + 1e-9)
    track = np.tile(np.average(centroids, 0, weights), (len(mass), 1))
    times = (steps - np.average(steps, 0, weights))[:, None]
    travel = times * (weights @ (times * (centroids - track))) / (weights @ times**2 + 1e-9)
    distance = np.sqrt(np.average(np.sum(travel**2, axis=1), 0, weights))
    if distance > 1.5 * spread_around(centroids).max():
        track += travel
    return track, spread_around(track)


def smooth_centroids(mass: np.ndarray, axis: int) -> np.ndarray:
    """Return the middle of the motion [T, H, W] at about each step: y for `axis` 0, and x for 1."""
    times = np.arange(len(mass)) / len(mass)
    nearby = np.exp(-0.5 * ((times[:, None] - times) / 0.1) ** 2)
    profiles = nearby @ _profiles(mass, axis)
    return profiles @ np.arange(profiles.shape[1]) / profiles.sum(axis=1)


def cut_out(planes: np.ndarray, middles: np.ndarray, sides: np.ndarray, size: int) -> np.ndarray:
    """Cut a patch out of each step. What lies outside the picture is zero.

    Args:
        planes: The clip, [T, C, H, W].
        middles: Each step's patch's middle, [T, 2], y then x.
        sides: The matrix [2, 2] that maps the unit square to the patch.
        size: The side of the result, which is [T, C, size, size].
    """
    import cv2

    scale = sides / size
    shrinking = float(scale.diagonal().min())
    if shrinking > 1.5:
        planes = blur(planes, shrinking / 2)
    corners = middles - 0.5 - scale.sum(axis=1) * (size - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patches = np.empty((*planes.shape[:2], size, size), np.float32)
    for step, channel in np.ndindex(planes.shape[:2]):
        matrix = np.column_stack([scale[::-1, ::-1], corners[step, ::-1]])
        plane = planes[step, channel]
        patches[step, channel] = cv2.warpAffine(plane, matrix, (size, size), flags=flags)
    return patches


def _profiles(mass: np.ndarray, axis: int) -> np.ndarray:
    """Sum [T, H, W] to [T, H] for `axis` 0, or to [T, W] for 1."""
    return mass.sum(axis=2 - axis)
