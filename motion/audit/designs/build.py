"""Build the design of an attack: its sample of clips, and their folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from motion.audit.designs.checks import (
    MIN_PERMUTATIONS,
    can_choose_settings,
    drop_untrained_values,
    require_permutations,
)
from motion.audit.designs.roles import NOT_TESTED, ClipRole, tested_folds
from motion.audit.designs.sampling import first_of_each, sample_evenly
from motion.audit.designs.spec import AttackSpec
from motion.audit.designs.threats import adapt_to_threat
from motion.audit.designs.time_blocks import GAP_SECONDS, cut_into_blocks
from motion.core.clips import Clip
from motion.core.errors import UnavailableError
from motion.core.files import digest
from motion.core.scores import LABEL, label_of
from motion.datasets.benchmarks.folds import assign_folds, fold_units
from motion.datasets.benchmarks.selection import Selection

MAX_CLIPS = 3000  # of one attack, whose kernels grow with their square
MAX_RECONSTRUCTED_CLIPS = 300


@dataclass(frozen=True, eq=False)
class AttackDesign:
    """The clips of an attack, and their folds.

    Attributes:
        clips: All that take part.
        roles: That of each clip, in the same order.
        notes: Sentences for the user, on how the design differs from the usual one.
        min_p_value: The smallest p-value that the permutations of its values allow.
    """

    clips: Selection
    roles: tuple[ClipRole, ...]
    notes: list[str]
    min_p_value: float = 0

    @property
    def folds(self) -> dict[str, int]:
        """The fold that tests each clip, by its id."""
        return {role.id: role.test_fold for role in self.roles}

    @cached_property
    def tested(self) -> Selection:
        """The clips that any fold tests."""
        return self._select({role.id for role in self.roles if role.is_tested})

    def sides(self) -> list[tuple[Selection, Selection]]:
        """Return each fold's training and test clips."""
        sides = []
        for fold in tested_folds(self.roles):
            train = self._select({role.id for role in self.roles if fold in role.train_folds})
            test = self._select({role.id for role in self.roles if fold == role.test_fold})
            sides.append((train, test))
        return sides

    def _select(self, ids: set[str]) -> Selection:
        return self.clips.subset(clip for clip in self.clips.clips if clip.id in ids)


@cache
def attack_design(selection: Selection, attack: AttackSpec) -> AttackDesign:
    """Design an attack on a column of these clips.

    Raises:
        UnavailableError: No design could show leakage. The message says what data it needs.
    """
    column = attack.column
    clips, notes = _sample_labelled(selection, attack)
    units = _find_units(clips, attack)
    if not attack.kept_apart and not attack.numeric:
        blocks, in_gaps = cut_into_blocks(clips, column, attack.folds)
        clips = [clip for clip in clips if clip.id not in in_gaps]
        units |= blocks
        if blocks:
            notes.append(
                f"Where a value of {column} has one video, it is cut into blocks of time, "
                f"{GAP_SECONDS:g} seconds apart. An attacker may then know the recording, and not "
                "the body."
            )

    values = {clip.id: clip.attributes[column] for clip in clips}
    roles = adapt_to_threat(_assign_roles(clips, values, units, attack), attack)
    if not attack.numeric and attack.threat != "linking":
        roles = drop_untrained_values(roles, attack)
        if not can_choose_settings(roles):
            roles = [role._replace(holdout_group="") for role in roles]
    n_permutations = require_permutations(roles, attack)

    n_dropped = len(clips) - len(roles)
    if n_dropped > 0:
        n_lost_values = len(set(values.values()) - {role.value for role in roles})
        notes.append(
            f"{n_dropped:,} clips, and {n_lost_values:,} of the values of {column}, could not be "
            "tested, since no other fold has their value. Nothing is known of them."
        )
    kept_ids = {role.id for role in roles}
    kept = selection.subset(clip for clip in clips if clip.id in kept_ids)
    return AttackDesign(kept, tuple(roles), notes, min_p_value=1 / n_permutations)


@cache
def reconstruction_design(selection: Selection, attack: AttackSpec) -> AttackDesign:
    """Design the rebuilding of pictures, on a sample that is even by action.

    Raises:
        UnavailableError: There are too few groups for any result to be significant.
    """
    clips = sample_evenly(
        selection.clips, lambda clip: clip.label, MAX_RECONSTRUCTED_CLIPS, attack.seed
    )
    units = _find_units(clips, attack)
    n_sign_flips = 2 ** len(set(units.values()))  # its test swaps two predictions of whole units
    if n_sign_flips < MIN_PERMUTATIONS:
        raise UnavailableError(f"too few to tell: this needs 5 {attack.units_name} or more")
    no_values = {clip.id: "" for clip in clips}
    roles = _assign_roles(clips, no_values, units, attack._replace(numeric=False))
    grouped_by_unit = tuple(role._replace(group=units[role.id]) for role in roles)
    return AttackDesign(selection.subset(clips), grouped_by_unit, notes=[])


def use_split_if_testable(
    selection: Selection, sides: list[Selection], attack: AttackSpec
) -> AttackSpec:
    """Return the attack on a dataset's own split, or unchanged if that could not show leakage.

    Args:
        selection: All the clips.
        sides: The split's training and test clips, or nothing if there is no split.
        attack: The attack on folds.
    """
    if not sides or attack.threat in ("linking", "other_actions"):
        return attack
    train, test = sides
    if attack.recording and attack.recording in attack.kept_apart:
        shared = _distinct(train, attack.recording) & _distinct(test, attack.recording)
        if shared:
            return attack
    trained_values = _distinct(train, attack.column)
    if len(trained_values) < 2:
        return attack
    if not attack.numeric and not _distinct(test, attack.column) <= trained_values:
        return attack

    on_split = attack._replace(test_ids=frozenset(clip.id for clip in test.clips))
    try:
        attack_design(selection, on_split)
    except UnavailableError:
        return attack
    return on_split


def split_roles(
    train: Sequence[Clip], test: Sequence[Clip], target: str, group: str | None
) -> list[ClipRole]:
    """Return the roles of the one fold in which the panel stands in for a table's learner.

    Args:
        train: The training clips. Those with no value are left out.
        test: The test clips. Their values are withheld.
        target: The attribute to predict, or `LABEL`, in which case actions are withheld too.
        group: The attribute to hold out while settings are chosen. With None, it is the video.
    """

    def known_action(clip: Clip) -> str:
        return "" if target == LABEL else clip.label

    roles = []
    for clip in train:
        value = label_of(clip, target)
        if value is not None:
            holdout_group = _group_of(clip, None if group == target else group)
            role = ClipRole(clip.id, known_action(clip), value, holdout_group=holdout_group)
            roles.append(role._replace(train_folds=(0,)))
    return roles + [ClipRole(clip.id, known_action(clip), test_fold=0) for clip in test]


def _sample_labelled(selection: Selection, attack: AttackSpec) -> tuple[list[Clip], list[str]]:
    """Return a sample of the clips that have a value, and notes on those that are left out."""
    column = attack.column
    labelled = [clip for clip in selection.clips if column in clip.attributes]
    if len({clip.attributes[column] for clip in labelled}) < 2:
        raise UnavailableError(f"{column} has one value, and an attack needs two")
    sampled = sample_evenly(labelled, lambda clip: clip.attributes[column], MAX_CLIPS, attack.seed)

    notes = []
    n_unlabelled = len(selection.clips) - len(labelled)
    if n_unlabelled > 0:
        notes.append(f"{n_unlabelled:,} clip(s) have no {column}, and are left out of its attack.")
    if len(sampled) < len(labelled):
        notes.append(f"{column} is attacked on a sample of {MAX_CLIPS:,} clips.")
    return sampled, notes


def _find_units(clips: list[Clip], attack: AttackSpec) -> dict[str, str]:
    """Return each clip's unit, by its id. The clips of a unit must stay in one fold."""
    unit_of_video = fold_units(clips, *attack.kept_apart)
    return {clip.id: unit_of_video[clip.video] for clip in clips}


def _assign_roles(
    clips: list[Clip], values: dict[str, str], units: dict[str, str], attack: AttackSpec
) -> list[ClipRole]:
    """Deal whole units out to folds, evenly by value. `values` and `units` are by clip id."""
    first_clips = first_of_each(clips, lambda clip: units[clip.id])
    strata = {unit: values[clip.id] for unit, clip in first_clips.items()}
    if attack.numeric:
        strata = _bin_by_rank(strata, attack)
    kept_apart = attack.kept_apart
    actions = {} if kept_apart else {unit: clip.label for unit, clip in first_clips.items()}
    n_folds = min(attack.folds, len(first_clips))
    fold_of_unit = assign_folds(strata, n_folds, attack.seed, actions)

    roles = []
    for clip in clips:
        unit = units[clip.id]
        role = ClipRole(
            id=clip.id,
            action=clip.label,
            value=values[clip.id],
            group=_group_of(clip, attack.group or attack.recording),
            block=clip.attributes[kept_apart[0]] if kept_apart else unit,
            holdout_group=unit,
        )
        if not attack.test_ids:
            roles.append(role.in_fold(fold_of_unit[unit], n_folds))
        elif clip.id in attack.test_ids:
            roles.append(role._replace(stratum="0", test_fold=0))
        else:
            roles.append(role._replace(stratum=str(NOT_TESTED), train_folds=(0,)))
    return roles


def _bin_by_rank(numbers: dict[str, str], attack: AttackSpec) -> dict[str, str]:
    """Return a stratum for each unit, such that neighbours in size go to different folds."""
    ranked = sorted(numbers, key=lambda unit: (float(numbers[unit]), digest([attack.seed, unit])))
    return {unit: f"{rank // attack.folds:06}" for rank, unit in enumerate(ranked)}


def _group_of(clip: Clip, attribute: str | None) -> str:
    """Return the clip's value of an attribute, or its video if it has none."""
    return clip.attributes.get(attribute, clip.video) if attribute else clip.video


def _distinct(selection: Selection, column: str) -> set[str]:
    return set(selection.labelled_by(column).classes)
