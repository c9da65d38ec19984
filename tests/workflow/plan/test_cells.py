"""How a table's cells stand to each other."""

import pytest

from tests.projects import write_lab
from tests.workflow.planning import plan_table, write_table

COLUMN = {"task": "few_shot", "target": "lab"}
RESEEDED = {"method": "descriptors_flow", "set": {"seed": 1}}


@pytest.fixture(autouse=True)
def lab(folder):
    write_lab(folder)


def test_a_baseline_stands_beside_the_scores_of_its_column():
    write_table(["majority", "descriptors_flow"], COLUMN)
    majority, learner = plan_table()["cells"]
    assert majority["trials"][0]["compared_outputs"] == [learner["trials"][0]["output"]]


def test_two_rows_of_one_method_and_setting_are_refused():
    write_table(["descriptors_flow", RESEEDED], COLUMN)
    message = "two rows give top1 for the method descriptors_flow in the setting 'lab'.*`variant`"
    with pytest.raises(SystemExit, match=message):
        plan_table()


def test_a_variant_tells_rows_apart():
    write_table(["descriptors_flow", RESEEDED | {"variant": "seed={seed}"}], COLUMN)
    assert [cell["setting"] for cell in plan_table()["cells"]] == ["lab", "seed=1/lab"]


def test_rows_that_are_the_same_cell_count_once():
    write_table(["descriptors_flow", RESEEDED | {"set": {"seed": 0}}], COLUMN)
    assert len(plan_table()["cells"]) == 1


def test_attributes_that_share_a_setting_and_a_heading_are_refused():
    write_table(["majority"], {"task": "attack", "target": "lab", "each_attribute": True})
    with pytest.raises(SystemExit, match=r"two cells of one row give macro_f1.*\{attribute\}"):
        plan_table()


@pytest.mark.parametrize("difference", [{"metrics": ["macro_f1"]}, {"heading": "Attack"}])
def test_columns_may_share_a_setting_if_both_can_be_shown(difference):
    attack = {"task": "attack", "target": "lab", "metrics": ["top1"]}
    write_table(["majority"], COLUMN, attack | difference)
    assert [cell["setting"] for cell in plan_table()["cells"]] == ["lab", "lab"]
