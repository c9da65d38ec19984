"""Choose how a study tests the action: its folds, and what they keep apart."""

from typing import NamedTuple

from motion.core.scores import LABEL
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.folds import fold_units
from motion.datasets.benchmarks.selection import Selection
from workflow.config.schema import Study
from workflow.tasks.common.groups import default_group, named_group, people_column

MIN_FOLDS = 2

Folds = list[list[Selection]]  # each fold's training and test clips


class Grouping(NamedTuple):
    """How a study tests the action.

    Attributes:
        group: The column whose values no fold shares between training and test.
        recording: The column that names recordings.
        person: The column that names people, whether or not it is the group.
        own_split: The training and the test clips of the dataset's own split, if the study uses it.
        n_folds: The number of folds, if it does not.
        cautions: Sentences on what the action's figure does not show.
    """

    group: str | None
    recording: str | None
    person: str | None
    own_split: list[Selection]
    n_folds: int
    cautions: list[str]

    @property
    def apart(self) -> str | None:
        """The column that the action's folds keep apart. With none, they keep videos apart."""
        return self.group or self.recording


def choose_grouping(benchmarks: Benchmarks, study: Study) -> Grouping:
    """Choose a study's group and folds. There are fewer folds than the default if groups are few.

    Raises:
        InputError: if the clips cannot be kept apart in that way.
    """
    dataset = study.dataset
    used = benchmarks.used(dataset)
    group = named_group(benchmarks, dataset, study.group)
    if not group and not study.group:
        group = default_group(benchmarks, dataset, study.split)
    recording = None
    if study.recording:
        recording = benchmarks.attributes(dataset, study.recording)[0]
        fold_units(used.clips, recording)  # raises if a clip has none
    apart = group or recording

    n_folds = study.folds
    own_split = []
    if study.split:
        own_split = benchmarks.listed_split(dataset, 1, apart)
        folds = [own_split]
    else:
        if apart and "folds" not in study.model_fields_set:
            n_groups = len(set(fold_units(used.listed, apart).values()))
            n_folds = max(min(n_folds, n_groups), MIN_FOLDS)
        folds = benchmarks.folds(dataset, LABEL, n_folds, apart)

    person = people_column(benchmarks, dataset)
    cautions = [*_people_cautions(folds, person, apart), *_class_cautions(folds, apart)]
    return Grouping(group, recording, person, own_split, n_folds, cautions)


def _people_cautions(folds: Folds, person: str | None, apart: str | None) -> list[str]:
    """Warn where the figure may not hold for a new person."""
    if not person:
        if apart:
            return []
        return [
            "No column is known to name people, so one person may be in both training and test, "
            "and a new one may get less. Name it with --group."
        ]
    for train, test in folds:
        trained = set(train.labelled_by(person).classes)
        tested = set(test.labelled_by(person).classes)
        if len(trained | tested) == 1:
            return ["All clips show one person, so this says nothing of anyone else."]
        if trained & tested:
            return ["The same people are in training and test, so a new person may get less."]
    return []


def _class_cautions(folds: Folds, apart: str | None) -> list[str]:
    """Warn of the classes that a fold tests and cannot train on."""
    untrained = set()
    for train, test in folds:
        untrained |= {clip.label for clip in test.clips} - set(train.classes)
    if not untrained:
        return []
    return [
        f"No other fold has a {apart or 'video'} with {', '.join(sorted(untrained))}, so "
        "those clips are tested without training on their action, and count as wrong."
    ]
