"""Plots of accuracy by class."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.plots.cells import action_cells, require_table
from reports.plots.style import BLUE, ORANGE, new_figure, shorten
from reports.results.confusions import (
    ClassPair,
    class_accuracies,
    commonest_mistakes,
    count_guesses,
)
from reports.specs.figure import FigureSpec

MAX_MISTAKES = 10
BARS_HEIGHT = 0.8  # of all of a class's bars together, where classes are 1 apart

# The guesses of each method, under its title.
MethodGuesses = dict[str, Counter[ClassPair]]


def plot_classes(spec: FigureSpec) -> Figure:
    """Plot each method's accuracy on each class, and the first one's commonest confusions."""
    table = require_table(spec)
    settings: dict[str, MethodGuesses] = {}
    for heading, cells in action_cells(table).items():
        settings[heading] = {cell.title: count_guesses(cell, table.splits) for cell in cells}

    heights = [_panel_height(methods) for methods in settings.values()]
    figure = new_figure(sum(heights) + 1)
    if not settings:
        return figure
    panels = figure.subfigures(len(settings), squeeze=False, height_ratios=heights).flat
    for panel, (heading, methods) in zip(panels, settings.items(), strict=True):
        accuracy_axes, mistakes_axes = panel.subplots(1, 2)
        _draw_accuracies(accuracy_axes, methods)
        accuracy_axes.set_title(heading)
        panel.legend(loc="outside lower left", fontsize=8, frameon=False)
        _draw_mistakes(mistakes_axes, _first_method(methods))
    return figure


def plot_gains(spec: FigureSpec) -> Figure:
    """Plot two methods' accuracy on each class in the last setting, sorted by the first's lead."""
    table = require_table(spec)
    heading, cells = list(action_cells(table).items())[-1]
    accuracies = [class_accuracies(count_guesses(cell, table.splits)) for cell in cells]
    classes = sorted(accuracies[0], key=lambda name: accuracies[0][name] - accuracies[-1][name])

    figure = new_figure(0.18 * len(classes) + 2)
    axes = figure.subplots()
    bar_height = BARS_HEIGHT / 2
    shifts = (bar_height / 2, -bar_height / 2)
    colours = (BLUE, ORANGE)
    for cell, by_class, shift, colour in zip(cells, accuracies, shifts, colours, strict=False):
        positions = np.arange(len(classes)) + shift
        widths = [by_class[name] for name in classes]
        axes.barh(positions, widths, bar_height, color=colour, label=cell.title)
    _label_classes(axes, [shorten(name, 70) for name in classes])
    axes.set_title(heading)
    below_the_axes = (0, -0.6 / figure.get_figheight())
    axes.legend(loc="upper left", bbox_to_anchor=below_the_axes, frameon=False)
    return figure


def _first_method(methods: MethodGuesses) -> Counter[ClassPair]:
    return next(iter(methods.values()))


def _panel_height(methods: MethodGuesses) -> float:
    """Return the inches that one setting needs for its classes, and for its titles."""
    n_classes = len(class_accuracies(_first_method(methods)))
    return max(0.16 * n_classes, 2.2) + 1


def _draw_accuracies(axes: Axes, methods: MethodGuesses) -> None:
    first_accuracies = class_accuracies(_first_method(methods))
    classes = sorted(first_accuracies, key=lambda name: first_accuracies[name])
    bar_height = BARS_HEIGHT / len(methods)
    for number, (title, counts) in enumerate(methods.items()):
        accuracies = class_accuracies(counts)
        positions = np.arange(len(classes)) - (number + 0.5) * bar_height + BARS_HEIGHT / 2
        axes.barh(positions, [accuracies[name] for name in classes], bar_height, label=title)
    _label_classes(axes, [shorten(name) for name in classes])


def _label_classes(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels, fontsize=8)
    axes.set(xlim=(0, 100), ylim=(-0.6, len(labels) - 0.4), xlabel="Top-1 (%)")


def _draw_mistakes(axes: Axes, counts: Counter[ClassPair]) -> None:
    mistakes = commonest_mistakes(counts, MAX_MISTAKES)
    positions = range(len(mistakes))
    labels = [f"{shorten(truth, 22)} → {shorten(guess, 22)}" for (truth, guess), _ in mistakes]
    axes.barh(positions, [count for _, count in mistakes], color=BLUE)
    axes.set_yticks(positions, labels, fontsize=8)
    axes.set(ylim=(MAX_MISTAKES - 0.4, -0.6), xlabel="Clips", title="Commonest confusions")
    axes.locator_params(axis="x", integer=True)
