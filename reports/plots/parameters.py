"""The plot of what adapting costs: CDTD's Figure 5."""

from matplotlib.figure import Figure

from reports.forms.scores import load_trials
from reports.plots.cells import action_cells, cell_value, require_table
from reports.plots.style import BLUE, new_figure, shorten
from reports.specs.figure import FigureSpec


def plot_parameters(spec: FigureSpec) -> Figure:
    """Plot how many parameters each method adapts in the last setting, with its top-1."""
    table = require_table(spec)
    settings = list(action_cells(table).values())
    cells = settings[-1] if settings else []
    millions = []
    labels = []
    for cell in cells:
        (first_trial,) = load_trials(cell, cell.trials[:1], table.splits)
        millions.append(first_trial.scores.facts["parameters_adapted"] / 1e6)
        labels.append(f"top-1 {cell_value(cell, table, 'top1'):.1f}%")

    figure = new_figure(0.35 * len(cells) + 1.5)
    axes = figure.subplots()
    positions = range(len(cells))
    bars = axes.barh(positions, millions, color=BLUE)
    axes.bar_label(bars, labels, padding=4, fontsize=8)
    axes.set_yticks(positions, [shorten(cell.title, 70) for cell in cells], fontsize=8)
    axes.set(xlabel="Parameters adapted, with the classifier's (millions)", xmargin=0.2)
    axes.invert_yaxis()
    return figure
