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
from reports.study.conclusion.wording import capitalise
from reports.study.estimates import StudyEstimate
from reports.study.summary import StudySummary

BASELINE_TITLES = {
    CHANCE: "Chance",
    MAJORITY: "Always the commonest",
    ACTION_ONLY: "The action alone",
}
REJECTION_TITLES = {
    "unknown_below": "Unknown, if no class is as probable as",
    "false_unknown": "Known actions that are called unknown",
    "missed_unknown": "Unseen actions that are given a class",
}
THRESHOLD_NOTE = (
    "The threshold is set to pass 19 in 20 held-out clips. For unseen actions, each fold is "
    "trained again without some classes, and tested on those."
)
LINKING_NOTE = "In linking, chance is 50%, and a lower error rate reveals more."
RECONSTRUCTION_NOTE = (
    "At 0% or less, a rebuilt frame is no better than the mean of the training frames."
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
    """One table of the page. Its `notes` give the baselines, and say why a row is left out."""

    title: str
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
    return _fill_panel(summary, f"The action: {clips} recognised", rows, notes)


def _threshold_panel(summary: StudySummary) -> Panel:
    learner = summary.study.learners[0]
    rows = [RowSpec(title, learner, UNKNOWN, metric) for metric, title in REJECTION_TITLES.items()]
    return _fill_panel(summary, "The model's threshold for unknown motion", rows, [THRESHOLD_NOTE])


def _reconstruction_panel(summary: StudySummary) -> Panel:
    row = RowSpec("Less error than the mean picture", WHOLE_CLIP, RECONSTRUCTION, "explained")
    return _fill_panel(summary, "Rebuilding the picture", [row], [RECONSTRUCTION_NOTE])


def _threats_panel(summary: StudySummary, attribute: SensitiveAttribute) -> Panel:
    """Return the headline attacker's estimates of one attribute, under each threat."""
    notes = [*_baseline_notes(summary, attribute.setting, attribute.metric), *attribute.notes]
    if attribute.same_recording:
        chance = summary.estimate(CHANCE, None, attribute.same_recording, attribute.metric)
        if chance:
            notes.append(f"Within a recording, chance gives {chance.text}.")
    if attribute.identity:
        notes.append(LINKING_NOTE)
    unit = "mean error, so lower reveals more" if attribute.numeric else "clips named rightly"
    title = f"{capitalise(attribute.name)}: {unit}"
    return _fill_panel(summary, title, _threat_rows(attribute), notes)


def _threat_rows(attribute: SensitiveAttribute) -> list[RowSpec]:
    metric = attribute.metric
    apart = ", other recordings" if attribute.same_recording else ""
    rows = [
        RowSpec(f"Whole clip{apart}", WHOLE_CLIP, attribute.name, metric),
        RowSpec(f"One frame{apart}", ONE_FRAME, attribute.name, metric),
    ]
    if attribute.same_recording:
        rows.append(
            RowSpec("Whole clip, same recording", WHOLE_CLIP, attribute.same_recording, metric)
        )
    with_action = f"{attribute.setting}/{WITH_ACTION}"
    rows += [
        RowSpec("With the action's help", WHOLE_CLIP, with_action, metric),
        RowSpec("Gain over the action alone", WHOLE_CLIP, with_action, attribute.gain),
    ]
    if attribute.identity:
        other_actions = f"{attribute.setting}/{OTHER_ACTIONS}"
        linking = f"{attribute.setting}/{LINKING}"
        linked = "strangers" if attribute.names_people else "unseen values"
        rows += [
            RowSpec("Trained on other actions", WHOLE_CLIP, other_actions, metric),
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
    panel = _fill_panel(summary, f"{capitalise(attribute.name)}: {subject}", rows, notes=[])
    return panel._replace(notes=[])


def _baseline_notes(summary: StudySummary, setting: str, metric: str) -> list[str]:
    notes = []
    for baseline, title in BASELINE_TITLES.items():
        estimate = summary.estimate(baseline, None, setting, metric)
        if estimate:
            notes.append(f"{title} gives {estimate.text}.")
    return notes


def _fill_panel(
    summary: StudySummary, title: str, row_specs: list[RowSpec], notes: list[str]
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
        f"Unavailable ({'; '.join(titles)}): {reason}."
        for reason, titles in titles_by_reason.items()
    ]
    return Panel(title, representations, rows, [*notes, *unavailable])


def _first_reason(summary: StudySummary, row: RowSpec) -> str:
    for representation in summary.study.stored_inputs:
        reason = summary.why_unavailable(row.learner, representation, row.setting, row.metric)
        if reason:
            return reason
    return ""
