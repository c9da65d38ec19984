"""Which clips and labels an attacker is given."""

import pytest

from tests.projects import LAB, listed, planned, rows_of, snakemake, write_lab
from tests.workflow.planning import ids_of, plan_table, specs, table_spec, write_table
from workflow.config.layers import merged

ATTACK = {"task": "attack", "target": "lab", "metrics": ["macro_f1"]}
PEOPLE_APART = merged(LAB, {"benchmarks": {"kept": {"dataset": "lab", "apart": "Person"}}})


@pytest.fixture(autouse=True)
def clip_table(folder):
    return write_lab(folder) / "data/lab/clips.csv"


def test_training_clips_that_share_what_a_benchmark_keeps_apart_are_dropped(clip_table):
    clip_table.write_text(clip_table.read_text().replace("left,train,p0", "left,train,p3"))
    write_table(["majority"], ATTACK | {"target": "kept"})
    table = plan_table(PEOPLE_APART)
    (split,) = table["splits"].values()
    assert len(split["train"]) == 8
    assert len(split["test"]) == 3
    assert "left0" not in ids_of(split["train"])
    assert table["cells"][0]["targets"] == ["tall"]


def test_what_a_benchmark_keeps_apart_cannot_be_attacked():
    write_table(["majority"], ATTACK | {"target": "kept", "attribute": "person"})
    with pytest.raises(SystemExit, match="keeps person apart"):
        plan_table(PEOPLE_APART)


def test_shuffled_labels_reach_training_and_not_the_baselines():
    write_table(["frame_flow", {"method": "x", "model": "frame_flow", "shuffled": True}], ATTACK)
    jobs = planned(LAB, "mine")
    true, shuffled = (listed(spec["source"]) for spec in specs(jobs, "train"))
    assert [row[:3] for row in true] == [row[:3] for row in shuffled]
    assert true != shuffled
    assert sorted(str(row[3]) for row in true) == sorted(str(row[3]) for row in shuffled)
    assert len(table_spec(jobs)["splits"]) == 1


@pytest.mark.parametrize(("jointly", "n_runs"), [(False, 2), (True, 1)])
def test_each_attribute_has_its_own_attacker_unless_they_train_jointly(jointly, n_runs):
    write_table(["frame_flow"], ATTACK | {"each_attribute": True, "setting": "{attribute}"})
    models = {"frame_flow": {"training": {"attack": {"jointly": jointly}}}}
    jobs = planned(merged(LAB, {"models": models}), "mine")
    assert len(jobs["train"]) == n_runs
    assert len(jobs["evaluate"]) == n_runs
    assert [cell["targets"] for cell in table_spec(jobs)["cells"]] == [["person"], ["tall"]]


def test_only_the_panel_is_given_the_action():
    write_table([{"method": "i3d_flow", "with_action": True}], ATTACK)
    with pytest.raises(SystemExit, match="only the audit's attackers can be given the action"):
        plan_table()


def test_labels_are_shuffled_in_no_other_task():
    write_table([{"method": "i3d_flow", "shuffled": True}], {"task": "few_shot", "target": "lab"})
    (cell,) = plan_table()["cells"]
    assert cell["unavailable"] == "`shuffled` and `with_action` are for attackers"


def test_a_panel_with_no_attacker_left_gives_no_figure():
    write_table(["strongest_flow"], ATTACK)
    (cell,) = plan_table(merged(LAB, {"audit": {"attackers": ["dinov2"]}}))["cells"]
    assert "not_in_tables" in cell["unavailable"]


def test_a_panel_that_lacks_an_attacker_says_so_in_its_title():
    write_table(["strongest_flow"], ATTACK)
    (cell,) = plan_table(merged(LAB, {"audit": {"attackers": ["body", "dinov2"]}}))["cells"]
    assert cell["title"] == "Strongest (one frame, without dinov2), flow"


@pytest.mark.slow
def test_an_attacker_that_is_given_the_action_finds_what_the_action_tells(folder, clip_table):
    header, *lines = clip_table.read_text().splitlines()
    tall_go_left = [line[:-1] + ("1" if "left" in line else "0") for line in lines]
    clip_table.write_text("\n".join([header, *tall_go_left]))
    attacker = {"model": "strongest", "with_action": True}
    rows = [attacker | {"method": "both", "streams": ["flow"]}, attacker | {"method": "alone"}]
    write_table(rows, ATTACK | {"attribute": "tall"})
    snakemake(folder, LAB, "results/mine.csv")
    assert [float(row["value"]) for row in rows_of(folder / "results/mine.csv")] == [100, 100]
