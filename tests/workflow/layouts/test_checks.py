"""A table is refused what it names wrongly."""

import pytest

from tests.projects import LAB, study, write_lab, write_yaml
from tests.workflow.planning import plan_table, write_table
from workflow.config.layers import merged
from workflow.layouts.table import TableLayout

COLUMN = {"task": "few_shot", "target": "lab"}
PUBLISHED = {"table": "mine", "citation": "A 2020", "settings": ["lab"], "figures": {"A": [1]}}


@pytest.fixture(autouse=True)
def lab(folder):
    write_lab(folder)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"task": "fewshot"}, "columns.0: there is no task 'fewshot'. Did you mean 'few_shot'"),
        ({"folds": 2}, "few_shot does not use the key 'folds', which is for audit, cross_valid"),
        ({"splts": 2}, "columns.0: unknown key 'splts'. Did you mean 'splits'"),
        ({"task": "episodes", "shots": 0}, "columns.0.shots: .*greater than 0"),
        ({"target": None}, "the task few_shot needs a `target`"),
        ({"without": ["majorty"]}, "without: .*Did you mean 'majority'"),
        ({"task": "audit", "recording": "tal"}, "Did you mean 'tall'"),
        ({"task": "values", "meanings": {"tal": {0: "no"}}}, "meanings: .*Did you mean 'tall'"),
        ({"gain_over": "lab"}, "gain_over: there is no earlier setting 'lab'"),
        ({"metrics": ["top1_gain"]}, "top1_gain needs the `setting` of an earlier column"),
        ({"task": "unseen_classes"}, "unseen_classes needs the `setting` of an earlier column"),
        ({"setting": "{recipe.tau}"}, "holds {recipe.tau}, which is no config key"),
        ({"set": {"roles.few_shot": "lab"}}, "cannot be changed"),
    ],
)
def test_a_mistake_in_a_column_is_named(mistake, message):
    write_table(["majority"], COLUMN | mistake)
    with pytest.raises(SystemExit, match=message):
        plan_table()


@pytest.mark.parametrize("column", [{"target": "lab"}, "few_shot"])
def test_a_column_needs_a_task(column):
    write_table(["majority"], column)
    with pytest.raises(SystemExit, match=r"a column needs a `task`\. Choose from: adapt, attack"):
        plan_table()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"model": "prob", "features": "vit"}, "Did you mean 'probe'"),
        ({"set": {"benchmarks.outdoor_shots.per_class": 1}}, "cannot be changed"),
        ({"set": {"recipe.mhi.delt": 1}}, "mine.yaml: recipe.mhi: .*Did you mean 'delta'"),
        ({"strongest_of": [{"method": "probe_flow"}]}, "unknown key 'strongest_of'"),
    ],
)
def test_a_mistake_in_a_row_is_named(mistake, message):
    write_table([{"method": "descriptors_flow"} | mistake], COLUMN)
    with pytest.raises(SystemExit, match=message):
        plan_table()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"published": [PUBLISHED | {"table": "mien"}]}, "Did you mean 'mine'"),
        (study(set={"datasets.lab.keep": ["NA"]}), "lab.set: .*cannot be changed"),
    ],
)
def test_a_mistake_in_config_is_named(mistake, message):
    write_table(["majority"], COLUMN)
    with pytest.raises(SystemExit, match=message):
        plan_table(merged(LAB, mistake))


def test_an_added_metric_must_be_in_a_column(folder):
    layout = {"title": "", "added_metrics": ["f1"], "rows": [{"method": "majority"}]}
    write_yaml(folder / "tables/mine.yaml", layout | {"columns": [COLUMN]})
    with pytest.raises(SystemExit, match="added_metrics: there is no column with the metric 'f1'"):
        plan_table()


def test_a_published_figure_that_has_no_place_is_noted():
    write_table(["majority"], COLUMN)
    table = plan_table(merged(LAB, {"published": [PUBLISHED | {"settings": ["lap"]}]}))
    assert table["notes"] == ["This table has no lap, for the figures of A 2020."]


def test_a_layout_is_written_with_each_tasks_own_keys():
    columns = [{"task": "episodes", "shots": 5}, {"task": "audit", "threat": "linking"}]
    written = {"title": "Mine", "rows": [{"method": "majority"}], "columns": columns}
    layout = TableLayout.parse(written, "mine")
    assert layout.model_dump(mode="json", exclude_unset=True) == written
