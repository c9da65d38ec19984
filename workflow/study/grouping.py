"""Choose how a study tests the action: its folds, and what they keep apart."""

from typing import NamedTuple

from motion.core.scores import LABEL
from motion.datasets.benchmarks.folds import fold_units
from motion.datasets.benchmarks.selection import Selection
from workflow.config.schema import Study
from workflow.data.planner import Planner
from workflow.data.recordings import timeline_clips, timeline_label
from workflow.tasks.common.groups import default_group, named_group, people_column
from workflow.tasks.common.recording_folds import recording_folds, recording_split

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
        n_timeline_folds: The same for the timeline, if the study has one.
        can_train_on_clips: Whether each of the action's folds trains on two classes or more.
        cautions: Sentences on what the action's figure does not show.
    """

    group: str | None
    recording: str | None
    person: str | None
    own_split: list[Selection]
    n_folds: int
    n_timeline_folds: int | None
    can_train_on_clips: bool
    cautions: list[str]

    @property
    def apart(self) -> str | None:
        """The column that the action's folds keep apart. With none, they keep videos apart."""
        return self.group or self.recording


def choose_grouping(planner: Planner, study: Study, has_timeline: bool) -> Grouping:
    """Choose a study's group and folds. There are fewer folds than the default if groups are few.

    Raises:
        InputError: if the clips cannot be kept apart in that way.
    """
    benchmarks = planner.benchmarks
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

    names_folds = "folds" in study.model_fields_set
    n_folds = study.folds
    own_split = []
    if study.split:
        own_split = benchmarks.listed_split(dataset, 1, apart)
        folds = [own_split]
    else:
        if (apart or has_timeline) and not names_folds:
            units = fold_units(used.listed, apart) if apart else fold_units(used.clips)
            n_folds = max(min(n_folds, len(set(units.values()))), MIN_FOLDS)
        folds = benchmarks.folds(dataset, LABEL, n_folds, apart)
    can_train_on_clips = all(len(train.classes) > 1 for train, _ in folds)

    n_timeline_folds = None
    if has_timeline:  # its figures lead the report, so the cautions are about its folds
        clips = timeline_clips(planner, dataset, study.background)
        if study.split:
            folds = [recording_split(clips, own_split)]
        else:
            count = study.folds if names_folds else None
            folds = recording_folds(clips, count, apart, planner.config.seed)
            n_timeline_folds = len(folds)

    person = people_column(benchmarks, dataset)
    background = study.background and timeline_label(study.background, study.background)
    cautions = [*_people_cautions(folds, person, apart), *_class_cautions(folds, apart, background)]
    return Grouping(
        group, recording, person, own_split, n_folds, n_timeline_folds, can_train_on_clips, cautions
    )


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


def _class_cautions(folds: Folds, apart: str | None, background: str | None) -> list[str]:
    """Warn of the classes that a fold tests and cannot train on. A background needs no clip."""
    untrained = set()
    for train, test in folds:
        untrained |= {clip.label for clip in test.clips} - {*train.classes, background}
    if not untrained:
        return []
    return [
        f"No other fold has a {apart or 'video'} with {', '.join(sorted(untrained))}, so "
        "those clips are tested without training on their action, and count as wrong."
    ]
