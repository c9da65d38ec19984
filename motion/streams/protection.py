"""Turn a clip's flow into one that keeps the action, and drops what it can of the person.

`docs/reference/protection.md` gives each step's reason, and how its settings were chosen. Coarser
grids and values, added noise, warps of time and a random mirror were tried too, and did no better.
"""

import hashlib
import hmac

import cv2
import numpy as np

from motion.core.flaws import Flaw
from motion.streams.body import MOVING_SHARE, cut_out, moving_mask, smooth_activity, track_body
from motion.streams.fields import DETAIL, shrink, without_camera
from motion.streams.flow_methods.base import FULL_SCALE

# Protected flow keeps this much detail, whatever the shape of its stream.
STEPS = 32  # in time
GRID = 24  # cells along each side

SPAN = 6  # the side of the crop around the body, in standard deviations of the motion's position
PACE = 0.6  # how evenly motion is spread over the steps: 0 keeps the timing, and 1 evens it out
LEVEL = 10  # the root mean square to which every clip's values are scaled
MIN_SPEED = 1.0  # in stored units. Slower flow is the scene's flicker, however little else moves

# Each of these is multiplied by the strength.
THRESHOLD = 0.15  # is added to the share of the peak speed below which flow is dropped
TRIM = 0.15  # the largest share of the clip that is cut off each end
ZOOM = 0.2  # the standard deviation of the logarithm of the crop's random zoom
SHIFT = 0.5  # that of the crop's random shift, as a share of the motion's spread
SHEAR = 0.08  # that of each entry of the crop's random distortion


def protect(
    stored: np.ndarray, strength: float, shape: tuple[int, ...], secret: bytes
) -> tuple[np.ndarray, set[Flaw]]:
    """Return a clip's protected flow, and which of protection's assumptions the clip breaks.

    Args:
        stored: Raw flow, int8 [T, 2, H, W].
        strength: From 0 to 3.
        shape: That of the result, which is int8.
        secret: It and the flow seed the random draws. So a clip has one version at each strength,
            and whoever holds its video but not the secret cannot compute it.
    """
    rng = _seeded_generator(stored, strength, secret)
    flaws = set()
    flow = shrink(stored, DETAIL)
    if _camera_moves(_smooth_speed(flow)):
        flaws.add(Flaw.MOVING_CAMERA)
    flow = without_camera(flow, 0)
    speed = _smooth_speed(flow)
    if _has_several_bodies(moving_mask(speed, floor=MIN_SPEED)):
        flaws.add(Flaw.SEVERAL_PEOPLE)

    flow *= moving_mask(speed, MOVING_SHARE + THRESHOLD * strength, MIN_SPEED)[:, None]
    mass = np.sqrt(np.hypot(flow[:, 0], flow[:, 1]), dtype=np.float64)
    if not mass.any():
        return np.zeros(shape, np.int8), flaws

    middles, spread = track_body(mass)
    spread *= np.exp(ZOOM * strength * rng.normal(size=2))
    middles += SHIFT * strength * spread * rng.normal(size=2)
    shear = np.eye(2) + SHEAR * strength * rng.normal(size=(2, 2))
    crop_axes = SPAN * spread[:, None] * shear
    cropped = cut_out(flow, middles, crop_axes, 2 * GRID)
    framed = shrink(cropped, GRID)

    trims = TRIM * strength * rng.random(2)
    retimed = np.tensordot(_time_weights(mass.sum(axis=(1, 2)), trims), framed, 1)
    return _normalise(retimed.astype(np.float32), shape), flaws


def _seeded_generator(stored: np.ndarray, strength: float, secret: bytes) -> np.random.Generator:
    key = b""
    if secret:  # with the same draws at two strengths, the versions' difference would give them
        key = hmac.digest(secret, str(float(strength)).encode(), "sha256")
    return np.random.default_rng(list(hashlib.sha256(key + stored.tobytes()).digest()))


def _time_weights(amounts: np.ndarray, trims: np.ndarray) -> np.ndarray:
    """Return how much of each source step goes into each of `STEPS`. Idle steps get none.

    Args:
        amounts: The motion in each source step.
        trims: The shares to cut off the start and the end.
    """
    rates = amounts**PACE
    progress = np.cumsum([0, *rates]) / rates.sum()  # from 0 to 1, at the source steps' edges
    trimmed_progress = (progress - trims[0]) / (1 - trims.sum())
    edges = trimmed_progress * STEPS  # the same edges, on the result's time axis
    starts = np.arange(STEPS)[:, None]
    overlaps = np.minimum(edges[1:], starts + 1) - np.maximum(edges[:-1], starts)
    return overlaps.clip(0)


def _normalise(flow: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Give every clip one speed, and the stream's shape."""
    n_steps, _, height, width = shape
    flow *= LEVEL / max(np.sqrt(np.mean(flow**2)), 1e-9)
    # Shorten the vectors that int8 cannot hold, and keep their directions.
    lengths = np.hypot(flow[:, :1], flow[:, 1:])
    flow *= FULL_SCALE / lengths.clip(min=FULL_SCALE)
    steps = ((np.arange(n_steps) + 0.5) * STEPS / n_steps).astype(int)
    planes = [cv2.resize(plane, (width, height)) for plane in flow[steps].reshape(-1, GRID, GRID)]
    return np.rint(planes).astype(np.int8).reshape(shape)


def _smooth_speed(flow: np.ndarray) -> np.ndarray:
    return smooth_activity(np.hypot(flow[:, 0], flow[:, 1]))


def _camera_moves(speed: np.ndarray) -> bool:
    """Tell whether, in a quarter of the steps, most of the picture moves, from side to side."""
    mask = moving_mask(speed, floor=MIN_SPEED)
    picture_share = max(speed.any(axis=0).mean(), 0.5)  # padding is no part of it
    moving_rows = mask.any(axis=2).mean(axis=1)
    moving_columns = mask.any(axis=1).mean(axis=1)
    spans_picture = np.maximum(moving_rows, moving_columns) > 0.9
    fills_picture = mask.mean(axis=(1, 2)) > picture_share / 2
    return bool(np.mean(spans_picture & fills_picture) >= 0.25)


def _has_several_bodies(mask: np.ndarray) -> bool:
    """Tell whether, in a third of the steps, two large parts of the motion lie far apart."""
    is_split = []
    for column_counts in mask.sum(axis=1):
        if not column_counts.any():
            continue
        used = np.flatnonzero(column_counts)
        share_to_the_left = np.cumsum(column_counts[used])[:-1] / column_counts.sum()
        is_wide_gap = np.diff(used) > max(column_counts.max(), len(column_counts) / 5)
        is_split.append(np.any(is_wide_gap & (np.abs(share_to_the_left - 0.5) < 0.3)))
    return bool(sum(is_split) > len(is_split) / 3)
