"""Gather what a study's report needs beside its figures."""

from collections import defaultdict
from typing import Any

from motion.audit.results import COMBINED
from motion.core.clips import Clip
from motion.core.scores import LABEL, label_of
from motion.streams.kinds import KINDS, STREAM_SETS, Stream, streams_title
from reports.specs.study import Representation, StudySpec
from workflow.data.recordings import timeline_label
from workflow.learners import learner_classes
from workflow.learners.timeline import TIMELINE_METHOD
from workflow.study.design import StudyDesign, describe_protected_flow
from workflow.study.sensitive import attacks_to_report
from workflow.tasks.common.groups import NO_GROUP

_PRIVATE_KEYS = {"dataset", "recipe", "set"}  # of a study. They may name files.


def study_facts(design: StudyDesign) -> StudySpec:
    """Describe a study's clips, folds, learners, inputs and settings for its report."""
    grouping = design.grouping
    classes = learner_classes(design.config)
    titled = [*design.panel, *design.learners, COMBINED]
    main_input = design.attacked_input if design.attacks else design.model_input
    stored = list(main_input.streams.values())
    background = design.study.background
    return StudySpec(
        name=design.name,
        dataset=design.clips.dataset,
        clips=[clip.id for clip in design.clips.listed],
        members=_members(design),
        own_split=design.study.split,
        cautions=grouping.cautions,
        group=grouping.group,
        recording=grouping.recording,
        learners=design.learners,
        timeline_method=TIMELINE_METHOD if design.has_timeline else None,
        background=timeline_label(background, background) if background else None,
        attackers={name: classes[name].names.get(name, name) for name in titled},
        inputs=[*_describe_inputs(design), *design.sweep],
        sensitive=attacks_to_report(design.attacks),
        stored=stored,
        reading_notes=design.reading_notes,
        settings=_public_settings(design, stored),
    )


def _describe_inputs(design: StudyDesign) -> list[Representation]:
    """Describe any RGB, and each set of the stored streams. The last has all the study's motion."""
    attacked = design.attacked_input
    inputs = []
    for name, kinds in STREAM_SETS.items():
        is_motion = KINDS[kinds[0]].is_motion
        is_compared = set(kinds) <= set(attacked.streams) if is_motion else design.compares_rgb
        if is_compared:
            title = streams_title(kinds, attacked.sensor)
            inputs.append(Representation(title=title, streams=name, is_motion=is_motion))
    if attacked.strength is not None:
        inputs[-1] = describe_protected_flow(attacked.strength)
    return inputs


def _members(design: StudyDesign) -> dict[str, list[list[str]] | None]:
    """Return the clips of each action, person and so on, or None where no column says."""
    grouping = design.grouping
    columns = {"actions": LABEL, "people": grouping.person, "recordings": grouping.recording}
    if grouping.group and grouping.group not in columns.values():
        columns[f"values of {grouping.group}"] = grouping.group
    return {
        plural: _ids_by_value(design.clips.listed, column) if column else None
        for plural, column in columns.items()
    }


def _ids_by_value(clips: list[Clip], column: str) -> list[list[str]]:
    ids = defaultdict[str, list[str]](list)
    for clip in clips:
        value = label_of(clip, column)
        if value is not None:
            ids[value].append(clip.id)
    return list(ids.values())


def _public_settings(design: StudyDesign, stored: list[Stream]) -> dict[str, Any]:
    """Return the study's settings as they were settled, without any that may name a file."""
    settings = design.study.model_dump(mode="json", exclude=_PRIVATE_KEYS, exclude_none=True)
    settings["group"] = design.grouping.group or NO_GROUP
    settings["learners"] = design.learners
    settings["seed"] = design.config.seed
    settings["audit"] = {"attackers": design.panel, "permutations": design.permutations}
    settings["streams"] = [stream.model_dump(mode="json") for stream in stored]
    return settings
