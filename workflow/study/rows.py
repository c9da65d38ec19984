"""The rows of a study's table. `streams` is always a key of `STREAM_SETS`, such as `flow_mhi`."""

from motion.audit.attackers.base import ClipOrFrame
from motion.audit.results import STRONGEST
from motion.streams.kinds import STREAM_SETS, streams_title
from reports.specs.timeline import TIMELINE
from workflow.config.rows import Row
from workflow.learners import learner_classes
from workflow.learners.timeline import TIMELINE_STREAMS
from workflow.study.design import StudyDesign
from workflow.study.inputs import LearnerInput

# How the method and the title of a headline attacker begin, for each view.
HEADLINES: dict[ClipOrFrame, tuple[str, str]] = {
    "clip": ("whole_clip", "Whole clip"),
    "frame": ("frame", "One frame"),
}


def learner_row(
    design: StudyDesign, learner: str, streams: str, reads: LearnerInput | None = None
) -> Row:
    """Return the row of a learner on some streams. It `reads` its own input, or this one.

    A network starts from scratch, unless `roles.pretraining` names a saved model for it.
    """
    method = f"{learner}_{streams}"
    changes = (reads or design.inputs[learner]).changes
    pretraining = design.config.roles.pretraining
    has_saved_model = isinstance(pretraining, dict) and method in pretraining
    if learner_classes(design.config)[learner].is_network and not has_saved_model:
        changes = {"roles.pretraining": "none"} | changes
    return Row(method=method, model=learner, streams=STREAM_SETS[streams], set=changes, view="clip")


def model_row(design: StudyDesign) -> Row:
    """Return the row of the model to save: the first learner, by default on all its motion."""
    if design.learners[0] == TIMELINE:
        return learner_row(design, TIMELINE, TIMELINE_STREAMS)
    streams = design.study.model_streams
    if not streams:
        stored = list(design.model_input.streams)
        streams = next(name for name, kinds in STREAM_SETS.items() if kinds == stored)
    return learner_row(design, design.learners[0], streams)


def attacker_row(
    design: StudyDesign, attacker: str, streams: str, reads: LearnerInput | None = None
) -> Row:
    """Return the row of an attacker of the panel. It `reads` the attacked input, or this one."""
    reads = reads or design.attacked_input
    row = learner_row(design, attacker, streams, reads)
    audit = {
        "audit.attackers": design.panel,
        "audit.permutations": design.permutations,
        "audit.together": len(reads.streams) > 1,  # a ready store may lack one of the recipe's
    }
    return row.model_copy(update={"set": row.set | audit})


def headline_row(
    design: StudyDesign, streams: str, view: ClipOrFrame = "clip", reads: LearnerInput | None = None
) -> Row:
    """Return the row of the panel's strongest attacker, which a report leads with."""
    method, title = HEADLINES[view]
    input_title = streams_title(STREAM_SETS[streams], design.model_input.sensor)
    row = attacker_row(design, STRONGEST, streams, reads)
    return row.model_copy(
        update={"method": f"{method}_{streams}", "title": f"{title} of {input_title}", "view": view}
    )


def attack_baseline_row(design: StudyDesign, baseline: str) -> Row:
    """Return the row of a baseline in an audit. With equal permutations, all share one job."""
    return Row(method=baseline, set={"audit.permutations": design.permutations})
