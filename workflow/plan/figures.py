"""Plan what each kind of figure is drawn from."""

from collections.abc import Callable

from motion.core.clips import TEST, TRAIN
from motion.core.errors import UnavailableError
from reports.specs.figure import FigureSpec
from reports.specs.table import TableSpec
from workflow.config.rows import Row
from workflow.data.planner import Planner
from workflow.layouts.figures import FigureLayout
from workflow.learners.cdtd import CdtdLearner


def plan_figure(
    planner: Planner, layout: FigureLayout, plan_table: Callable[[str], TableSpec]
) -> FigureSpec:
    """Plan the jobs that a figure needs, and return the spec of the one that draws it.

    Args:
        plan_table: Plans the table of a name. It is called only if the figure draws its cells.

    Raises:
        UnavailableError: if the figure's table has nothing for it to show.
    """
    if layout.kind == "motion":
        return _motion_figure(planner, layout)
    if layout.kind == "domains":
        return _domains_figure(planner, layout)
    return _table_figure(planner, layout, plan_table(str(layout.table)))


def _table_figure(planner: Planner, layout: FigureLayout, table: TableSpec) -> FigureSpec:
    """Plan a figure of some rows' results, and perhaps of the clips that they were tested on."""
    config = planner.config
    cells = table.cells
    if layout.methods:
        cells = [cell for cell in cells if cell.method in layout.methods]
    if not cells:
        raise UnavailableError(f"{layout.table} has no row of {' or '.join(layout.methods)}")
    if all(cell.unavailable for cell in cells):
        raise UnavailableError(f"the figure has nothing to show: {cells[0].unavailable}")

    clips = []
    if layout.target:
        target = config.benchmarks_of(layout.target, "figures")[-1]
        clips = planner.benchmarks.part(target, 1, TEST).clips
    return FigureSpec(
        kind=layout.kind,
        caption=layout.caption,
        show_rgb=config.report.show_rgb,
        demo=table.demo,
        table=table.model_copy(update={"cells": cells, "model": None}),
        clips=clips,
        recipe=config.recipe,
    )


def _motion_figure(planner: Planner, layout: FigureLayout) -> FigureSpec:
    """Plan a picture of stored motion, which may show one training clip of each class."""
    config = planner.config
    benchmark = config.benchmarks_of(layout.target, "figures")[0]
    sample = planner.benchmarks.part(benchmark, 1, TRAIN).sample(1, 0)
    source = planner.source(config.recipe.streams(), sample)
    return FigureSpec(
        kind=layout.kind,
        caption=layout.caption,
        show_rgb=config.report.show_rgb,
        demo=config.demo_warning([sample.dataset]),
        store=next(iter(source.stores.values())),
        sealed=source.sealed,
        recipe=config.recipe,
        clips=sample.clips,
    )


def _domains_figure(planner: Planner, layout: FigureLayout) -> FigureSpec:
    """Plan CDTD's comparison of base clips with those of each novel dataset.

    Each novel dataset gets a model of its own, from its test clips without labels.
    """
    config = planner.config
    benchmarks = planner.benchmarks
    cdtd = CdtdLearner(planner, Row(method="cdtd", features=layout.features))
    base = benchmarks.part(config.benchmarks_of(layout.source, "figures")[0], 1, TRAIN)

    targets = config.benchmarks_of(layout.target, "figures")
    last_of_each_dataset = {benchmarks.dataset_name(target): target for target in targets}
    comparisons = {}
    for target in last_of_each_dataset.values():
        novel = benchmarks.part(target, 1, TEST)
        comparisons[f"{base.benchmark} and {target}"] = cdtd.comparison(base, novel)
    return FigureSpec(
        kind=layout.kind,
        caption=layout.caption,
        show_rgb=config.report.show_rgb,
        demo=config.demo_warning([base.dataset]),
        comparisons=comparisons,
    )
