"""Which clips, classes and labels each protocol gives a learner."""

from collections import Counter

import pytest

from motion.core.files import read_yaml
from tests.projects import (
    LAB,
    TINY,
    listed,
    planned,
    rows_of,
    snakemake,
    spec_of,
    write_lab,
    write_yaml,
)
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT


def cells_of(jobs, table):
    return spec_of(jobs["table"][table])["cells"]


def write_table(folder, rows, **column):
    columns = [{"task": "attack", "target": "lab", "metrics": ["macro_f1"]} | column]
    write_yaml(folder / "tables/mine.yaml", {"title": "Mine", "rows": rows, "columns": columns})


def test_classes_that_were_trained_on_are_not_zero_shot(folder):
    roles = {"pretraining": "demo_base", "zero_shot": ["demo_novel", "demo_base", "renamed"]}
    renamed = {"renamed": {"dataset": "demo_studio", "classes": {"a": "clapping", "b": "running"}}}
    jobs = planned(merged(TINY, {"roles": roles, "benchmarks": renamed}), "table1")
    cells = cells_of(jobs, "table1")[:3]
    assert [bool(cell["trials"]) for cell in cells] == [True, False, False]
    assert "trained on 4 of the 4 classes of demo_base" in cells[1]["unavailable"]
    notes = spec_of(planned(TINY, "table1")["table"]["table1"])["notes"]
    assert "3 of the 3 classes of demo_outdoors have the name of one" in notes[-1]


def test_all_draws_of_the_shots_count_and_have_one_test_list(folder):
    config = merged(TINY, {"benchmarks": {"outdoor_shots": {"draws": 5}}})
    table = spec_of(planned(config, "table2")["table"]["table2"])
    splits = [table["splits"][trial["split"]] for trial in table["cells"][0]["trials"]]
    assert [set(Counter(x[1] for x in split["train"]).values()) for split in splits] == [{2}] * 5
    assert [len({str(split[side]) for split in splits}) for side in ("train", "test")] == [5, 1]
    (alone,) = spec_of(planned(TINY, "table2")["table"]["table2"])["splits"].values()
    assert splits[0] == alone


def test_a_benchmark_drops_training_clips_that_share_what_is_apart_and_does_not_attack_it(folder):
    table = write_lab(folder) / "data/lab/clips.csv"
    table.write_text(table.read_text().replace("left,train,p0", "left,train,p3"))
    write_table(folder, [{"method": "majority"}], target="kept")
    config = merged(LAB, {"benchmarks": {"kept": {"dataset": "lab", "apart": "Person"}}})
    spec = spec_of(planned(config, "mine")["table"]["mine"])
    (split,) = spec["splits"].values()
    assert (len(split["train"]), len(split["test"]), spec["cells"][0]["targets"]) == (
        8,
        3,
        ["tall"],
    )
    assert "left0" not in {row[0] for row in split["train"]}
    write_table(folder, [{"method": "majority"}], target="kept", task="cross_validate", folds=2)
    for fold in spec_of(planned(config, "mine")["table"]["mine"])["splits"].values():
        assert set.isdisjoint(*({row[3]["person"] for row in side} for side in fold.values()))
    write_table(folder, [{"method": "majority"}], target="kept", attribute="person")
    with pytest.raises(SystemExit, match="keeps person apart"):
        planned(config, "mine")


def test_shuffled_labels_reach_training_and_not_the_baselines(folder):
    row = {"method": "frame_flow"}
    write_table(
        write_lab(folder), [row, row | {"method": "x", "model": "frame_flow", "shuffled": True}]
    )
    jobs = planned(LAB, "mine")
    true, shuffled = (listed(spec_of(job)["source"]) for job in jobs["train"].values())
    assert [row[:3] for row in true] == [row[:3] for row in shuffled]
    assert true != shuffled
    assert sorted(str(row[3]) for row in true) == sorted(str(row[3]) for row in shuffled)
    assert len(spec_of(jobs["table"]["mine"])["splits"]) == 1


@pytest.mark.parametrize(("jointly", "runs"), [(False, 2), (True, 1)])
def test_each_attribute_has_its_own_attacker_unless_they_train_jointly(folder, jointly, runs):
    write_table(write_lab(folder), [{"method": "frame_flow"}], each_attribute=True)
    own = {"frame_flow": {"training": {"attack": {"jointly": jointly}}}}
    jobs = planned(merged(LAB, {"models": own}), "mine")
    assert (len(jobs["train"]), len(jobs["evaluate"])) == (runs, runs)
    assert [cell["targets"] for cell in cells_of(jobs, "mine")] == [["person"], ["tall"]]


def test_only_the_panel_is_given_the_action(folder):
    write_table(write_lab(folder), [{"method": "i3d_flow", "with_action": True}])
    with pytest.raises(SystemExit, match="only the audit's attackers can be given the action"):
        planned(LAB, "mine")


def test_a_panel_with_no_attacker_left_gives_no_figure(folder):
    write_table(write_lab(folder), [{"method": "strongest_flow"}])
    (cell,) = cells_of(planned(merged(LAB, {"audit": {"attackers": ["dinov2"]}}), "mine"), "mine")
    assert "not_in_tables" in cell["unavailable"]
    config = merged(LAB, {"audit": {"attackers": ["body", "dinov2"]}})
    assert cells_of(planned(config, "mine"), "mine")[0]["title"].endswith("without dinov2")


@pytest.mark.slow
def test_an_attacker_that_is_given_the_action_finds_what_the_action_tells(folder):
    table = write_lab(folder) / "data/lab/clips.csv"
    header, *lines = table.read_text().splitlines()
    table.write_text("\n".join([header, *(x[:-1] + str(int("left" in x)) for x in lines)]))
    told = {"model": "strongest", "with_action": True}
    rows = [told | {"method": "both", "streams": ["flow"]}, told | {"method": "alone"}]
    write_table(folder, rows, attribute="tall")
    snakemake(folder, LAB, "results/mine.csv")
    assert [float(row["value"]) for row in rows_of(folder / "results/mine.csv")] == [100, 100]


def test_the_jhmdb_example_plans_its_tables_on_real_weights(folder, real_data):
    config = read_yaml(PROJECT / "config/examples/jhmdb.yaml") | {"data_root": str(real_data)}
    tables = ["table1", "cdtd/table1", "table2", "table4", "table7"]
    jobs = planned(config, *tables)
    for table in tables:
        cells = cells_of(jobs, table)
        assert len({(cell["method"], cell["setting"]) for cell in cells}) == len(cells)
        lacking = {(cell["method"][:3], cell["setting"]) for cell in cells if not cell["trials"]}
        assert lacking == ({("i3d", "jhmdb"), ("x3d", "jhmdb")} if table == "table1" else set())
    assert {len(cell["trials"]) for cell in cells_of(jobs, "cdtd/table1")} == {5}
    specs = [spec_of(x) for x in jobs["features"].values() if x.module == "models.features.extract"]
    computed = Counter((x["extractor"]["start"], row[0]) for x in specs for row in x["clips"])
    assert set(computed.values()) == {1}
    names = {spec_of(job)["name"] for job in jobs["download"].values()}
    assert {"ViT-B-32-quickgelu", "deit_small_patch16_224.fb_in1k"} < names
