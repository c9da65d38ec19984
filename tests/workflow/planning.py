"""Plan tables and studies in the current folder, and read what was planned."""

from pathlib import Path

from tests.projects import LAB, planned, spec_of, write_yaml

SUMMARY = "studies/lab/summary"


def write_table(rows, *columns):
    """Write the layout of the table `mine`. A row may be just its method."""
    rows = [{"method": row} if isinstance(row, str) else row for row in rows]
    write_yaml(Path("tables/mine.yaml"), {"title": "Mine", "rows": rows, "columns": list(columns)})


def table_spec(jobs, name="mine"):
    return spec_of(jobs["table"][name])


def plan_table(config=LAB, name="mine"):
    """Plan one table, and return its spec."""
    return table_spec(planned(config, name), name)


def plan_study(config):
    """Plan the study `lab`, and return its jobs and its table's spec."""
    jobs = planned(config, SUMMARY)
    return jobs, table_spec(jobs, SUMMARY)


def default_study(**settings):
    """Return the config of a study of `lab` in which nothing is made small."""
    return {"datasets": {"lab": {}}, "studies": {"lab": {"dataset": "lab"} | settings}}


def specs(jobs, rule):
    return [spec_of(job) for job in jobs[rule].values()]


def cells_with(table, **fields):
    """Return the cells of a table's spec whose fields have these values."""
    return [cell for cell in table["cells"] if fields.items() <= cell.items()]


def splits_of(table, cell):
    """Return the training and test lists of each of a cell's trials."""
    return [table["splits"][trial["split"]] for trial in cell["trials"]]


def ids_of(rows):
    """Return the ids of the clips in a split's list, or in a job's listing."""
    return {row[0] for row in rows}
