"""Each kind of figure: a function from its spec to a matplotlib figure."""

from matplotlib.figure import Figure

from reports.settings import FigureSpec, TableSpec

BLUE, ORANGE, GREY = "#1f6fb2", "#d9730d", "#777777"
WIDTH = 10  # inches


def blank(height: float) -> Figure:
    return Figure((WIDTH, height), layout="constrained")


def table_of(spec: FigureSpec) -> TableSpec:
    assert spec.table is not None
    return spec.table


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
