"""A study's notes, warnings and runs, without anything that names a person, a clip or a file."""

import yaml

from reports.pages.curves import Run, read_runs
from reports.results.extraction import read_extraction_issues
from reports.specs.study import StudySpec
from reports.specs.table import TableSpec


def anonymous_notes(table: TableSpec, study: StudySpec) -> list[str]:
    """Return the table's notes, with a pointer in place of those on reading the clips."""
    notes = [note for note in table.notes if note not in study.reading_notes]
    if len(notes) < len(table.notes):
        notes.append(
            "Some notes on reading the clips are left out here, since they may name clips. "
            "The lab has them in summary.md."
        )
    return notes


def anonymous_warnings(table: TableSpec) -> list[str]:
    """Return extraction's warnings, which count their clips and name none."""
    warnings = []
    for issues in read_extraction_issues([table], named=False).values():
        warnings += issues.warnings
    return warnings


def anonymous_runs(table: TableSpec) -> list[Run]:
    """Return the table's training runs, each with only its stage, its model and its schedule.

    A run is named after its dataset, and its other settings hold paths and an attacker's classes.
    """
    runs = []
    for number, run in enumerate(read_runs([table]), 1):
        stage, model, *_ = run.name.split("-")
        training = yaml.safe_load(run.settings).get("training", {})
        settings = yaml.safe_dump(training, default_flow_style=None, width=100)
        runs.append(run._replace(name=f"{number}-{stage}-{model}", settings=settings))
    return runs
