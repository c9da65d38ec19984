"""The tables of a study's page: a column for each representation, and a row for each attack."""

from collections import defaultdict
from typing import NamedTuple

from motion.core.baselines import ACTION_ONLY, CHANCE, MAJORITY
from reports.specs.study import (
    ACTION,
    LINKING,
    ONE_FRAME,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    UNKNOWN,
    WHOLE_CLIP,
    WITH_ACTION,
    Representation,
    SensitiveAttribute,
)
from reports.study.conclusion.wording import quote
from reports.study.estimates import StudyEstimate
from reports.study.summary import StudySummary

BASELINE_TITLES = {
    CHANCE: "Chance",
    MAJORITY: "Always guessing the commonest answer",
    ACTION_ONLY: "Knowing only the action",
}
REJECTION_TITLES = {
    "unknown_below": "How sure the model must be to name an action",
    "false_unknown": "Clips of known actions that it calls unknown",
    "missed_unknown": "Clips of new actions that it mistakes for known ones",
}
ACTION_INTRODUCTION = "Each row is a kind of model, and each column is what that model was shown."
THRESHOLD_INTRODUCTION = (
    "When the model follows a long video or a camera (motion-predict --events), "
    'it answers "unknown" if it is not sure enough of any action. How sure it must '
    "be is set so that it names an action for 19 in 20 test clips. To see what it does with new "
    "actions, the study trained it again without some actions, and tested it on those."
)
THREATS_INTRODUCTION = "Each row is another test of the headline attacker."
ATTACKERS_INTRODUCTION = "Each row is one attacker, which sees whole clips."
RECONSTRUCTION_INTRODUCTION = (
    "An attacker redraws a frame of each test clip from its motion. The figure says how much less "
    "error that drawing has than the average picture of the training clips. At 0% or less, the "
    "motion did not help."
)


class RowSpec(NamedTuple):
    """A row's title, and what to look up for it on each representation."""

    title: str
    learner: str
    setting: str
    metric: str


class PanelRow(NamedTuple):
    """A row's title, and its estimate on each of its panel's representations."""

    title: str
    estimates: list[StudyEstimate | None]


class Panel(NamedTuple):
    """One table of the page.

    Its `introduction` says how to read it. Its `notes` give the baselines, and say why a row is
    left out.
    """

    title: str
    introduction: str
    representations: list[Representation]
    rows: list[PanelRow]
    notes: list[str]


def make_panels(summary: StudySummary) -> list[Panel]:
    """Return the page's tables. The first is that of the action, if clips are classified."""
    study = summary.study
    panels = [_action_panel(summary)] if study.clip_learners else []
    if study.learners[0] in study.clip_learners:
        panels.append(_threshold_panel(summary))
    for attribute in summary.study.sensitive:
        panels.append(_threats_panel(summary, attribute))
        attackers = _attackers_panel(summary, attribute)
        if attackers.rows:
            panels.append(attackers)
    if summary.study.sensitive:
        panels.append(_reconstruction_panel(summary))
    return panels


def _action_panel(summary: StudySummary) -> Panel:
    study = summary.study
    rows = [RowSpec(study.attackers[name], name, ACTION, "top1") for name in study.clip_learners]
    clips = "trimmed clips" if study.timeline_method else "clips"
    notes = _baseline_notes(summary, ACTION, "top1")
    return _fill_panel(summary, f"The action: {clips} recognised", ACTION_INTRODUCTION, rows, notes)


def _threshold_panel(summary: StudySummary) -> Panel:
    learner = summary.study.learners[0]
    rows = [RowSpec(title, learner, UNKNOWN, metric) for metric, title in REJECTION_TITLES.items()]
    title = "Actions that the model does not know"
    return _fill_panel(summary, title, THRESHOLD_INTRODUCTION, rows, notes=[])


def _reconstruction_panel(summary: StudySummary) -> Panel:
    row = RowSpec("Less error than the average picture", WHOLE_CLIP, RECONSTRUCTION, "explained")
    return _fill_panel(
        summary, "Rebuilding the picture", RECONSTRUCTION_INTRODUCTION, [row], notes=[]
    )


def _threats_panel(summary: StudySummary, attribute: SensitiveAttribute) -> Panel:
    """Return the headline attacker's estimates of one attribute, under each threat."""
    notes = [*_baseline_notes(summary, attribute.setting, attribute.metric), *attribute.notes]
    if attribute.same_recording:
        chance = summary.estimate(CHANCE, None, attribute.same_recording, attribute.metric)
        if chance:
            notes.append(f"In the same recordings, chance gives {chance.text}.")
    if attribute.numeric:
        title = f"Guessing {quote(attribute.name)}: the average error, so lower reveals more"
    else:
        title = f"Guessing {quote(attribute.name)}: the share of clips that are right"
    return _fill_panel(summary, title, THREATS_INTRODUCTION, _threat_rows(attribute), notes)


def _threat_rows(attribute: SensitiveAttribute) -> list[RowSpec]:
    metric = attribute.metric
    apart = ", trained on other recordings" if attribute.same_recording else ""
    rows = [
        RowSpec(f"From a whole clip{apart}", WHOLE_CLIP, attribute.name, metric),
        RowSpec(f"From one frame{apart}", ONE_FRAME, attribute.name, metric),
    ]
    if attribute.same_recording:
        title = "From a whole clip, trained on the same recordings"
        rows.append(RowSpec(title, WHOLE_CLIP, attribute.same_recording, metric))
    with_action = f"{attribute.setting}/{WITH_ACTION}"
    gain_title = "Its gain over knowing only the action"
    if attribute.numeric:
        gain_title += " (here higher reveals more)"
    rows += [
        RowSpec("When it also uses the action", WHOLE_CLIP, with_action, metric),
        RowSpec(gain_title, WHOLE_CLIP, with_action, attribute.gain),
    ]
    if attribute.identity:
        other_actions = f"{attribute.setting}/{OTHER_ACTIONS}"
        linking = f"{attribute.setting}/{LINKING}"
        linked = "strangers" if attribute.names_people else "unseen values"
        rows += [
            RowSpec("On actions that it was not trained on", WHOLE_CLIP, other_actions, metric),
            RowSpec(f"Linking {linked}: AUC", WHOLE_CLIP, linking, "auc"),
            RowSpec("Linking: equal error rate", WHOLE_CLIP, linking, "eer"),
        ]
    return rows


def _attackers_panel(summary: StudySummary, attribute: SensitiveAttribute) -> Panel:
    """Return each single attacker's estimates of one attribute. It has no notes."""
    rows = [
        RowSpec(title, attacker, attribute.setting, attribute.metric)
        for attacker, title in summary.study.attackers.items()
    ]
    subject = "each attacker's error" if attribute.numeric else "each attacker"
    title = f"Guessing {quote(attribute.name)}: {subject}"
    panel = _fill_panel(summary, title, ATTACKERS_INTRODUCTION, rows, notes=[])
    return panel._replace(notes=[])


def _baseline_notes(summary: StudySummary, setting: str, metric: str) -> list[str]:
    notes = []
    for baseline, title in BASELINE_TITLES.items():
        estimate = summary.estimate(baseline, None, setting, metric)
        if estimate:
            notes.append(f"{title} gives {estimate.text}.")
    return notes


def _fill_panel(
    summary: StudySummary, title: str, introduction: str, row_specs: list[RowSpec], notes: list[str]
) -> Panel:
    """Look the rows up. Empty rows and columns are left out, and a note says why a row is."""

    def look_up(row: RowSpec, representation: Representation) -> StudyEstimate | None:
        return summary.estimate(row.learner, representation, row.setting, row.metric)

    representations = [
        representation
        for representation in summary.study.main_inputs
        if any(look_up(row, representation) for row in row_specs)
    ]
    rows = []
    titles_by_reason = defaultdict(list)
    for row in row_specs:
        estimates = [look_up(row, representation) for representation in representations]
        if any(estimates):
            rows.append(PanelRow(row.title, estimates))
            continue
        reason = _first_reason(summary, row)
        if reason:
            titles_by_reason[reason].append(row.title)

    unavailable = [
        f"Not measured ({'; '.join(titles)}): {reason}."
        for reason, titles in titles_by_reason.items()
    ]
    return Panel(title, introduction, representations, rows, [*notes, *unavailable])


def _first_reason(summary: StudySummary, row: RowSpec) -> str:
    for representation in summary.study.stored_inputs:
        reason = summary.why_unavailable(row.learner, representation, row.setting, row.metric)
        if reason:
            return reason
    return ""
