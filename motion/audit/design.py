"""An attack's clips and folds as arrays, and the permutations that its test may use."""

from collections import defaultdict
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from motion.core.clips import value_order
from motion.core.errors import InputError
from motion.core.files import read_json


class Role(NamedTuple):
    """A clip's part in an attack, as a row of the design's listing."""

    id: str
    action: str
    value: str
    group: str  # intervals are over these
    block: str  # a permutation moves these whole...
    stratum: str  # ...and only among those of one stratum
    held_with: str  # choosing settings holds these out together
    trains: tuple[int, ...]  # folds
    tested_in: int  # or -1


class Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def numbered(names: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Return the distinct names, and each one's place among them."""
    places = {name: n for n, name in enumerate(sorted(set(names), key=value_order))}
    return list(places), np.array([places[name] for name in names])


class Design(NamedTuple):
    roles: list[Role]

    @classmethod
    def read(cls, path: Path, *available: Container[str]) -> Self:
        """Leave out the clips that extraction skipped."""
        roles = (Role(*row) for row in read_json(path))
        return cls([role for role in roles if all(role.id in each for each in available)])

    def column(self, name: str) -> list[str]:
        return [getattr(role, name) for role in self.roles]

    def codes(self, name: str) -> np.ndarray:
        return numbered(self.column(name))[1]

    def folds(self) -> list[Fold]:
        tested_in = np.array([role.tested_in for role in self.roles])
        folds = [
            Fold(
                np.flatnonzero([n in x.trains for x in self.roles]), np.flatnonzero(tested_in == n)
            )
            for n in sorted(set(tested_in.tolist()) - {-1})
        ]
        if not folds or min(len(fold.train) for fold in folds) < 2:
            raise InputError("extraction skipped too many of the clips that this attack needs")
        return folds

    def tested(self) -> tuple[np.ndarray, dict[str, Any]]:
        """Return the test clips of all folds, end to end, and the fields of an `Audit` on them."""
        tests = [fold.test for fold in self.folds()]
        clips = np.concatenate(tests)
        groups, members = numbered([self.roles[n].group for n in clips])
        return clips, {
            "ids": [self.roles[n].id for n in clips],
            "groups": groups,
            "members": members[:, None],
            "folds": np.arange(len(tests)).repeat(list(map(len, tests))),
        }

    def permutations(self, count: int, seed: int) -> np.ndarray:
        """Return [1 + count, N]: whose value each clip gets. In the first row, it keeps its own.

        Each block gets the values of another in its stratum, in random order, and repeated or cut
        to its own size. So a person's one value moves whole, and each fold keeps its balance.
        """
        strata = defaultdict[str, defaultdict[str, list[int]]](lambda: defaultdict(list))
        for number, role in enumerate(self.roles):
            strata[role.stratum][role.block].append(number)
        rng, clips = np.random.default_rng(seed), np.arange(len(self.roles))
        donors = np.tile(clips, (1 + count, 1))
        for blocks in strata.values():
            sizes = np.array([len(block) for block in blocks.values()])
            members, starts = np.concatenate(list(blocks.values())), np.cumsum(sizes) - sizes
            block_of = np.arange(len(sizes)).repeat(sizes)
            places = np.arange(len(members)) - starts[block_of]
            for row in donors[1:]:
                shuffled = members[np.lexsort((rng.random(len(members)), block_of))]
                given = rng.permutation(len(sizes))[block_of]
                row[members] = shuffled[starts[given] + places % sizes[given]]
        return donors


def p_value(statistics: np.ndarray) -> float:
    """Return the share of `statistics` that reach the first: the true one, which counts too."""
    return float(np.mean(statistics >= statistics[0] - 1e-9))
