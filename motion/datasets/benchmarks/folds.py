"""Deal clips out to folds, so that no video and no group is on both sides of one."""

from collections import Counter

from motion.core.clips import TEST, TRAIN, Clip
from motion.core.errors import InputError, a_few
from motion.core.files import digest
from motion.datasets.benchmarks.attributes import find_attribute, require_group
from motion.datasets.settings import Folds
from motion.datasets.table import ClipTable


def make_folds(table: ClipTable, folds: Folds) -> list[Clip]:
    """Return a table's clips with a split for each fold. Each clip is tested in one of them.

    Whole videos, or whole groups, are dealt out: evenly by stratum, by class, and in all.

    Raises:
        InputError: If there are fewer videos or groups than folds.
    """
    stratify = find_attribute(table, folds.stratify) if folds.stratify else None
    group = find_attribute(table, folds.group) if folds.group else None
    units = fold_units(table.clips, group) if group else fold_units(table.clips)
    first_clips: dict[str, Clip] = {}  # of each unit
    for clip in table.clips:
        first_clips.setdefault(units[clip.video], clip)
    if len(first_clips) < folds.count:
        raise InputError(
            f"{len(first_clips)} values of {group or 'video'} are too few for {folds.count} folds"
        )

    labels = {unit: clip.label for unit, clip in first_clips.items()}
    if stratify:
        strata = {unit: clip.attributes.get(stratify, "") for unit, clip in first_clips.items()}
    else:
        strata = labels
    tested_in = assign_folds(strata, folds.count, folds.seed, classes={} if group else labels)

    splits = [_tested_only_in(fold, folds.count) for fold in range(folds.count)]
    return [clip._replace(splits=splits[tested_in[units[clip.video]]]) for clip in table.clips]


def _tested_only_in(fold: int, count: int) -> tuple[str, ...]:
    return tuple(TEST if other == fold else TRAIN for other in range(count))


def assign_folds(
    strata: dict[str, str], count: int, seed: int, classes: dict[str, str]
) -> dict[str, int]:
    """Give each unit the fold that has the fewest of its stratum, then of its class, then in all.

    Args:
        strata: Each unit's stratum. A unit is what stays together, such as a video or a person.
        count: The number of folds.
        seed: Shuffles the units within each stratum.
        classes: The class of each unit that has one.

    Returns:
        Each unit's fold, counted from 0.
    """
    sizes: Counter[tuple[object, int]] = Counter()  # by pile and fold
    folds = {}
    for unit in sorted(strata, key=lambda unit: (strata[unit], digest([seed, unit]))):
        piles = [("stratum", strata[unit]), ("class", classes.get(unit)), "all"]
        emptiest = min(range(count), key=lambda fold: [sizes[pile, fold] for pile in piles])
        folds[unit] = emptiest
        sizes.update((pile, emptiest) for pile in piles)
    return folds


def fold_units(clips: list[Clip], *groups: str) -> dict[str, str]:
    """Join videos into the units that must stay on one side of a fold.

    Args:
        clips: The clips.
        groups: Attributes. Videos that share a value of any of them are one unit.

    Returns:
        Each video's unit, which is named after its least value of the first of `groups`. With no
        groups, each video is a unit under its own id.

    Raises:
        InputError: If a clip lacks one of these attributes.
    """
    # This is a union-find. A node is a value with its group's number, or a video with a higher
    # number than any group. The least node of a set is its root.
    parents: dict[tuple[int, str], tuple[int, str]] = {}
    video_number = len(groups)

    def find_root(node: tuple[int, str]) -> tuple[int, str]:
        while node in parents:
            node = parents[node]
        return node

    for number, group in enumerate(groups):
        require_group(clips, group)
        for clip in clips:
            value_root = find_root((number, clip.attributes[group]))
            video_root = find_root((video_number, clip.video))
            if value_root != video_root:
                parents[max(value_root, video_root)] = min(value_root, video_root)
    units = {}
    for clip in clips:
        _, name = find_root((video_number, clip.video))
        units[clip.video] = name
    return units


def check_apart(train: list[Clip], test: list[Clip], group: str) -> None:
    """Raise `InputError` if a split has a value of the attribute `group` on both sides."""
    require_group([*train, *test], group)
    trained = {clip.attributes[group] for clip in train}
    tested = {clip.attributes[group] for clip in test}
    on_both_sides = sorted(trained & tested)
    if on_both_sides:
        raise InputError(
            f"its split has the {group} {a_few(on_both_sides)} in both the training and the test "
            "clips. Correct the split, or ask for folds in its place."
        )
