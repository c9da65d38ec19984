"""What an audit's job saves, and the leakage figures are computed from."""

from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np

from motion.core.scores import load_arrays, save_arrays

# `naming` predicts a column. The next two do so with the action's help, and from unseen actions.
Threat = Literal["naming", "beyond_action", "other_actions", "linking"]
# Besides each attacker's own name, these stand for guesses.
STRONGEST, COMBINED, ACTION_ONLY, CHANCE = "strongest", "combined", "action_only", "chance"
MAJORITY = "majority"


class Audit(NamedTuple):
    """Each attacker's `guesses` [N] at the true `values` [N] of some trials, and its p-value.

    - Of classes, a trial is a clip, and both are places in `classes`. A number is itself.
    - In linking, a trial is a pair of clips. Its value is 1 for one person, and a guess is a score.
    - In reconstruction, a guess is a clip's squared error, and its value the mean picture's.

    `members` [N, 1 or 2] are a trial's places in `groups`, and `folds` [N] say where it was tested.
    """

    ids: list[str]
    classes: list[str]
    groups: list[str]
    p_values: dict[str, float]
    chosen: list[str]  # the strongest attacker of each fold
    values: np.ndarray
    members: np.ndarray
    folds: np.ndarray
    guesses: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        header = dict(zip(self._fields[:5], self, strict=False)) | {"names": list(self.guesses)}
        save_arrays(path, header, [self.values, self.members, self.folds, *self.guesses.values()])

    @classmethod
    def load(cls, path: Path) -> Self:
        header, (values, members, folds, *guesses) = load_arrays(path)
        named = dict(zip(header.pop("names"), guesses, strict=True))
        return cls(**header, values=values, members=members, folds=folds, guesses=named)
