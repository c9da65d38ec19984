"""The job that writes a report: one HTML file that needs no other, and runs no script."""

import base64
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import yaml

from motion.core.files import write_text
from motion.core.job import Context, run_job
from reports.curves import Run, read_run
from reports.extraction import findings
from reports.grid import grid
from reports.outcomes import strongest
from reports.plots.classes import guesses
from reports.results import compute_results
from reports.settings import Cell, ReportSpec, Section, TableSpec

MOST_CLASSES = 30  # in a matrix; past that, the commonest confusions are listed
MOST_CONFUSIONS, MOST_SKIPPED = 10, 500
LIBRARIES = ("torch", "timm", "av", "numba", "scikit-learn", "numpy")


class Confusion(NamedTuple):
    title: str
    classes: list[str]
    counts: list[list[int]]
    commonest: list[tuple[tuple[str, str], int]]


def confusion(cell: Cell, table: TableSpec) -> Confusion:
    counts = guesses(cell, table)
    classes = sorted({name for pair in counts for name in pair})
    wrong = [(pair, n) for pair, n in counts.most_common() if pair[0] != pair[1]][:MOST_CONFUSIONS]
    shown = classes if len(classes) <= MOST_CLASSES else []
    matrix = [[counts[right, guess] for guess in shown] for right in shown]
    return Confusion(f"{cell.title}: {cell.heading}", shown, matrix, wrong)


def _section(section: Section, table: TableSpec) -> dict[str, Any]:
    cells = [strongest(cell, table.splits) for cell in table.cells if not cell.unavailable]
    scored = [c for c in cells if c.form == "scores" and len(c.targets) == 1 and c.trials[0].output]
    return {
        "name": section.name,
        "demo": table.demo,
        "grid": grid(table.model_copy(update={"demo": None}), compute_results(table)),
        "figures": {
            caption: base64.b64encode(path.read_bytes()).decode()
            for path, caption in section.figures.items()
        },
        "confusions": [confusion(cell, table) for cell in scored],
        "origins": [(cell, _jobs(cell)) for cell in cells if _jobs(cell)],
    }


def _jobs(cell: Cell) -> list[str]:
    return list(dict.fromkeys(Path(folder).name for trial in cell.trials for folder in trial.runs))


def runs_of(tables: list[TableSpec]) -> list[Run]:
    """Read the training runs behind some tables."""
    cells = [cell for table in tables for cell in table.cells]
    folders = {folder for cell in cells for trial in cell.every_trial() for folder in trial.runs}
    published = [entry for table in tables for entry in table.published]
    return [read_run(Path(folder), published) for folder in sorted(folders)]


def render(
    template: str,
    output: Path,
    tables: list[TableSpec],
    settings: Any,
    runs: list[Run],
    **values: Any,
) -> None:
    """Write a page, which ends with the tables' training `runs`, the settings and the versions."""
    cells = [cell for table in tables for cell in table.cells]
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("reports", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    page = pages.get_template(template).render(
        runs=runs,
        min_fit=max((cell.min_fit for cell in cells), default=0),
        most_skipped=MOST_SKIPPED,
        settings=yaml.safe_dump(
            settings, default_flow_style=None, allow_unicode=True, sort_keys=False
        ),
        versions={name: version(name) for name in LIBRARIES},
        **values,
    )
    write_text(output, page)


def main(spec: ReportSpec, context: Context) -> None:
    tables = [
        TableSpec.model_validate_json(section.table.read_bytes()) for section in spec.sections
    ]
    sections = [_section(*pair) for pair in zip(spec.sections, tables, strict=True)]
    shown = {"title": spec.title, "sections": sections, "findings": findings(tables)}
    render("page.html", context.output, tables, spec.settings, runs_of(tables), **shown)


if __name__ == "__main__":
    run_job(ReportSpec, main)
