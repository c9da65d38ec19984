"""The interface of an attacker."""

from collections.abc import Callable
from typing import ClassVar, Literal

import numpy as np

from motion.audit.attackers.clip import ClipMotion

# Describes a clip, or one step of it, by some arrays. It learns nothing, and sees no label.
# The arrays have the same shapes for all clips of a stream. NaN stands for what one does not show.
CueFunction = Callable[[ClipMotion], list[np.ndarray]]

# How much of a clip an attacker is shown: a single frame, or all of it. It is a row's `view`.
ClipOrFrame = Literal["frame", "clip"]


class Attacker:
    """An attacker of the panel.

    Attributes:
        name: What config and the tables' methods call it.
        title: What tables and reports show.
        cues: What it looks at. Each gets its own regression on each stream, and the attacker is
            the best sum of those. Their vectors are kept under the functions' names, so these
            must differ.
        goes_by: What it looks at, in words that end a study's sentence "The strongest clue is ...".
        looks_at: `scene` if its cues show only the scene, and `body` if only the moving body. A
            study compares the two kinds to say where a leak comes from. None is for both.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    cues: ClassVar[tuple[CueFunction, ...]]
    goes_by: ClassVar[str | None] = None
    looks_at: ClassVar[Literal["scene", "body"] | None] = None

    def __init_subclass__(cls) -> None:
        """Refuse cues that have one name, since one's vectors would replace the other's."""
        names = [cue.__name__ for cue in getattr(cls, "cues", ())]
        for name in names:
            if names.count(name) > 1:
                raise TypeError(
                    f"{cls.__name__} has two cues named {name!r}. "
                    "Define each with `def`, under a name of its own."
                )


def cue_vector(cue: CueFunction, clip: ClipMotion) -> np.ndarray:
    """Return a cue's arrays as one float32 vector."""
    return np.concatenate([array.ravel() for array in cue(clip)], dtype=np.float32)


def cue_key(attacker: str, cue: str, view: ClipOrFrame) -> str:
    """Return the name under which a file of features holds a cue's vectors."""
    return f"{attacker} {cue} {view}"
