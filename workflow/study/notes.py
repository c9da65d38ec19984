"""Write the notes under a study's table."""

from workflow.study.design import StudyDesign

LOWER_BOUND = (
    "The headline attacker is the strongest of the panel, chosen on each fold's training clips. "
    "A stronger one may exist, so leakage is a lower bound: a low figure is no proof of privacy."
)
NO_ATTACK = "No column was named as sensitive, so this study says nothing of privacy."


def study_notes(design: StudyDesign) -> list[str]:
    """Return the notes on how a study was tested, what it read, and what its figures mean."""
    notes = [_describe_testing(design), f"The first learner reads {design.model_input.describe()}."]
    sensor = design.model_input.sensor
    if sensor != "camera":
        notes.append(
            f"The sensor is {sensor}, so the methods that end in rgb read its raw frames, in grey."
        )
    notes += design.reading_notes
    notes.append(LOWER_BOUND if design.attacks else NO_ATTACK)
    apart = design.grouping.apart
    unseen = f"values of {apart}" if apart else "videos"
    notes.append(f"The interval is for unseen {unseen} like these.")
    return notes


def _describe_testing(design: StudyDesign) -> str:
    """Say how training and test clips are chosen. Their numbers are known only once scored."""
    study = design.study
    grouping = design.grouping
    apart = grouping.apart
    if study.split:
        sentences = ["The action is tested on the dataset's own split."]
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
