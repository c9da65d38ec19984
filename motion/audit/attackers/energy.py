"""The attacker that goes by the motion energy image."""

import numpy as np

from motion.audit.attackers.base import Attacker
from motion.audit.attackers.clip import ClipMotion, average_pool


def energy(clip: ClipMotion) -> list[np.ndarray]:
    """Return the mean and the peak picture of the motion, where it lies in the frame."""
    mean = clip.planes.mean(axis=0)
    peak = clip.planes.sum(axis=1).max(axis=0)
    return [
        average_pool(mean.sum(axis=0), max_side=48),
        average_pool(mean, max_side=16),
        average_pool(peak, max_side=28),
    ]


class MotionEnergy(Attacker):
    """Goes by the mean picture of the motion, and its place in the frame."""

    name = "energy"
    title = "Motion energy"
    cues = (energy,)
    goes_by = "the mean picture of the motion, and its place in the frame"
