"""A study's main figures and its conclusion, for a terminal."""

import textwrap

from motion.core.baselines import MAJORITY
from reports.specs.study import ACTION, ONE_FRAME, WHOLE_CLIP
from reports.specs.timeline import CLASS_METRICS, TIMELINE
from reports.study.conclusion import conclusion, recognition_findings
from reports.study.conclusion.wording import Finding
from reports.study.estimates import StudyEstimate
from reports.study.glossary import Glossary, Word
from reports.study.summary import StudySummary
from reports.study.timeline.figures import ClassFigures, TimelineFigures, timeline_figures

LINE_WIDTH = 100
COLUMN_GAP = "   "
MAX_CLASSES = 20
CLASS_TITLES = (  # of `CLASS_METRICS`
    *("segments", "recall", "precision", "false/hour"),
    *("threshold", "alerted", "false alerts/hour", "delay"),
)
VIEWS = {WHOLE_CLIP: "from a whole clip", ONE_FRAME: "from one frame"}
ATTACK_CAPTION = "A row that names a sensitive column shows how well an attacker guesses it."
# The terminal's reader has run the study, while the page is also for those who are no experts.
KNOWN_TO_RESEARCHERS = (
    *("RGB", "Flow", "Class", "Model", "Network"),
    *("Sensitive column", "Chance", "Interval"),
)
LIMITS = [
    "An attacker's score counts each value of a column (such as each person) equally.",
    "Leakage is a lower bound: a stronger attacker may find more.",
]


def brief(summary: StudySummary) -> list[str]:
    """Return the lines to print: tables of the main figures, and then the conclusion.

    Each part follows the definitions of the words that it is the first to use.
    """
    glossary = Glossary(known=KNOWN_TO_RESEARCHERS)
    lines = []
    for part in _parts(summary):
        new_words = glossary.introduce("\n".join(part))
        if new_words:
            lines += [*map(_definition, new_words), ""]
        lines += [*part, ""]
    return lines[:-1]


def headline(summary: StudySummary) -> list[str]:
    """Return the conclusion's first paragraph, which needs only the study's table `accuracy`."""
    return [_paragraph(finding) for finding in recognition_findings(summary)[:1]]


def _parts(summary: StudySummary) -> list[list[str]]:
    """Return the lines of each table, and last those of the conclusion."""
    study = summary.study
    parts = []
    timeline = timeline_figures(summary)
    if timeline:
        parts.append(_align(_timeline_figures(timeline)))
        parts.append(_class_lines(timeline.classes))
    if study.clip_learners or study.sensitive:
        caption = [ATTACK_CAPTION] if study.sensitive else []
        parts.append([*caption, *_align(_main_figures(summary))])
    findings = [_paragraph(finding) for finding in conclusion(summary)]
    parts.append([*findings, *LIMITS] if study.sensitive else findings)
    return parts


def _definition(word: Word) -> str:
    return textwrap.fill(f"{word.term}: {word.meaning}", LINE_WIDTH, subsequent_indent="  ")


def _paragraph(finding: Finding) -> str:
    return textwrap.fill(f"{finding.lead} {finding.text}", LINE_WIDTH)


def _timeline_figures(timeline: TimelineFigures) -> list[list[str]]:
    rows = [["Whole recordings, % (interval)", TIMELINE, MAJORITY]]
    for estimate, majority in timeline.measures:
        baseline = f"{majority.value:.1f}" if majority else "n/a"
        rows.append([estimate.metric.title, _format_estimate(estimate), baseline])
    return rows


def _class_lines(classes: list[ClassFigures]) -> list[str]:
    """Return a table of the classes, the weakest first, without their intervals."""
    rows = [["Class", *CLASS_TITLES]]
    for figures in classes[:MAX_CLASSES]:
        estimates = [figures.estimates.get(metric) for metric in CLASS_METRICS]
        rows.append([figures.label, *(one.text if one else "n/a" for one in estimates)])
    lines = _align(rows)
    if len(classes) > MAX_CLASSES:
        lines.append(f"The report has the other {len(classes) - MAX_CLASSES} classes.")
    return [*lines, "Alerts miss events. This is no medical device."]


def _main_figures(summary: StudySummary) -> list[list[str]]:
    """Return a header, a row for each learner, and one for each attribute and view."""
    study = summary.study
    titles = [representation.title for representation in study.main_inputs]
    clips = "Trimmed clips" if study.timeline_method and study.clip_learners else "Clips"
    rows = [[f"{clips} right, % (interval)", *titles, "guessing"]]
    for learner in study.clip_learners:
        rows.append([f"action, by {learner}", *_format_row(summary, learner, ACTION, "top1")])
    for attribute in study.sensitive:
        title = f"{attribute.setting} (average error)" if attribute.numeric else attribute.setting
        for attacker, view in VIEWS.items():
            figures = _format_row(summary, attacker, attribute.setting, attribute.metric)
            rows.append([f"{title}, {view}", *figures])
    return rows


def _format_row(summary: StudySummary, learner: str, setting: str, metric: str) -> list[str]:
    """Return a learner's figure on each representation, and then the baseline's."""
    texts = []
    for representation in summary.study.main_inputs:
        texts.append(_format_estimate(summary.estimate(learner, representation, setting, metric)))
    baseline = summary.baseline(setting, metric)
    texts.append(f"{baseline.estimate.value:.1f} ({baseline.name})" if baseline else "n/a")
    return texts


def _format_estimate(estimate: StudyEstimate | None) -> str:
    if not estimate:
        return "n/a"
    text = f"{estimate.value:.1f}{estimate.mark}"
    if estimate.interval_text:
        interval = estimate.interval_text.replace(" to ", "-")
        text += f" ({interval})"
    return text


def _align(rows: list[list[str]]) -> list[str]:
    """Pad each column to the width of its longest text."""
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    lines = []
    for row in rows:
        padded = [text.ljust(width) for text, width in zip(row, widths, strict=True)]
        lines.append(COLUMN_GAP.join(padded).rstrip())
    return lines
