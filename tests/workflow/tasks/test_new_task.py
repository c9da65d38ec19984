"""A new task takes one new file, and no other edit."""

import shutil
import sys

import pytest

import workflow.tasks
from motion.core.job import Context
from reports.jobs import table as table_job
from reports.specs.table import TableSpec
from tests.projects import LAB, listed, planned, rows_of, write_lab
from tests.workflow.planning import ids_of, plan_table, specs, write_table
from workflow.jobs.environment import PROJECT

COLUMN = {"task": "hold_out", "target": "lab", "person": "p1"}


@pytest.fixture(autouse=True)
def new_file(folder, monkeypatch):
    """Make a folder with the toy task's file a part of the package `workflow.tasks`."""
    write_lab(folder)
    (folder / "more").mkdir()
    shutil.copy(PROJECT / "tests/workflow/toy_task.py", folder / "more/hold_out.py")
    monkeypatch.setattr(
        workflow.tasks, "__path__", [*workflow.tasks.__path__, str(folder / "more")]
    )
    workflow.tasks.task_classes.cache_clear()
    yield
    workflow.tasks.task_classes.cache_clear()
    sys.modules.pop("workflow.tasks.hold_out", None)


def test_it_chooses_the_clips_of_any_learners_jobs():
    write_table(["descriptors_flow"], COLUMN)
    (spec,) = specs(planned(LAB, "mine"), "evaluate")
    assert ids_of(listed(spec["test"])) == {"left1", "right1", "down1"}
    assert len(listed(spec["train"])) == 9


def test_its_table_is_computed_with_its_own_metrics(folder):
    write_table(["majority"], COLUMN)
    table_job.main(TableSpec(**plan_table()), Context(folder / "mine.csv"))
    (row,) = rows_of(folder / "mine.csv")
    assert row["metric"] == "top1"
    assert float(row["value"]) == pytest.approx(100 / 3, abs=0.001)


def test_its_keys_are_its_own():
    write_table(["majority"], COLUMN | {"task": "few_shot"})
    with pytest.raises(SystemExit, match="does not use the key 'person', which is for hold_out"):
        plan_table()
