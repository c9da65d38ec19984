"""The job that writes a report: one HTML file that needs no other, and runs no script."""

import base64
import csv
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import yaml

from motion.files import read_json, write_text
from motion.job import Context, run_job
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


class Run(NamedTuple):
    """`points` is its loss by epoch, as an SVG polyline in a box of 200 by 60."""

    name: str
    points: str
    first: float
    last: float
    epochs: int
    versions: dict[str, str]
    settings: str


def confusion(cell: Cell, table: TableSpec) -> Confusion:
    counts = guesses(cell, table)
    classes = sorted({name for pair in counts for name in pair})
    wrong = [(pair, n) for pair, n in counts.most_common() if pair[0] != pair[1]][:MOST_CONFUSIONS]
    shown = classes if len(classes) <= MOST_CLASSES else []
    matrix = [[counts[right, guess] for guess in shown] for right in shown]
    return Confusion(f"{cell.title}: {cell.heading}", shown, matrix, wrong)


def run(folder: Path) -> Run:
    with (folder / "curve.csv").open() as file:
        losses = [float(row["loss"]) for row in csv.DictReader(file)]
    low, span = min(losses), max(losses) - min(losses) or 1
    points = " ".join(
        f"{200 * n / max(len(losses) - 1, 1):.0f},{58 - 56 * (loss - low) / span:.1f}"
        for n, loss in enumerate(losses)
    )
    record = read_json(folder / "run.json")
    return Run(
        folder.name,
        points,
        losses[0],
        losses[-1],
        len(losses),
        record["versions"],
        _yaml(record["spec"]),
    )


def _yaml(settings: Any) -> str:
    """Leave out what is unset, and where files lie: a report may be passed on."""

    def pruned(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        kept = {
            k: pruned(v)
            for k, v in value.items()
            if k not in ("stores", "sealed", "sets", "start", "model", "weights", "clips")
        }
        return {key: x for key, x in kept.items() if x not in (None, [], {})}

    return yaml.safe_dump(pruned(settings), default_flow_style=None, allow_unicode=True, width=100)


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


def render(
    template: str, output: Path, tables: list[TableSpec], settings: Any, **values: Any
) -> None:
    """Write a page, which ends with the tables' training runs, the settings and the versions."""
    trials = (trial for table in tables for cell in table.cells for trial in cell.every_trial())
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("reports", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    page = pages.get_template(template).render(
        runs=[run(Path(folder)) for folder in sorted({x for trial in trials for x in trial.runs})],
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
    render("page.html", context.output, tables, spec.settings, **shown)


if __name__ == "__main__":
    run_job(ReportSpec, main)
