"""The attacker that goes by the scene.

The faint flow of a still scene follows its texture, and so the camera's exact place.
"""

import numpy as np

from motion.audit.attackers.base import Attacker
from motion.audit.attackers.clip import ClipMotion, average_pool

# Of the picture's width. A still torso and legs lie beside or below a moving hand.
CLEARANCE = 0.15
MIN_CLEAR_SHARE = 0.1  # a cell that is clear for less of the clip is unknown


def background(clip: ClipMotion) -> list[np.ndarray]:
    """Return mean pictures of the motion in the columns that are clear of the moving body."""
    n_steps, _, height, width = clip.planes.shape
    clear_columns = _find_clear_columns(clip)
    is_clear = np.broadcast_to(clear_columns[:, None], (n_steps, height, width)).astype(np.float32)
    clear_motion = (clip.planes * is_clear[:, None]).mean(axis=0)
    clear_share = is_clear.mean(axis=0)

    def mean_while_clear(planes: np.ndarray, max_side: int) -> np.ndarray:
        shares = average_pool(clear_share, max_side)
        return average_pool(planes, max_side) / np.where(shares > MIN_CLEAR_SHARE, shares, np.nan)

    return [
        mean_while_clear(clear_motion.sum(axis=0), max_side=56),
        mean_while_clear(clear_motion, max_side=20),
    ]


def _find_clear_columns(clip: ClipMotion) -> np.ndarray:
    """Return a mask [T, W] of the columns that lie well to either side of the body."""
    width = clip.planes.shape[-1]
    left = clip.body.box[:, 1, 0] - CLEARANCE * width
    right = clip.body.box[:, 1, 1] + CLEARANCE * width
    columns = np.arange(width)
    is_clear = (columns < left[:, None]) | (columns > right[:, None])
    is_clear[clip.body_area == 0] = True
    return is_clear


class Background(Attacker):
    """Goes by the faint motion of the scene."""

    name = "background"
    title = "Background"
    cues = (background,)
    goes_by = "the faint motion of the background"
    looks_at = "scene"
