"""Look a study's figures up in its `summary.csv`."""

import csv
from pathlib import Path
from typing import NamedTuple

from motion.files import spreadsheet_text
from reports.settings import MARK, UNDERFIT, UNDERFIT_ATTACKER, Sensitive, Shown, StudyFacts

SIGNIFICANT = 0.05


class Figure(NamedTuple):
    """A value with its 95% interval. `p` is that of its row's permutation test."""

    metric: str
    value: float
    low: float | None
    high: float | None
    p: float | None
    underfit: bool = False  # its network did not fit its training clips

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p <= SIGNIFICANT

    @property
    def in_units(self) -> bool:
        return self.metric.startswith("mae")

    @property
    def leak(self) -> float:
        """Grows with what is revealed."""
        return -self.value if self.metric == "mae" else self.value

    def number(self, value: float) -> str:
        """Errors in a column's own unit keep three digits, and percentages none after the point."""
        return f"{float(f'{value:.3g}'):z,g}" if self.in_units else f"{value:z.0f}"

    @property
    def text(self) -> str:
        return self.number(self.value) + ("" if self.in_units else "%") + self.mark

    @property
    def mark(self) -> str:
        return MARK if self.underfit else ""

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None or self.low == self.high:
            return ""
        return f"{self.number(self.low)} to {self.number(self.high)}"

    @property
    def test(self) -> str:
        return "" if self.p is None else f"p = {self.p:.2g}"


class StudySummary:
    def __init__(self, path: Path, facts: StudyFacts) -> None:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        self._rows = {(x["method"], x["setting"], x["metric"]): x for x in rows}
        self.facts = facts
        self.stored = [x for x in facts.inputs if x.is_motion and not x.variant]

    def figure(self, name: str, shown: Shown | None, setting: str, metric: str) -> Figure | None:
        """`name` is a method, less its streams. A baseline is `shown` nothing."""
        values = [self._row(name, shown, setting, x).get("value") for x in _rows_of(metric)]
        value, low, high, p = (float(x) if x else None for x in values)
        if value is None:
            return None
        source = self._row(name, shown, setting, metric)["source"]
        return Figure(metric, value, low, high, p, source.startswith(UNDERFIT))

    def underfit(self) -> list[str]:
        """Return each method and setting in which a network did not fit its training clips."""
        starts = (UNDERFIT, UNDERFIT_ATTACKER)
        rows = (x for x in self._rows.values() if x["source"].startswith(starts))
        return list(dict.fromkeys(f"{row['method']} ({row['setting']})" for row in rows))

    def reason(self, name: str, shown: Shown | None, setting: str, metric: str) -> str:
        source = self._row(name, shown, setting, metric).get("source", "")
        return "" if source.startswith("measured") else source.removeprefix("unavailable: ")

    def accuracy(self, shown: Shown) -> Figure | None:
        return self.figure(self.facts.learners[0], shown, "action", "top1")

    def leakage(
        self, column: Sensitive, shown: Shown | None, setting: str, name: str = "whole_clip"
    ) -> Figure | None:
        return self.figure(name, shown, setting, column.metric)

    def worst(
        self, setting: str, metric: str, name: str = "whole_clip"
    ) -> tuple[Shown, Figure] | None:
        """Return the stored input that reveals most."""
        found = [(x, y) for x in self.stored if (y := self.figure(name, x, setting, metric))]
        return max(found, key=lambda pair: pair[1].leak, default=None)

    def _row(self, name: str, shown: Shown | None, setting: str, metric: str) -> dict[str, str]:
        if shown:
            name, setting = (
                f"{name}_{shown.streams}",
                "/".join(filter(None, [shown.variant, setting])),
            )
        return self._rows.get((name, spreadsheet_text(setting), metric), {})


def _rows_of(metric: str) -> list[str]:
    return [
        metric,
        f"{metric}_low",
        f"{metric}_high",
        "mae_p_value" if metric.startswith("mae") else "p_value",
    ]
