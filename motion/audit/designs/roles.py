"""Each clip's part in an attack, and the same as arrays."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from motion.core.clips import value_order
from motion.core.errors import InputError
from motion.core.files import read_json

NOT_TESTED = -1  # the `test_fold` of a clip that is only trained on


class ClipRole(NamedTuple):
    """A clip's part in an attack. The planner lists these for the attack's job.

    Attributes:
        id: The clip's.
        action: Its label, which the attacker knows.
        value: What the attacker predicts.
        group: Intervals are over these.
        block: A permutation moves these whole.
        stratum: A permutation moves a block only among those of one stratum.
        holdout_group: While settings are chosen, training clips that share this are held out
            together. If all share it, nothing is chosen, and all cues count alike.
        train_folds: The folds that train on the clip.
        test_fold: The fold that tests it.
    """

    id: str
    action: str = ""
    value: str = ""
    group: str = ""
    block: str = ""
    stratum: str = ""
    holdout_group: str = ""
    train_folds: tuple[int, ...] = ()
    test_fold: int = NOT_TESTED

    @property
    def is_tested(self) -> bool:
        """Whether any fold tests the clip."""
        return self.test_fold != NOT_TESTED

    def in_fold(self, fold: int, n_folds: int) -> Self:
        """Return the role as tested in one fold, permuted within it, and trained on in the rest."""
        return self._replace(
            stratum=str(fold), train_folds=other_folds(fold, n_folds), test_fold=fold
        )


class Fold(NamedTuple):
    """The indices of a fold's training and test clips, in a `RoleTable`."""

    train: np.ndarray
    test: np.ndarray


class TestedClips(NamedTuple):
    """The test clips of all folds, end to end.

    `indices` [N] are their places in a `RoleTable`. The rest are the fields of an `AuditResult`.
    """

    indices: np.ndarray
    ids: list[str]
    groups: list[str]
    group_indices: np.ndarray
    folds: np.ndarray


@dataclass(frozen=True)
class RoleTable:
    """The roles of an attack's N clips. Every array of the attack has its clips in this order."""

    roles: Sequence[ClipRole]

    @classmethod
    def read(cls, path: Path, sources: Iterable[Container[str]]) -> Self:
        """Read a listing of roles, and keep the clips whose ids are in all of the `sources`."""
        roles = [ClipRole._make(row) for row in read_json(path)]
        for ids in sources:
            roles = [role for role in roles if role.id in ids]
        return cls(roles)

    @property
    def ids(self) -> list[str]:
        """Each clip's id."""
        return [role.id for role in self.roles]

    @property
    def values(self) -> list[str]:
        """Each clip's true value."""
        return [role.value for role in self.roles]

    def codes(self, field: str) -> np.ndarray:
        """Return a field of `ClipRole` as integers [N], which are equal where the field is."""
        _, codes = encode([getattr(role, field) for role in self.roles])
        return codes

    def folds(self) -> list[Fold]:
        """Return the folds that test any clip.

        Raises:
            InputError: There is none, or one has fewer than two training clips.
        """
        folds = []
        for number in tested_folds(self.roles):
            train = np.flatnonzero([number in role.train_folds for role in self.roles])
            test = np.flatnonzero([number == role.test_fold for role in self.roles])
            folds.append(Fold(train, test))
        if not folds or any(len(fold.train) < 2 for fold in folds):
            raise InputError("extraction skipped too many of the clips that this attack needs")
        return folds

    def tested_clips(self) -> TestedClips:
        """Return the test clips of all folds, in the order of `folds`."""
        tests = [fold.test for fold in self.folds()]
        indices = np.concatenate(tests)
        tested = [self.roles[index] for index in indices]
        groups, group_indices = encode([role.group for role in tested])
        return TestedClips(
            indices=indices,
            ids=[role.id for role in tested],
            groups=groups,
            group_indices=group_indices[:, None],
            folds=np.arange(len(tests)).repeat([len(test) for test in tests]),
        )


def encode(names: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Return the distinct names in order, and the index of each of `names` among those."""
    distinct = sorted(set(names), key=value_order)
    index_of = {name: index for index, name in enumerate(distinct)}
    return distinct, np.array([index_of[name] for name in names])


def other_folds(fold: int, n_folds: int) -> tuple[int, ...]:
    """Return all folds but one."""
    return tuple(other for other in range(n_folds) if other != fold)


def tested_folds(roles: Sequence[ClipRole]) -> list[int]:
    """Return the folds that test any of these clips, in order."""
    return sorted({role.test_fold for role in roles if role.is_tested})
