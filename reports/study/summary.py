"""Look a study's figures up in its `summary.csv`."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import ROUND_UP, Context
from pathlib import Path
from typing import NamedTuple

from motion.core.files import spreadsheet_text
from reports.settings import (
    LINKING,
    MARK,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    UNDERFIT,
    UNDERFIT_ATTACKER,
    WITH_ACTION,
    Sensitive,
    Shown,
    StudyFacts,
)
from reports.study.correction import Evidence, corrected, p_from_interval

SIGNIFICANT = 0.05
BASELINES = {"chance": "chance", "majority": "always the commonest"}

RowKey = tuple[str, str, str]  # a method, a setting and a metric


class Baseline(NamedTuple):
    """The stronger of chance and the majority."""

    name: str
    figure: "Figure"

    @property
    def text(self) -> str:
        return f"{BASELINES[self.name]} {self.figure.text}"


class Figure(NamedTuple):
    """A value with its 95% interval. `p` is its row's, corrected for the number of tests."""

    metric: str
    value: float
    low: float | None
    high: float | None
    p: float | None
    underfit: bool = False  # its network did not fit its training clips

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p <= SIGNIFICANT + 1e-9

    @property
    def in_units(self) -> bool:
        return self.metric.startswith("mae")

    @property
    def leak(self) -> float:
        """Grows with what is revealed."""
        return -self.value if self.metric == "mae" else self.value

    def clearly_beats(self, other: "Figure") -> bool:
        """Tell whether the whole interval is better than another figure."""
        if self.low is None or self.high is None:
            return False
        return self.high < other.value if self.metric == "mae" else self.low > other.value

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
        """The p is rounded up, so that one which just fails never reads as 0.05."""
        if self.p is None:
            return ""
        return f"corrected p = {Context(2, ROUND_UP).create_decimal(f'{self.p:.6f}').normalize():f}"


class StudySummary:
    def __init__(self, path: Path, facts: StudyFacts) -> None:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        self._rows = {(x["method"], x["setting"], x["metric"]): x for x in rows}
        self.facts = facts
        self.stored = facts.motion
        self.families = len({column.name for column in facts.sensitive if column.testable})
        self._corrected: dict[RowKey, float] = {}
        # The footage itself is only a yardstick, so its tests lend those of motion no strength.
        for is_motion in (True, False):
            self._correct([shown for shown in facts.inputs if shown.is_motion == is_motion])

    def figure(self, name: str, shown: Shown | None, setting: str, metric: str) -> Figure | None:
        """`name` is a method, less its streams. A baseline is `shown` nothing."""
        ends = ("", "_low", "_high")
        value, low, high = (self._value(name, shown, setting, metric + end) for end in ends)
        if value is None:
            return None
        p = self._corrected.get(_key(name, shown, setting, _p_metric(metric)))
        source = self._row(name, shown, setting, metric)["source"]
        return Figure(metric, value, low, high, p, source.startswith(UNDERFIT))

    def baseline(self, setting: str, metric: str) -> Baseline | None:
        """Return what can be had without looking at a clip. Where they round alike, chance."""
        figures = {name: self.figure(name, None, setting, metric) for name in BASELINES}
        found = [Baseline(name, figure) for name, figure in figures.items() if figure]
        if len({each.figure.text for each in found}) == 1:
            return found[0]
        return max(found, key=lambda each: each.figure.leak, default=None)

    def missing(self, name: str, shown: Shown, setting: str, metric: str) -> tuple[int, int] | None:
        """Return how many of a figure's test clips were scored and were not, if any was not."""
        data = self._row(name, shown, setting, metric).get("data", "")
        if not (counts := re.search(r"\((\d+) of (\d+) test clips missing\)$", data)):
            return None
        missing, listed = map(int, counts.groups())
        return listed - missing, missing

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
        """Return the stored input that reveals most. One that was shown to leak comes first."""
        found = [(x, y) for x in self.stored if (y := self.figure(name, x, setting, metric))]
        return max(found, key=lambda pair: (pair[1].significant, pair[1].leak), default=None)

    def _correct(self, inputs: list[Shown]) -> None:
        """Correct the tests on some inputs. Reconstruction is no column, and is corrected apart."""
        columns = defaultdict[str, dict[RowKey, Evidence]](dict)
        for column in self.facts.sensitive:
            columns[column.name].update(self._tests_of(column, inputs))
        for family in columns.values():
            self._corrected |= corrected(family, self.families)
        rebuilt = dict(self._tests(["whole_clip"], inputs, RECONSTRUCTION, "explained"))
        self._corrected |= corrected(rebuilt, 1)

    def _tests_of(
        self, column: Sensitive, inputs: list[Shown]
    ) -> Iterator[tuple[RowKey, Evidence]]:
        """Yield a column's tests. The single attackers of one input count as much as one test."""
        metric = column.metric
        for setting in filter(None, [column.name, column.same_recording]):
            for view in ("whole_clip", "frame"):
                yield from self._tests([view], inputs, setting, metric)
            yield from self._tests(list(self.facts.attackers), inputs, setting, metric)
            if any(shown.is_motion for shown in inputs):
                yield from self._tests(["action_only"], [None], setting, metric)
        threats = {WITH_ACTION: column.gain}
        if not column.numeric:
            threats |= {OTHER_ACTIONS: metric, LINKING: "auc"}
        for threat, own in threats.items():
            yield from self._tests(["whole_clip"], inputs, f"{column.setting}/{threat}", own)

    def _tests(
        self, names: list[str], inputs: Sequence[Shown | None], setting: str, metric: str
    ) -> Iterator[tuple[RowKey, Evidence]]:
        for shown in inputs:
            each = {name: self._own_p(name, shown, setting, metric) for name in names}
            tested = {name: p for name, p in each.items() if p is not None}
            for name, p in tested.items():
                yield _key(name, shown, setting, _p_metric(metric)), Evidence(p, 1 / len(tested))

    def _own_p(self, name: str, shown: Shown | None, setting: str, metric: str) -> float | None:
        """A learner outside the panel has no permutation test, so its interval stands in."""
        if (p := self._value(name, shown, setting, _p_metric(metric))) is not None:
            return p
        value, low = (self._value(name, shown, setting, metric + end) for end in ("", "_low"))
        chance = self._value("chance", None, setting, metric)
        if metric != "balanced_top1" or value is None or low is None or chance is None:
            return None
        return p_from_interval(value, low, chance)

    def _value(self, name: str, shown: Shown | None, setting: str, metric: str) -> float | None:
        value = self._row(name, shown, setting, metric).get("value")
        return float(value) if value else None

    def _row(self, name: str, shown: Shown | None, setting: str, metric: str) -> dict[str, str]:
        return self._rows.get(_key(name, shown, setting, metric), {})


def _key(name: str, shown: Shown | None, setting: str, metric: str) -> RowKey:
    if shown:
        name = f"{name}_{shown.streams}"
        setting = "/".join(filter(None, [shown.variant, setting]))
    return name, spreadsheet_text(setting), metric


def _p_metric(metric: str) -> str:
    return "mae_p_value" if metric.startswith("mae") else "p_value"
