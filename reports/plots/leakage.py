"""The plot of accuracy against leakage, for each kind of input."""

import math
from collections import Counter
from itertools import cycle
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motion.core.scores import LABEL
from motion.streams.kinds import STREAM_SETS, streams_title
from reports.plots.cells import cell_value, require_table
from reports.plots.style import BLUE, GREY, RED, new_figure
from reports.specs.figure import FigureSpec
from reports.specs.table import Cell, TableSpec

MAX_COLUMNS = 2
_PALETTE = [RED, BLUE, "#2e8b57", "#7d4fb3"]
_STREAM_TITLES = [streams_title(kinds) for kinds in STREAM_SETS.values()]
STREAM_COLOURS = dict(zip(_STREAM_TITLES, cycle(_PALETTE), strict=False))
MARKERS = "osD^"  # for the attackers of one input, in turn
LINE_STYLES = ["--", ":", "-."]  # for the baselines, in turn


class CellValue(NamedTuple):
    cell: Cell
    value: float


def plot_leakage(spec: FigureSpec) -> Figure:
    """Plot each attacker against the best action model that reads the same streams."""
    table = require_table(spec)
    if any("macro_f1" in cell.metrics for cell in table.cells):
        metric = "macro_f1"
        y_label = "Attacker's macro-F1 (%)"
    else:
        metric = "cmap"
        y_label = "Attacker's cMAP (%)"
    actions = _values([cell for cell in table.cells if cell.targets == [LABEL]], table, "top1")
    attacks = _values([cell for cell in table.cells if cell.targets != [LABEL]], table, metric)

    headings = list(dict.fromkeys(attack.cell.heading for attack in attacks))
    n_rows = max(math.ceil(len(headings) / MAX_COLUMNS), 1)
    n_columns = min(MAX_COLUMNS, len(headings))
    figure = new_figure(4.2 * n_rows + 1)
    for number, heading in enumerate(headings, 1):
        axes = figure.add_subplot(n_rows, n_columns, number)
        _draw_attacks(axes, _under(heading, attacks), _under(heading, actions) or actions)
        axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="Action top-1 (%)", ylabel=y_label)
        axes.set_title(heading)
    if headings:
        handles, labels = figure.axes[0].get_legend_handles_labels()
        figure.legend(
            handles, labels, loc="outside upper center", ncols=2, fontsize=8, frameon=False
        )
    return figure


def _values(cells: list[Cell], table: TableSpec, metric: str) -> list[CellValue]:
    """Return those of some cells that have a value of a metric, with that value."""
    values = []
    for cell in cells:
        value = cell_value(cell, table, metric)
        if value is not None:
            values.append(CellValue(cell, value))
    return values


def _under(heading: str, values: list[CellValue]) -> list[CellValue]:
    return [value for value in values if value.cell.heading == heading]


def _draw_attacks(axes: Axes, attacks: list[CellValue], actions: list[CellValue]) -> None:
    """Draw a level line for each baseline, which reads no streams, and a marker for the others."""
    n_baselines = 0
    n_attackers: Counter[str] = Counter()  # so far, of each input
    for cell, leakage in attacks:
        if not cell.streams:
            line_style = LINE_STYLES[n_baselines % len(LINE_STYLES)]
            axes.axhline(leakage, color=GREY, linestyle=line_style, label=cell.title)
            n_baselines += 1
            continue
        accuracies = [action.value for action in actions if action.cell.streams == cell.streams]
        if accuracies:
            axes.plot(
                max(accuracies),
                leakage,
                MARKERS[n_attackers[cell.streams] % len(MARKERS)],
                color=STREAM_COLOURS.get(cell.streams),
                # Hollow markers of falling size show through each other.
                markersize=max(14 - 1.2 * n_attackers.total(), 4),
                fillstyle="none",
                label=cell.title,
                clip_on=False,
            )
        n_attackers[cell.streams] += 1
