"""The attacker that goes by the moving body's outline, place, size and pace."""

import numpy as np

from motion.audit.attackers.base import Attacker
from motion.audit.attackers.clip import ClipMotion


def outline(clip: ClipMotion) -> list[np.ndarray]:
    """Return how much of each row and each column the body fills."""
    rows = clip.body.mask.mean(axis=2)
    columns = clip.body.mask.mean(axis=1)
    profiles = [rows.mean(axis=0), rows.max(axis=0), columns.mean(axis=0)]
    return [np.sqrt(profile) for profile in profiles]


def place(clip: ClipMotion) -> list[np.ndarray]:
    """Return where the four edges of the body's box lie."""
    return clip.summarise(clip.body.box.reshape(-1, 4))


def size(clip: ClipMotion) -> list[np.ndarray]:
    """Return the body's height, its width, and the root of its area."""
    return clip.summarise(np.column_stack([clip.body.sides, clip.body_area**0.5]))


def pace(clip: ClipMotion) -> list[np.ndarray]:
    """Return how fast the body's parts move, and how fast the whole of it travels."""
    from motion.streams.fields import DETAIL

    # The planes are square roots, so their fourth powers add up to the speed's square.
    speeds = np.sqrt(np.sum(np.square(np.square(clip.planes)), axis=1)) * clip.body.mask
    mean_speed = speeds.sum(axis=(1, 2)) / (clip.body_area + 1)
    peak_speed = speeds.max(axis=(1, 2))
    middles = clip.body.middles
    travel = np.linalg.norm(np.diff(middles, axis=0, prepend=middles[:1]), axis=1) / DETAIL
    return clip.summarise(np.sqrt(np.column_stack([mean_speed, peak_speed, travel])))


class BodyShape(Attacker):
    """Goes by where the moving shape is, how large it is, and how fast."""

    name = "body"
    title = "Place, size and pace"
    cues = (outline, place, size, pace)
    # Not "the body": a moving shape's place and size depend on the camera too.
    goes_by = "where the moving shape is, how large and how fast"
    looks_at = "body"
