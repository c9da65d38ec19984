"""The audit's attackers, a file for each. An attacker is what it looks at: its cues.

To add one, put a file here. The panel does all the learning, so a cue only describes a clip:

    def peak_speed(clip: ClipMotion) -> list[np.ndarray]:
        return [clip.planes.max(axis=(0, 2, 3))]

    class Speed(Attacker):
        name = "speed"
        title = "Peak speed"
        cues = (peak_speed,)
        goes_by = "the peak speed"

`speed_flow` is then a method of any table, and `audit.attackers` in config can name `speed` for the
panel. `base.py` has the interface, and `clip.py` what a cue is given. The planner imports these
files, so a library that is slow to load is imported in the function that uses it.

An attacker that needs weights or a GPU is a learner instead: one file in `workflow/learners/`, with
the method `cues`. `descriptors`, `probe` and `dinov2` join the panel in that way.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from motion.audit.attackers.base import Attacker, ClipOrFrame, cue_key, cue_vector
from motion.audit.attackers.clip import ClipMotion
from motion.core.plugins import find_subclasses, index_by_name


@cache
def find_attackers() -> dict[str, type[Attacker]]:
    """Return the attackers in this package, by name."""
    return index_by_name(find_subclasses("motion.audit.attackers", Attacker))


def describe_clip(
    clip: ClipMotion, view: ClipOrFrame, steps: Sequence[int]
) -> dict[str, np.ndarray]:
    """Compute every attacker's cues of a clip.

    Args:
        clip: The whole clip.
        view: How much of it an attacker is shown.
        steps: Those that an attacker of single frames may be shown.

    Returns:
        Under each `cue_key`, [1, D] for the whole clip, or [len(steps), D] for its frames.
    """
    shown = [clip] if view == "clip" else [clip.at_step(step) for step in steps]
    features = {}
    for attacker in find_attackers().values():
        for cue in attacker.cues:
            vectors = [cue_vector(cue, motion) for motion in shown]
            features[cue_key(attacker.name, cue.__name__, view)] = np.stack(vectors)
    return features
