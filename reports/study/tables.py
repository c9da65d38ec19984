"""The tables of a study's page: a column for each input, and a row for each attack."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from reports.settings import (
    LINKING,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    UNKNOWN,
    WITH_ACTION,
    Sensitive,
    Shown,
)
from reports.study.conclusion import capital
from reports.study.summary import Figure, StudySummary

# A row's title, its method less the streams, its setting and its metric.
Line = tuple[str, str, str, str]

REJECTIONS = {
    "unknown_below": "Unknown, if no class is as probable as",
    "false_unknown": "Known actions that are called unknown",
    "missed_unknown": "Unseen actions that are given a class",
}
THRESHOLD = (
    "The threshold is set to pass 19 in 20 held-out clips. For unseen actions, each fold is "
    "trained again without some classes, and tested on those."
)


class Panel(NamedTuple):
    """`notes` give the baselines, and why a row has no figures."""

    title: str
    inputs: list[Shown]
    rows: list[tuple[str, list[Figure | None]]]
    notes: list[str]


def panels(summary: StudySummary) -> Iterator[Panel]:
    facts = summary.facts
    lines = [(facts.attackers[name], name, "action", "top1") for name in facts.learners]
    yield _panel(
        summary, "The action: clips recognised", lines, _baselines(summary, "action", "top1")
    )
    lines = [(title, facts.learners[0], UNKNOWN, metric) for metric, title in REJECTIONS.items()]
    yield _panel(summary, "The model's threshold for unknown motion", lines, [THRESHOLD])
    for column in facts.sensitive:
        yield from _of_column(summary, column)
    if facts.sensitive:
        lines = [("Less error than the mean picture", "whole_clip", RECONSTRUCTION, "explained")]
        note = "At 0% or less, a rebuilt frame is no better than the mean of the training frames."
        yield _panel(summary, "Rebuilding the picture", lines, [note])


def _of_column(summary: StudySummary, column: Sensitive) -> Iterator[Panel]:
    name, setting, metric = column.name, column.setting, column.metric
    unit = "mean error, so lower reveals more" if column.numeric else "clips named rightly"
    lines = [("Whole clip", "whole_clip", name, metric), ("One frame", "frame", name, metric)]
    if column.same_recording:
        lines = [(f"{title}, other recordings", *rest) for title, *rest in lines]  # type: ignore[misc]
        lines += [("Whole clip, same recording", "whole_clip", column.same_recording, metric)]
    lines += [("With the action's help", "whole_clip", f"{setting}/{WITH_ACTION}", metric)]
    lines += [("Gain over the action alone", "whole_clip", f"{setting}/{WITH_ACTION}", column.gain)]
    if column.identity:
        lines += [
            ("Trained on other actions", "whole_clip", f"{setting}/{OTHER_ACTIONS}", metric),
            (
                f"Linking {'strangers' if column.names_people else 'unseen values'}: AUC",
                "whole_clip",
                f"{setting}/{LINKING}",
                "auc",
            ),
            ("Linking: equal error rate", "whole_clip", f"{setting}/{LINKING}", "eer"),
        ]
    notes = [*_baselines(summary, setting, metric), *column.notes]
    if chance := summary.leakage(column, None, column.same_recording or "", "chance"):
        notes.append(f"Within a recording, chance gives {chance.text}.")
    notes += ["In linking, chance is 50%, and a lower error rate reveals more."] * column.identity
    yield _panel(summary, f"{capital(name)}: {unit}", lines, notes)
    each = [(title, x, setting, metric) for x, title in summary.facts.attackers.items()]
    if (
        panel := _panel(
            summary, f"{capital(name)}: each attacker" + "'s error" * column.numeric, each, []
        )
    ).rows:
        yield panel._replace(notes=[])


def _baselines(summary: StudySummary, setting: str, metric: str) -> list[str]:
    names = {
        "chance": "Chance",
        "majority": "Always the commonest",
        "action_only": "The action alone",
    }
    found = {title: summary.figure(name, None, setting, metric) for name, title in names.items()}
    return [f"{title} gives {figure.text}." for title, figure in found.items() if figure]


def _panel(summary: StudySummary, title: str, lines: list[Line], notes: list[str]) -> Panel:
    inputs, rows = [x for x in summary.facts.inputs if not x.variant], []
    reasons = defaultdict[str, list[str]](list)
    for heading, name, *where in lines:
        if any(figures := [summary.figure(name, shown, *where) for shown in inputs]):
            rows.append((heading, figures))
        elif why := next(
            filter(None, (summary.reason(name, x, *where) for x in summary.stored)), ""
        ):
            reasons[why].append(heading)
    notes = [*notes, *(f"Unavailable ({'; '.join(x)}): {why}." for why, x in reasons.items())]
    used = [n for n in range(len(inputs)) if any(figures[n] for _, figures in rows)]
    rows = [(heading, [figures[n] for n in used]) for heading, figures in rows]
    return Panel(title, [inputs[n] for n in used], rows, notes)
