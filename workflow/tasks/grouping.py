"""Decide what no fold may share between its training clips and its test clips."""

from functools import cache
from typing import NamedTuple

from motion.core.errors import InputError
from motion.core.scores import LABEL
from motion.datasets.benchmarks import Benchmarks
from motion.datasets.people import person_column
from motion.datasets.selection import Selection
from motion.datasets.spreadsheet import column_name
from motion.datasets.views import check_apart, units_of
from workflow.config.schema import Study

NO_GROUP = "none"  # as a `group`, it lets one person be on both sides
_WAY_OUT = (
    "People are kept apart by the column {}. To test on people who were trained on, "
    "give `--group none`, or `group: none` in config."
)


class Grouping(NamedTuple):
    """How a study tests the action.

    `person` is the column that names people, whether or not it is the `group`. `sides` are the
    training and test clips of the table's own split, if the study uses it, and else there are
    `folds`. `cautions` say what the action's figure does not show.
    """

    group: str | None
    recording: str | None
    person: str | None
    sides: list[Selection]
    folds: int
    cautions: list[str]

    @property
    def apart(self) -> str | None:
        return self.group or self.recording


@cache
def people_column(benchmarks: Benchmarks, name: str) -> str | None:
    """Return the column that says who is in each of a benchmark's clips, if it has one."""
    return person_column(benchmarks.listed(name).attributes())


def named_group(benchmarks: Benchmarks, name: str, asked: str | None) -> str | None:
    """Return the group that was `asked` for, or else what the benchmark itself keeps apart."""
    if asked and column_name(asked) != NO_GROUP:
        return benchmarks.attributes(name, asked)[0]
    return benchmarks.apart(name)


@cache
def default_group(benchmarks: Benchmarks, name: str, split: bool) -> str | None:
    """Return the column of people to keep apart where no group is named.

    The result is None if there is no such column, or if all clips show one person.

    Raises:
        InputError: if a clip's person is unknown, if no two people are filmed apart, or if the
            benchmark's own `split` is used and has a person on both sides.
    """
    person, clips = people_column(benchmarks, name), benchmarks.used(name).listed
    if not person or len({clip.attributes.get(person) for clip in clips}) < 2:
        return None
    sides = benchmarks.own_split(name, 1, None) if split else []
    try:
        if sides:
            check_apart(sides[0].listed, sides[1].listed, person)
        if len(set(units_of(clips, person).values())) < 2:
            raise InputError("its people all share videos, so no fold could keep them apart")
    except InputError as error:
        raise InputError(f"{str(error).rstrip('.')}. {_WAY_OUT.format(person)}") from None
    return person


def study_grouping(benchmarks: Benchmarks, study: Study) -> Grouping:
    """Choose a study's group and folds. There are fewer than the default if groups are few."""
    name, used = study.dataset, benchmarks.used(study.dataset)
    group = named_group(benchmarks, name, study.group)
    if not (group or study.group):
        group = default_group(benchmarks, name, study.split)
    recording = study.recording and benchmarks.attributes(name, study.recording)[0]
    if recording:
        units_of(used.clips, recording)  # each clip must have one
    apart, count = group or recording, study.folds
    if study.split:
        sides = benchmarks.own_split(name, 1, apart)
        folds = [sides]
    else:
        if apart and "folds" not in study.model_fields_set:
            count = max(min(count, len(set(units_of(used.listed, apart).values()))), 2)
        sides = []
        folds = benchmarks.folds(name, LABEL, count, apart)
    person = people_column(benchmarks, name)
    cautions = [*_about_people(folds, person, apart), *_about_classes(folds, apart)]
    return Grouping(group, recording, person, sides, count, cautions)


def _about_people(folds: list[list[Selection]], person: str | None, apart: str | None) -> list[str]:
    if not person:
        unnamed = (
            "No column is known to name people, so one person may be in both training and test, "
            "and a new one may get less. Name it with --group."
        )
        return [] if apart else [unnamed]
    people = [[set(side.labelled_by(person).classes) for side in fold] for fold in folds]
    if len(people[0][0] | people[0][1]) == 1:
        return ["All clips show one person, so this says nothing of anyone else."]
    if any(trained & tested for trained, tested in people):
        return ["The same people are in training and test, so a new person may get less."]
    return []


def _about_classes(folds: list[list[Selection]], apart: str | None) -> list[str]:
    untrained = [
        clip.label
        for train, test in folds
        for clip in test.clips
        if clip.label not in train.classes
    ]
    if not untrained:
        return []
    return [
        f"No other fold has a {apart or 'video'} with {', '.join(sorted(set(untrained)))}, so "
        "those clips are tested without training on their action, and count as wrong."
    ]
