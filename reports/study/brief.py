"""A study's main figures and its conclusion, for a terminal."""

import textwrap

from reports.study.conclusion import conclusion
from reports.study.summary import Figure, StudySummary

VIEWS = {"whole_clip": "from a whole clip", "frame": "from one frame"}
LIMITS = [
    "Each value of a sensitive column counts alike, and p is corrected for the number of tests.",
    "Leakage is a lower bound: a stronger attacker may find more.",
]


def brief(summary: StudySummary) -> list[str]:
    facts = summary.facts
    inputs = [shown for shown in facts.inputs if not shown.variant]
    rows = [(f"action, by {name}", name, "action", "top1") for name in facts.learners]
    for x in facts.sensitive:
        title = f"{x.setting}{' (mean error)' * x.numeric}"
        rows += [(f"{title}, {view}", name, x.setting, x.metric) for name, view in VIEWS.items()]
    lines = [["Right, % (95% interval)", *(shown.title for shown in inputs), "baseline"]]
    for title, name, *where in rows:
        figures = [summary.figure(name, shown, *where) for shown in inputs]
        baseline = summary.baseline(*where)
        guessing = f"{baseline.figure.value:.1f} ({baseline.name})" if baseline else "n/a"
        lines.append([title, *map(_text, figures), guessing])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = ["   ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    points = [textwrap.fill(f"{point.lead} {point.text}", 100) for point in conclusion(summary)]
    return [*text, "", *points, *(LIMITS if facts.sensitive else [])]


def _text(figure: Figure | None) -> str:
    if not figure:
        return "n/a"
    return f"{figure.value:.1f}{figure.mark}" + f" ({figure.interval.replace(' to ', '-')})" * bool(
        figure.interval
    )
