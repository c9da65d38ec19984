"""Decide how each of a study's sensitive columns is attacked."""

import math
from typing import NamedTuple

from motion.datasets.selection import Selection
from reports.settings import SAME_RECORDING, Sensitive
from workflow.data.stores import UnavailableError
from workflow.tasks.designs import LEAST_LINKED, Aim, Casting, attack_design, on_split


class SensitiveColumns(NamedTuple):
    """`sides` are the study's split, if it uses one. `aim` has all but the column.

    `person` is the column that names people.
    """

    used: Selection
    sides: list[Selection]
    aim: Aim
    person: str | None

    def attacks_on(self, name: str) -> list[Sensitive]:
        """A number may be a code, so it is attacked as classes too."""
        values = set(self.used.labelled_by(name).classes)
        words = sorted(value for value in values if not _is_number(value))
        classes, numbers = self._taken_as(name, False, len(values)), len(values) - len(words)
        is_code = name in (self.aim.group, self.aim.recording, self.person)
        if is_code or numbers < max(3, len(words)):
            return [classes]
        if words:
            note = f"{name} is not attacked as a number, since {len(words)} value(s) are words."
            return [classes.model_copy(update={"notes": [*classes.notes, note]})]
        return [self._taken_as(name, True, len(values)), classes]

    def is_on_split(self, column: Sensitive) -> bool:
        aim = self.aim._replace(column=column.name, numeric=column.numeric)
        return bool(on_split(self.used, self.sides, aim).own_test)

    def _taken_as(self, name: str, numeric: bool, values: int) -> Sensitive:
        """Where recordings cannot be kept apart, the further threats share them, and say so."""
        aim = self.aim._replace(column=name, numeric=numeric)
        apart, shared = (self._design(x) for x in (aim, aim._replace(recording=None)))
        differs = shared and not (apart and apart.folds == shared.folds)
        same, design = f"{name}/{SAME_RECORDING}" if differs else None, apart or shared
        is_identity = name in (aim.group, self.person)
        return Sensitive(
            name=name,
            setting=same if same and not apart else name,
            same_recording=same,
            numeric=numeric,
            identity=is_identity or (not (aim.group or numeric) and values >= LEAST_LINKED),
            names_people=name == self.person,
            testable=bool(design),
            least_p=design.least_p if design else 0,
            notes=design.notes if design else [],
        )

    def _design(self, aim: Aim) -> Casting | None:
        try:
            return attack_design(self.used, on_split(self.used, self.sides, aim))
        except UnavailableError:
            return None


def reported(columns: list[Sensitive]) -> list[Sensitive]:
    """Of a number's two attacks, one that cannot be made is told only if neither can."""
    first = {x.name: x for x in reversed(columns)}
    tested = {x.name for x in columns if x.testable}
    return [x for x in columns if x.testable or (x.name not in tested and x is first[x.name])]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
