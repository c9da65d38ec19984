"""A person leaves a dataset that has several views and recipes."""

from pathlib import Path

import pytest

import motion
from motion import InputError
from motion.cli import main
from motion.core.job import Context
from motion.extraction import job
from tests.projects import LAB, write_lab
from tests.stores import found_in
from workflow.config.layers import load_config, merged
from workflow.data.planner import Planner
from workflow.jobs.graph import Graph

STORE = "results/stores/lab.zarr"
CONFIG = merged(LAB, {"benchmarks": {"sides": {"dataset": "lab", "classes": ["left", "right"]}}})


def seal(view, delta):
    """Do as the workflow does for a view's MHI, and return whether there was anything to do."""
    config = load_config(merged(CONFIG, {"recipe": {"mhi": {"delta": delta}}}))
    graph = Graph()
    with graph.transaction():
        stream = config.streams()["mhi"]
        receipt = Planner(config, graph).stores.sealed(view, stream, [stream])
        spec = job.ExtractionSpec.model_validate_json(graph.spec("seal", receipt.name))
    is_due = not receipt.exists() or spec.sealing.receipt.version not in receipt.read_text()
    if is_due:
        job.main(spec, Context(receipt))
    return is_due


@pytest.fixture
def table(folder):
    """Return the dataset's table, once a view of it is in the store."""
    write_lab(folder, people=2)
    seal("sides", 15)
    return folder / "data/lab/clips.csv"


def without_p0(table):
    """Remove a person's rows, and return the table's text as it was."""
    rows = table.read_text().splitlines(keepends=True)
    table.write_text("".join(row for row in rows if ",p0," not in row))
    return "".join(rows)


def test_a_view_that_was_not_built_again_exports_nobody_who_has_left(table):
    whole = without_p0(table)
    assert seal("lab", 9)
    assert not seal("lab", 9)
    for number, view in enumerate([[], ["--view", "sides"]]):
        main(["export", STORE, f"out{number}", "--as-is", *view])
        assert not found_in(Path(f"out{number}"), [b"left0"])
    table.write_text(whole)
    assert seal("sides", 15)
    assert not seal("sides", 15)
    recipe = {"flow": None, "mhi": dict(load_config(CONFIG).recipe.mhi)}
    assert len(motion.open_store(STORE, recipe=recipe).clips("sides")) == 4


def test_erased_clips_stop_a_run_until_they_leave_the_dataset(table):
    main(["erase", STORE, "--where", "person=p0"])
    with pytest.raises(InputError, match=r"2 clip\(s\) were erased.*left0, right0"):
        seal("sides", 15)
    without_p0(table)
    assert seal("sides", 15)
    assert motion.open_store(STORE).ids == ["left1", "right1"]
