"""The job that gathers tables and figures in one HTML page."""

import base64
from pathlib import Path
from typing import NamedTuple

from motion.core.files import write_text
from motion.core.job import Context, run_job
from reports.pages.curves import read_runs
from reports.pages.matrices import ConfusionMatrix, confusion_matrices
from reports.pages.render import render_page
from reports.results.extraction import read_extraction_issues
from reports.results.saved import load_results
from reports.specs.report import ReportSpec, Section
from reports.specs.table import Cell, TableSpec
from reports.tables.grid import Grid, make_grid


class SectionContent(NamedTuple):
    """What the page shows of one table.

    Attributes:
        name: The table's name, by which links find it.
        grid: The table itself.
        figures: Each picture as a base64 PNG, under its caption.
        confusions: The confusion matrices of its cells.
        origins: Each cell that trained a network, and the names of its runs.
    """

    name: str
    grid: Grid
    figures: dict[str, str]
    confusions: list[ConfusionMatrix]
    origins: list[tuple[Cell, list[str]]]


def main(spec: ReportSpec, context: Context) -> None:
    """Write the page of some tables, from the results that their own jobs saved."""
    tables = [section.read_table() for section in spec.sections]
    sections = [
        _section_content(section, table)
        for section, table in zip(spec.sections, tables, strict=True)
    ]
    page = render_page(
        "pages/report.html",
        title=spec.title,
        runs=read_runs(tables),
        settings=spec.settings,
        sections=sections,
        extraction_issues=read_extraction_issues(tables),
    )
    write_text(context.output, page)


def _section_content(section: Section, table: TableSpec) -> SectionContent:
    figures = {
        caption: base64.b64encode(path.read_bytes()).decode()
        for path, caption in section.figures.items()
    }
    return SectionContent(
        name=section.name,
        grid=make_grid(table, load_results(section.csv)),
        figures=figures,
        confusions=confusion_matrices(table.cells, table.splits),
        origins=[(cell, _run_names(cell)) for cell in table.cells if _run_names(cell)],
    )


def _run_names(cell: Cell) -> list[str]:
    names = []
    for trial in cell.trials:
        names += [Path(folder).name for folder in trial.runs]
    return list(dict.fromkeys(names))


if __name__ == "__main__":
    run_job(ReportSpec, main)
