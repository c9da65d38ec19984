"""Turn a clip's flow into one that keeps the action, and drops what it can of the person.

`docs/protection.md` gives each step's reason, and how its settings were chosen.
"""

import hashlib
import hmac

import cv2
import numpy as np

from motion.core.flaws import Flaw
from motion.descriptors.fields import DETAIL, shrunk, without_camera
from motion.streams.body import BLUR, MOVES, blurred, cut, peak_of

STEPS, GRID = 32, 24  # all the detail that is kept, whatever the stream's shape
SPAN = 6  # of the picture, in standard deviations of the motion's place
PACE = 0.6  # at 1, each step would hold the same amount of motion
LEVEL = 10  # the root mean square of the stored values
FAINTEST = 1.0  # in stored steps: less is the scene's flicker, however little else moves
# What each unit of strength adds. A trim is up to this share of each end; the rest are deviations.
THRESHOLD, TRIM, ZOOM, SHIFT, SHEAR = 0.15, 0.15, 0.2, 0.5, 0.08


def protect(
    stored: np.ndarray, strength: float, shape: tuple[int, ...], flaws: set[Flaw], secret: bytes
) -> np.ndarray:
    """Return int8 `shape` from stored flow [T, 2, H, W]. Add the assumptions that it breaks.

    The random draws are seeded by the `secret` and the flow. So a clip has one version at each
    strength, and whoever holds its video but not the secret cannot compute it.
    """
    # With the same draws at two strengths, the difference of the versions would give them away.
    key = secret and hmac.digest(secret, str(float(strength)).encode(), "sha256")
    rng = np.random.default_rng(list(hashlib.sha256(key + stored.tobytes()).digest()))
    flow = shrunk(stored, DETAIL)
    if _camera_moves(_speed(flow)):
        flaws.add(Flaw.MOVING_CAMERA)
    flow = without_camera(flow, 0)
    speed = _speed(flow)
    peak = peak_of(speed)
    if _several_bodies(speed > max(MOVES * peak, FAINTEST)):
        flaws.add(Flaw.SEVERAL_PEOPLE)
    flow *= (speed > max((MOVES + THRESHOLD * strength) * peak, FAINTEST))[:, None]
    mass = np.sqrt(np.hypot(flow[:, 0], flow[:, 1]), dtype=np.float64)
    if not mass.any():
        return np.zeros(shape, np.int8)

    middles, spread = _place(mass)
    spread *= np.exp(ZOOM * strength * rng.normal(size=2))
    middles += SHIFT * strength * spread * rng.normal(size=2)
    shear = np.eye(2) + SHEAR * strength * rng.normal(size=(2, 2))
    framed = shrunk(cut(flow, middles, SPAN * spread[:, None] * shear, 2 * GRID), GRID)
    timed = np.tensordot(_timing(mass.sum(axis=(1, 2)), TRIM * strength * rng.random(2)), framed, 1)
    return _stored(timed.astype(np.float32), shape)


def _place(mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where to look at each step [T, 2], and the motion's spread around that, y then x.

    The view follows a body that travels, in a straight line. Otherwise it stands still.
    """
    steps, weights = np.arange(len(mass)), mass.sum(axis=(1, 2))
    profiles = [(mass.sum(axis=2 - n), np.arange(mass.shape[1 + n]) + 0.5) for n in (0, 1)]

    def spread(around: np.ndarray) -> np.ndarray:
        squares = [np.sum(x * (at - around[:, [n]]) ** 2) for n, (x, at) in enumerate(profiles)]
        return np.sqrt(squares / weights.sum()) + 0.5

    each = np.stack([x @ at for x, at in profiles], axis=1) / (weights[:, None] + 1e-9)
    still = np.tile(np.average(each, 0, weights), (len(mass), 1))
    times = (steps - np.average(steps, 0, weights))[:, None]
    travel = times * (weights @ (times * (each - still))) / (weights @ times**2 + 1e-9)
    if np.sqrt(np.average(np.sum(travel**2, axis=1), 0, weights)) > 1.5 * spread(each).max():
        still += travel
    return still, spread(still)


def _timing(amounts: np.ndarray, trims: np.ndarray) -> np.ndarray:
    """Return how much of each source step goes into each of `STEPS`. Idle steps get none."""
    rates = amounts**PACE
    edges = (np.cumsum([0, *rates]) / rates.sum() - trims[0]) / (1 - trims.sum()) * STEPS
    starts = np.arange(STEPS)[:, None]
    return (np.minimum(edges[1:], starts + 1) - np.maximum(edges[:-1], starts)).clip(0)


def _stored(flow: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Give every clip one speed, and the stream's shape."""
    flow *= LEVEL / max(np.sqrt(np.mean(flow**2)), 1e-9)
    flow *= 127 / np.hypot(flow[:, :1], flow[:, 1:]).clip(127)
    steps = ((np.arange(shape[0]) + 0.5) * STEPS / shape[0]).astype(int)
    planes = [cv2.resize(x, shape[:1:-1]) for x in flow[steps].reshape(-1, GRID, GRID)]
    return np.rint(planes).astype(np.int8).reshape(shape)


def _camera_moves(speed: np.ndarray) -> bool:
    """Tell whether, in a quarter of the steps, most of the picture moves, from side to side."""
    mask = speed > max(MOVES * peak_of(speed), FAINTEST)
    picture = max(speed.any(axis=0).mean(), 0.5)  # padding is no part of it
    rows, columns = mask.any(axis=2), mask.any(axis=1)
    across = np.maximum(rows.mean(axis=1), columns.mean(axis=1)) > 0.9
    return bool(np.mean(across & (mask.mean(axis=(1, 2)) > picture / 2)) >= 0.25)


def _speed(flow: np.ndarray) -> np.ndarray:
    return blurred(np.hypot(flow[:, 0], flow[:, 1]), BLUR * max(flow.shape[2:]))


def _several_bodies(mask: np.ndarray) -> bool:
    """Tell whether, in a third of the steps, two large parts of the motion lie far apart."""
    apart = []
    for columns in (x for x in mask.sum(axis=1) if x.any()):
        used = np.flatnonzero(columns)
        before = np.cumsum(columns[used])[:-1] / columns.sum()
        wide = np.diff(used) > max(columns.max(), len(columns) / 5)
        apart.append(np.any(wide & (np.abs(before - 0.5) < 0.3)))
    return bool(sum(apart) > len(apart) / 3)
