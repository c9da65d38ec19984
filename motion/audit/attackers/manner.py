"""The attacker that goes by how the body moves, whatever its place and size."""

import numpy as np

from motion.audit.attackers.base import Attacker
from motion.audit.attackers.clip import ClipMotion, average_pool

N_PHASES = 6  # equal parts of the clip
N_FREQUENCIES = 6


def manner(clip: ClipMotion) -> list[np.ndarray]:
    """Return the mean, the peak, the phases and the rhythm of the motion around the body."""
    cropped = clip.crop_to_body(clip.planes, side=24)
    parts = np.array_split(cropped, min(len(cropped), N_PHASES))
    phases = np.stack([part.mean(axis=0) for part in parts])
    spectrum = np.abs(np.fft.rfft(average_pool(cropped, max_side=4), axis=0))
    return [
        cropped.mean(axis=0),
        cropped.sum(axis=1).max(axis=0),
        average_pool(phases, max_side=8),
        spectrum[1 : 1 + N_FREQUENCIES],
    ]


class Manner(Attacker):
    """Goes by the manner of moving."""

    name = "manner"
    title = "Manner"
    cues = (manner,)
    goes_by = "the manner of moving"
    looks_at = "body"
