"""The layouts of the papers' figures, which are in `config/figures.yaml`."""

from motion.core.files import read_yaml
from motion.core.settings import Settings
from reports.specs.figure import FigureKind
from workflow.config.layers import CONFIG


class FigureLayout(Settings):
    """One figure. It is drawn from a table's cells, or from benchmarks.

    Attributes:
        table: The table under which a report shows it, and whose cells it may draw.
        methods: The rows of that table to draw. By default all are.
        source: The role or benchmark of the base classes.
        target: The role or benchmark whose clips are drawn.
        features: The key of `features` that CDTD reads.
    """

    kind: FigureKind
    caption: str
    table: str | None = None
    methods: list[str] = []
    source: str | None = None
    target: str | None = None
    features: str | None = None


def figure_layouts() -> dict[str, FigureLayout]:
    """Return each figure's layout by its name, which is its path under `results/`."""
    path = CONFIG / "figures.yaml"
    return {name: FigureLayout.parse(values, path) for name, values in read_yaml(path).items()}
