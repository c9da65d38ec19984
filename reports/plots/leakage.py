"""Accuracy against leakage, for each kind of input."""

from itertools import cycle

from matplotlib.figure import Figure

from motion.audit.results import STRONGEST
from motion.core.scores import LABEL
from motion.streams.kinds import STREAM_SETS, streams_title
from reports.plots import GREY, blank, table_of
from reports.results import cell_results
from reports.settings import Cell, FigureSpec

COLUMNS = 2
_PALETTE = ["#c0392b", "#1f6fb2", "#2e8b57", "#7d4fb3"]
COLOURS = dict(zip(map(streams_title, STREAM_SETS.values()), cycle(_PALETTE), strict=False))


def _input(cell: Cell) -> tuple[str, str]:
    """Return a cell's streams, and its row's variant."""
    return cell.streams, cell.setting.removesuffix(cell.heading) * cell.setting.endswith(
        cell.heading
    )


def _is_plotted(cell: Cell) -> bool:
    """Of an audit, only the headline and the baselines are."""
    attacker = cell.trials[0].attacker if cell.trials else None
    return attacker in (None, STRONGEST) or not cell.streams


def leakage(spec: FigureSpec) -> Figure:
    """Each attacker is set against the best action model that reads the same streams."""
    table = table_of(spec)
    metric, name = (
        ("macro_f1", "macro-F1")
        if any("macro_f1" in c.metrics for c in table.cells)
        else ("cmap", "cMAP")
    )

    def value(cell: Cell, wanted: str) -> float | None:
        return next((r.value for r in cell_results(cell, table.splits) if r.metric == wanted), None)

    actions = [
        (c, top)
        for c in table.cells
        if c.targets == [LABEL] and (top := value(c, "top1")) is not None
    ]
    attacks = [
        (c, leak)
        for c in table.cells
        if c.targets != [LABEL] and _is_plotted(c) and (leak := value(c, metric)) is not None
    ]
    headings = list(dict.fromkeys(cell.heading for cell, _ in attacks))
    rows = -(-len(headings) // COLUMNS) or 1
    figure = blank(4.2 * rows + 1)
    for number, heading in enumerate(headings, 1):
        axes = figure.add_subplot(rows, min(COLUMNS, len(headings)), number)
        alike = [pair for pair in actions if pair[0].heading == heading] or actions
        seen: list[str] = []
        for cell, leak in (pair for pair in attacks if pair[0].heading == heading):
            if not cell.streams:
                axes.axhline(
                    leak,
                    color=GREY,
                    linestyle=["--", ":", "-."][seen.count("") % 3],
                    label=cell.title,
                )
            elif tops := [top for other, top in alike if _input(other) == _input(cell)]:
                marker, colour = "osD^"[seen.count(cell.streams) % 4], COLOURS.get(cell.streams)
                axes.plot(
                    max(tops),
                    leak,
                    marker,
                    color=colour,
                    # Hollow markers of falling size show through each other.
                    markersize=max(14 - 1.2 * sum(map(bool, seen)), 4),
                    fillstyle="none",
                    label=cell.title,
                    clip_on=False,
                )
            seen.append(cell.streams)
        axes.set(
            xlim=(0, 100), ylim=(0, 100), xlabel="Action top-1 (%)", ylabel=f"Attacker's {name} (%)"
        )
        axes.set_title(heading)
    if headings:
        figure.legend(
            *figure.axes[0].get_legend_handles_labels(),
            loc="outside upper center",
            ncols=2,
            fontsize=8,
            frameon=False,
        )
    return figure
