"""Write the notes under a study's table."""

from reports.specs.timeline import TIMELINE
from workflow.study.design import StudyDesign

LOWER_BOUND = (
    "The headline attacker is the strongest of the panel, chosen on each fold's training clips. "
    "A stronger one may exist, so leakage is a lower bound: a low figure is no proof of privacy."
)
NO_ATTACK = "No column was named as sensitive, so this study says nothing of privacy."
TIMELINE_NOT_ATTACKED = (
    "The audit attacks the stored streams of the clips. It does not attack the timeline's model, "
    "or the motion of whole recordings that the timeline keeps in cache/features/."
)


def study_notes(design: StudyDesign) -> list[str]:
    """Return the notes on how a study was tested, what it read, and what its figures mean."""
    notes = [_describe_testing(design), _describe_input(design), *design.timeline_notes]
    sensor = design.model_input.sensor
    if sensor != "camera" and design.compares_rgb:
        notes.append(
            f"The sensor is {sensor}, so the methods that end in rgb read its raw frames, in grey."
        )
    notes += design.reading_notes
    notes.append(LOWER_BOUND if design.attacks else NO_ATTACK)
    if design.attacks and design.has_timeline:
        notes.append(TIMELINE_NOT_ATTACKED)
    apart = design.grouping.apart
    unseen = f"values of {apart}" if apart else "videos"
    notes.append(f"The interval is for unseen {unseen} like these.")
    return notes


def _describe_input(design: StudyDesign) -> str:
    streams = design.model_input.describe()
    if design.learners[0] != TIMELINE:
        return f"The first learner reads {streams}."
    return (
        "The timeline reads the flow and the change of frames in whole recordings. "
        f"Of each labelled clip, the study stores {streams}."
    )


def _describe_testing(design: StudyDesign) -> str:
    """Say how training and test clips are chosen. Their numbers are known only once scored."""
    study = design.study
    grouping = design.grouping
    apart = grouping.apart
    if study.split:
        sentences = ["The action is tested on the dataset's own split."]
    elif design.has_timeline:
        sentences = [f"Whole recordings are tested over {grouping.n_timeline_folds} folds."]
        if design.clip_learners:
            sentences.append(f"Trimmed clips are tested over {grouping.n_folds}.")
    elif grouping.n_folds < study.folds:
        sentences = [f"The action is tested over {grouping.n_folds} folds, one for each {apart}."]
    else:
        sentences = [f"The action is tested over {grouping.n_folds} folds."]

    if grouping.group and grouping.group == grouping.person and not study.group:
        sentences.append(f"The column {grouping.group} names people, so it is the group.")

    kept_apart = f"No {apart or 'video'} is in both the training and the test clips"
    if any(attack.name == apart for attack in design.attacks):
        kept_apart += f", except where {apart} itself is attacked"
    sentences.append(f"{kept_apart}.")

    if design.attacked_on_folds:
        names = ", ".join(design.attacked_on_folds)
        sentences.append(f"That split cannot test {names}, so folds do.")
    return " ".join([*sentences, *grouping.cautions])
