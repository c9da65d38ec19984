"""Decide how each of a study's sensitive columns is attacked."""

import math

from motion.audit.designs.build import AttackDesign, attack_design, use_split_if_testable
from motion.audit.designs.spec import AttackSpec
from motion.audit.designs.threats import MIN_LINKED_PEOPLE
from motion.core.errors import UnavailableError
from motion.datasets.benchmarks.selection import Selection
from reports.specs.study import SAME_RECORDING, SensitiveAttribute
from workflow.study.grouping import Grouping

MIN_NUMBERS = 3  # different values, for a column to be attacked as a number


class AttackChooser:
    """Tries the audit's designs on a study's clips, to learn which attacks can be made."""

    def __init__(self, clips: Selection, grouping: Grouping, n_folds: int, seed: int) -> None:
        self._clips = clips
        self._grouping = grouping
        self._n_folds = n_folds
        self._seed = seed

    def attacks_on(self, column: str) -> list[SensitiveAttribute]:
        """Return the attacks on a column: as classes, and before that as a number if it is one.

        A number may be a code, which is why it is attacked as classes too.
        """
        values = set(self._clips.labelled_by(column).classes)
        n_numbers = sum(_is_number(value) for value in values)
        n_words = len(values) - n_numbers
        as_classes = self._describe(column, numeric=False, n_values=len(values))

        grouping = self._grouping
        is_code = column in (grouping.group, grouping.recording, grouping.person)
        if is_code or n_numbers < max(MIN_NUMBERS, n_words):
            return [as_classes]
        if n_words:
            note = f"{column} is not attacked as a number, since {n_words} value(s) are words."
            return [as_classes.model_copy(update={"notes": [*as_classes.notes, note]})]
        as_number = self._describe(column, numeric=True, n_values=len(values))
        return [as_number, as_classes]

    def uses_own_split(self, sensitive: SensitiveAttribute) -> bool:
        """Tell whether an attack is made on the dataset's own split, and not on folds."""
        attack = self._specify(sensitive.name, sensitive.numeric, self._grouping.recording)
        return bool(attack.test_ids)

    def _describe(self, column: str, *, numeric: bool, n_values: int) -> SensitiveAttribute:
        """Describe one attack, which is tried both with recordings kept apart and with them shared.

        Where recordings cannot be kept apart, the further threats share them, and say so.
        """
        grouping = self._grouping
        apart = self._try_design(column, numeric, grouping.recording)
        shared = self._try_design(column, numeric, recording=None)
        design = apart or shared

        setting = column
        same_recording = None
        if shared and (not apart or apart.folds != shared.folds):
            same_recording = f"{column}/{SAME_RECORDING}"
            if not apart:
                setting = same_recording

        is_identity = column in (grouping.group, grouping.person)
        may_be_identity = not grouping.group and not numeric and n_values >= MIN_LINKED_PEOPLE
        return SensitiveAttribute(
            name=column,
            setting=setting,
            same_recording=same_recording,
            numeric=numeric,
            identity=is_identity or may_be_identity,
            names_people=column == grouping.person,
            testable=design is not None,
            min_p_value=design.min_p_value if design else 0,
            notes=design.notes if design else [],
        )

    def _try_design(self, column: str, numeric: bool, recording: str | None) -> AttackDesign | None:
        """Return the attack's design, or None if no design could show leakage."""
        try:
            return attack_design(self._clips, self._specify(column, numeric, recording))
        except UnavailableError:
            return None

    def _specify(self, column: str, numeric: bool, recording: str | None) -> AttackSpec:
        attack = AttackSpec(
            column=column,
            numeric=numeric,
            group=self._grouping.group,
            recording=recording,
            folds=self._n_folds,
            seed=self._seed,
        )
        return use_split_if_testable(self._clips, self._grouping.own_split, attack)


def attacks_to_report(attacks: list[SensitiveAttribute]) -> list[SensitiveAttribute]:
    """Return the attacks that can be made, and the first on each column that has no such attack."""
    covered = {attack.name for attack in attacks if attack.testable}
    reported = []
    for attack in attacks:
        if attack.testable or attack.name not in covered:
            reported.append(attack)
            covered.add(attack.name)
    return reported


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
