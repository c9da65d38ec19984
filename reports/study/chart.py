"""Lay out accuracy against leakage. The page draws it as SVG, so its text is the browser's."""

import math
from itertools import count
from typing import NamedTuple

from reports.settings import Sensitive, Shown
from reports.study.summary import Figure, StudySummary

LEFT, TOP, WIDTH, HEIGHT = 44, 16, 296, 240  # of the plot, within a box of 360 by 300
RADIUS = 9

Place = tuple[float, float]


class Mark(NamedTuple):
    """A dot lies `at` the figures. Its numbered `badge` lies near that, clear of all others."""

    shown: Shown
    accuracy: Figure
    leakage: Figure
    at: Place
    badge: Place
    ends: tuple[float, float]  # the heights of the leakage's interval


class Guide(NamedTuple):
    """The line of a baseline: its name, and its place along its axis."""

    name: str
    at: float


class Chart(NamedTuple):
    """`ticks` are each height and its text. The guides are those of the stronger baselines."""

    column: Sensitive
    marks: list[Mark]
    leakage_guide: Guide
    action_guide: Guide
    ticks: list[tuple[float, str]]


def chart(summary: StudySummary, column: Sensitive) -> Chart | None:
    """Higher always means more leakage, so an error grows downward."""
    found = [
        (shown, accuracy, leakage)
        for shown in summary.facts.inputs
        if (accuracy := summary.accuracy(shown))
        and (leakage := summary.leakage(column, shown, column.setting))
    ]
    for_leakage = summary.baseline(column.setting, column.metric)
    for_action = summary.baseline("action", "top1")
    if not (found and for_leakage and for_action):
        return None
    guess, most = for_leakage.figure, 100.0
    if column.numeric:
        largest = 1.1 * max(guess.value, *(x.value for *_, x in found), 1e-9)
        unit = 10 ** math.floor(math.log10(largest / 4))
        most = 4 * unit * math.ceil(largest / 4 / unit)

    def height(value: float) -> float:
        share = min(max(value / most, 0), 1)
        return TOP + HEIGHT * (share if column.numeric else 1 - share)

    dots = [(LEFT + WIDTH * x.value / 100, height(y.value)) for _, x, y in found]
    marks = [
        Mark(shown, x, y, at, badge, (height(y.low or 0), height(y.high or most)))
        for (shown, x, y), at, badge in zip(found, dots, badges(dots), strict=True)
    ]
    ticks = [(height(most * n / 4), guess.number(most * n / 4)) for n in range(5)]
    leakage_guide = Guide(for_leakage.name, height(guess.value))
    action_guide = Guide(for_action.name, LEFT + WIDTH * for_action.figure.value / 100)
    return Chart(column, marks, leakage_guide, action_guide, ticks)


def badges(dots: list[Place]) -> list[Place]:
    """Return the nearest free place for each dot's badge, on a spiral around it."""
    placed: list[Place] = []
    for x, y in dots:
        for step in count():
            reach, angle = 2 * RADIUS + step / 2, math.pi + step * math.pi / 6
            at = x + reach * math.cos(angle), y + reach * math.sin(angle)
            inside = LEFT + RADIUS < at[0] < LEFT + WIDTH and TOP < at[1] < TOP + HEIGHT - RADIUS
            clear = all(math.dist(at, other) > 2 * RADIUS + 2 for other in placed)
            if inside and clear and all(math.dist(at, dot) > RADIUS + 5 for dot in dots):
                placed.append(at)
                break
    return placed
