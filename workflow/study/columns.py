"""The columns of a study's table."""

from motion.audit.results import Threat
from reports.metrics import with_intervals
from reports.specs.study import (
    ACTION,
    LINKING,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    UNKNOWN,
    WITH_ACTION,
    SensitiveAttribute,
)
from reports.specs.timeline import TIMELINE
from workflow.study.design import StudyDesign
from workflow.tasks.audit import CLASS_METRICS, AuditTask
from workflow.tasks.common.groups import NO_GROUP
from workflow.tasks.cross_validate import CrossValidateTask
from workflow.tasks.reconstruct import ReconstructTask
from workflow.tasks.timeline import TimelineTask
from workflow.tasks.unseen_classes import UnseenClassesTask

# What follows a sensitive column's setting, for each threat beyond naming its values.
_THREAT_ENDINGS: dict[Threat, str] = {
    "beyond_action": WITH_ACTION,
    "other_actions": OTHER_ACTIONS,
    "linking": LINKING,
}


def action_column(design: StudyDesign, *, interval: bool = True) -> CrossValidateTask:
    """Return the column of the action's top-1, with or without its interval."""
    return CrossValidateTask(
        target=design.study.dataset,
        setting=ACTION,
        metrics=with_intervals("top1") if interval else ["top1"],
        group=design.grouping.apart or NO_GROUP,
        folds=design.grouping.n_folds,
        split=design.study.split,
    )


def timeline_column(design: StudyDesign) -> TimelineTask:
    """Return the column of the measures of whole recordings."""
    return TimelineTask(
        target=design.study.dataset,
        setting=TIMELINE,
        group=design.grouping.apart or NO_GROUP,
        folds=design.grouping.n_timeline_folds or design.study.folds,
        split=design.study.split,
        background=design.study.background,
    )


def unknown_column(design: StudyDesign) -> UnseenClassesTask:
    """Return the column of the errors of `unknown`, on the same folds as the action."""
    return UnseenClassesTask(
        target=design.study.dataset,
        setting=UNKNOWN,
        gain_over=ACTION,
        group=design.grouping.apart or NO_GROUP,
        folds=design.grouping.n_folds,
        split=design.study.split,
    )


def reconstruction_column(design: StudyDesign) -> ReconstructTask:
    """Return the column of how well frames can be rebuilt. It always uses folds."""
    return ReconstructTask(
        target=design.study.dataset,
        setting=RECONSTRUCTION,
        group=design.grouping.group or NO_GROUP,
        recording=design.grouping.recording,
        folds=design.study.folds,
    )


def naming_column(
    design: StudyDesign, attack: SensitiveAttribute, setting: str, *, p_value: bool = True
) -> AuditTask:
    """Return the column in which attackers name the values of a sensitive column.

    Args:
        setting: The attack's `name`, which keeps recordings apart, or its `same_recording`.
        p_value: Whether the result is tested against permuted values.
    """
    metrics = with_intervals("mae") if attack.numeric else CLASS_METRICS
    if p_value:
        metrics = [*metrics, _p_value_metric(attack)]
    return AuditTask(
        target=design.study.dataset,
        # A column's name may hold braces, so it is filled in last.
        setting="{attribute}" + setting.removeprefix(attack.name),
        metrics=metrics,
        attribute=attack.name,
        numeric=attack.numeric,
        group=design.grouping.group or NO_GROUP,
        recording=design.grouping.recording if setting == attack.name else None,
        folds=design.study.folds,
        split=design.study.split,
    )


def further_threat_columns(design: StudyDesign, attack: SensitiveAttribute) -> list[AuditTask]:
    """Return the columns of the threats beyond naming. An identity has two more than others."""
    naming = naming_column(design, attack, attack.setting)
    gains = with_intervals(attack.metric, attack.gain)
    threats: dict[Threat, list[str]] = {"beyond_action": [*gains, _p_value_metric(attack)]}
    if attack.identity:
        threats["other_actions"] = [*CLASS_METRICS, "p_value"]
        threats["linking"] = [*with_intervals("auc", "eer"), "p_value"]

    columns = []
    for threat, metrics in threats.items():
        setting = f"{naming.setting}/{_THREAT_ENDINGS[threat]}"
        changes = {"threat": threat, "setting": setting, "metrics": metrics}
        columns.append(naming.model_copy(update=changes))
    return columns


def _p_value_metric(attack: SensitiveAttribute) -> str:
    return "mae_p_value" if attack.numeric else "p_value"
