"""What an attack saves. All leakage statistics are computed from this."""

from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np

from motion.core.scores import load_arrays, save_arrays

Threat = Literal[
    "naming",  # predict a column
    "beyond_action",  # predict it with the action's help, and test the gain over the action alone
    "other_actions",  # predict it in actions that were not trained on
    "linking",  # tell whether two clips show one person
]

# A result has guesses under each attacker's own name, under the baselines', and under these.
COMBINED = "combined"  # the best sum of all attackers
STRONGEST = "strongest"  # whichever did best on each fold's training clips, `COMBINED` included


def from_stream(attacker: str, stream: str) -> str:
    """Return an attacker's name in a result where it has only one of several streams.

    With no `stream`, it has them all, and keeps its own name.
    """
    return f"{attacker} from {stream}" if stream else attacker


class AuditResult(NamedTuple):
    """Each attacker's guesses in the N test cases of one attack.

    What a case, a value and a guess are depends on the attack:

    - Naming a class: a case is a clip, and its value and a guess are indices into `classes`.
    - Naming a number: a case is a clip, and its value and a guess are numbers.
    - Linking: a case is a pair of clips. Its value is True for one person, and a guess is a score.
    - Reconstruction: a case is a clip. Its value is the squared error of the mean picture, and a
      guess is that of the rebuilt one.

    Attributes:
        ids: The clips that were tested.
        classes: The column's values, or none unless classes were named.
        groups: The names of the groups that intervals are over, such as people.
        p_values: That of each attacker's permutation test.
        chosen: The strongest attacker of each fold.
        values: The truth, [N].
        group_indices: The indices into `groups` of each case's clips, [N, 1 or 2].
        folds: The fold that tested each case, [N].
        guesses: Each attacker's, [N].
    """

    ids: list[str]
    classes: list[str]
    groups: list[str]
    p_values: dict[str, float]
    chosen: list[str]
    values: np.ndarray
    group_indices: np.ndarray
    folds: np.ndarray
    guesses: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        """Write the result as one file of arrays."""
        header = {
            "ids": self.ids,
            "classes": self.classes,
            "groups": self.groups,
            "p_values": self.p_values,
            "chosen": self.chosen,
            "names": list(self.guesses),
        }
        save_arrays(
            path, header, [self.values, self.group_indices, self.folds, *self.guesses.values()]
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        header, arrays = load_arrays(path)
        values, group_indices, folds, *guesses = arrays
        attackers = header.pop("names")
        by_attacker = dict(zip(attackers, guesses, strict=True))
        return cls(
            **header, values=values, group_indices=group_indices, folds=folds, guesses=by_attacker
        )

    def with_stream(self, stream: str, result: "AuditResult") -> Self:
        """Add the `result` of the same attack, on the same cases, from one of the streams alone."""
        p_values = {from_stream(name, stream): p for name, p in result.p_values.items()}
        guesses = {from_stream(name, stream): guessed for name, guessed in result.guesses.items()}
        return self._replace(p_values=self.p_values | p_values, guesses=self.guesses | guesses)

    def select(self, kept: np.ndarray) -> Self:
        """Return the result on the clips that the mask `kept` [N] marks.

        A class that loses all its clips is no longer one to guess, and a guess of it becomes -1.
        """
        classes = self.classes
        values = self.values[kept]
        guesses = {attacker: guessed[kept] for attacker, guessed in self.guesses.items()}
        if classes:
            is_lost = np.isin(np.arange(len(classes)), np.setdiff1d(self.values, values))
            new_index = np.where(is_lost, -1, np.cumsum(~is_lost) - 1)
            classes = [name for name, lost in zip(classes, is_lost, strict=True) if not lost]
            values = new_index[values]
            guesses = {attacker: new_index[guessed] for attacker, guessed in guesses.items()}
        _, folds = np.unique(self.folds[kept], return_inverse=True)
        return self._replace(
            ids=[clip_id for clip_id, keep in zip(self.ids, kept, strict=True) if keep],
            classes=classes,
            values=values,
            group_indices=self.group_indices[kept],
            folds=folds,
            guesses=guesses,
        )
