"""Figures of accuracy by class, and of what adapting costs."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure

from motion.core.scores import LABEL
from reports.outcomes import outcomes
from reports.plots import BLUE, ORANGE, blank, short, table_of
from reports.results import cell_results
from reports.settings import Cell, FigureSpec, TableSpec

CONFUSIONS = 10


def guesses(cell: Cell, table: TableSpec) -> Counter[tuple[str, str]]:
    """Count each pair of a true class and a guess, over all of a cell's trials."""
    each = outcomes(cell, cell.trials, table.splits)
    return Counter((right, guess) for x in each for _, right, guess in x.pairs(cell.targets[0]))


def class_accuracies(counts: Counter[tuple[str, str]]) -> dict[str, float]:
    totals = Counter[str]()
    for (right, _), count in counts.items():
        totals[right] += count
    return {name: 100 * counts[name, name] / total for name, total in totals.items()}


def _by_heading(table: TableSpec) -> dict[str, list[Cell]]:
    cells = [cell for cell in table.cells if not cell.unavailable and cell.targets == [LABEL]]
    return {cell.heading: [c for c in cells if c.heading == cell.heading] for cell in cells}


def per_class(spec: FigureSpec) -> Figure:
    """Each method's accuracy on each class, and the first one's commonest confusions."""
    table = table_of(spec)
    groups = {
        h: {c.title: guesses(c, table) for c in cells} for h, cells in _by_heading(table).items()
    }
    sizes = [
        max(len(class_accuracies(next(iter(g.values())))) * 0.16, 2.2) + 1 for g in groups.values()
    ]
    figure = blank(sum(sizes) + 1)
    for part, (heading, methods) in zip(_rows(figure, sizes), groups.items(), strict=True):
        (bars, errors), first = part.subplots(1, 2), next(iter(methods.values()))
        order = sorted(class_accuracies(first), key=class_accuracies(first).__getitem__)
        for number, (title, counts) in enumerate(methods.items()):
            scores, height = class_accuracies(counts), 0.8 / len(methods)
            places = np.arange(len(order)) - (number + 0.5) * height + 0.4
            bars.barh(places, [scores[name] for name in order], height, label=title)
        bars.set_yticks(range(len(order)), map(short, order), fontsize=8)
        bars.set(xlim=(0, 100), ylim=(-0.6, len(order) - 0.4), xlabel="Top-1 (%)", title=heading)
        part.legend(loc="outside lower left", fontsize=8, frameon=False)
        wrong = Counter({pair: n for pair, n in first.items() if pair[0] != pair[1]}).most_common(
            CONFUSIONS
        )
        errors.barh(range(len(wrong)), [n for _, n in wrong], color=BLUE)
        errors.set_yticks(
            range(len(wrong)),
            [f"{short(a, 22)} → {short(b, 22)}" for (a, b), _ in wrong],
            fontsize=8,
        )
        errors.set(ylim=(CONFUSIONS - 0.4, -0.6), xlabel="Clips", title="Commonest confusions")
        errors.locator_params(axis="x", integer=True)
    return figure


def gains(spec: FigureSpec) -> Figure:
    """Two methods' accuracy on each class, in the last setting, by the first one's lead."""
    table = table_of(spec)
    groups = _by_heading(table)
    heading, cells = list(groups.items())[-1]
    scores = [class_accuracies(guesses(cell, table)) for cell in cells]
    order = sorted(scores[0], key=lambda name: scores[0][name] - scores[-1][name])
    figure = blank(0.18 * len(order) + 2)
    axes = figure.subplots()
    for cell, each, shift, colour in zip(cells, scores, (0.2, -0.2), (BLUE, ORANGE), strict=False):
        axes.barh(
            np.arange(len(order)) + shift,
            [each[n] for n in order],
            0.4,
            color=colour,
            label=cell.title,
        )
    axes.set_yticks(range(len(order)), [short(name, 70) for name in order], fontsize=8)
    axes.set(xlim=(0, 100), ylim=(-0.6, len(order) - 0.4), xlabel="Top-1 (%)")
    axes.set_title(heading)
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.6 / figure.get_figheight()), frameon=False)
    return figure


def parameters(spec: FigureSpec) -> Figure:
    table = table_of(spec)
    cells = next(reversed(_by_heading(table).values()), [])
    counts = [
        outcomes(c, c.trials, table.splits)[0].scores.facts["parameters_adapted"] for c in cells
    ]
    accuracies = [cell_results(cell, table.splits)[0].value for cell in cells]
    figure = blank(0.35 * len(cells) + 1.5)
    axes = figure.subplots()
    bars = axes.barh(range(len(cells)), np.array(counts) / 1e6, color=BLUE)
    axes.bar_label(bars, [f"top-1 {value:.1f}%" for value in accuracies], padding=4, fontsize=8)
    axes.set_yticks(range(len(cells)), [short(cell.title, 70) for cell in cells], fontsize=8)
    axes.set(xlabel="Parameters adapted, with the classifier's (millions)", xmargin=0.2)
    axes.invert_yaxis()
    return figure


def _rows(figure: Figure, heights: list[float]) -> list[Figure]:
    return (
        list(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
        if heights
        else []
    )
