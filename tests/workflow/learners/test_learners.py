"""Any learner fits any table."""

import json
import shutil

import pytest

from models.core.examples import Example
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from tests.projects import (
    LAB,
    TINY,
    checkout,
    listed,
    planned,
    rows_of,
    snakemake,
    spec_of,
    study,
    write_lab,
    write_yaml,
)
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT

DOMAINS = {"source": "first_domain", "target": "second_domain"}
COLUMNS = {
    "zero_shot": {"target": "second_domain"},
    "few_shot": {"target": "few_shot"},
    "train": DOMAINS,
    "adapt": DOMAINS,
    "attack": {"target": "second_domain"},
    "cross_validate": {"target": "second_domain", "folds": 2},
    "episodes": {"source": "temporal_base", "target": "temporal"},
    "cost": {"metrics": ["gmacs"]},
    "layers": {"target": "temporal_base", "metrics": ["parameters"]},
}
SUPERVISED = {"few_shot", "train", "adapt", "attack", "cross_validate"}
# What each method can do. In any other column, its row is unavailable.
METHODS = {
    "majority": SUPERVISED | {"zero_shot"},
    "probe_flow": SUPERVISED | {"episodes"},
    "probe_flow_mhi": SUPERVISED | {"episodes"},
    "descriptors_flow": SUPERVISED,
    "energy_flow": {"few_shot", "attack", "cross_validate"},
    "cdtd_flow": SUPERVISED | {"episodes", "layers"},
    "i3d_mhi": SUPERVISED | {"zero_shot", "cost"},
    "frame_rgb_mhi": SUPERVISED | {"cost"},
    "frame_rgb_flow_mhi": set(),
    "clip_rgb": set(),  # the demo has no CLIP
}


@pytest.fixture(scope="module")
def lab_files(tmp_path_factory):
    return write_lab(tmp_path_factory.mktemp("lab"))


@pytest.fixture
def lab(folder, lab_files):
    """A working folder with the dataset `lab`."""
    return shutil.copytree(lab_files, folder, dirs_exist_ok=True)


def write_table(folder, rows, columns):
    """Write the table `mine`. A row may be just its method, and a column's setting is its task."""
    rows = [row if isinstance(row, dict) else {"method": row} for row in rows]
    columns = [{"setting": column["task"], "metrics": ["top1"]} | column for column in columns]
    write_yaml(folder / "tables/mine.yaml", {"title": "Mine", "rows": rows, "columns": columns})


def write_every_method_in_every_task(folder):
    columns = [{"task": task} | fields for task, fields in COLUMNS.items()]
    write_table(folder, METHODS, columns)


def read_figures(path):
    """Return a table's values by their method, setting and metric."""
    rows = [row for row in rows_of(path) if row["value"]]
    return {(row["method"], row["setting"], row["metric"]): float(row["value"]) for row in rows}


def test_each_learner_is_planned_in_each_task_or_says_why_not(folder):
    write_every_method_in_every_task(folder)
    cells = spec_of(planned(TINY, "mine")["table"]["mine"])["cells"]
    assert len(cells) == len(METHODS) * len(COLUMNS)
    planned_tasks = {method: set() for method in METHODS}
    for cell in cells:
        assert bool(cell["trials"]) != bool(cell["unavailable"])
        if cell["trials"]:
            planned_tasks[cell["method"]].add(cell["setting"])
    assert planned_tasks == METHODS


@pytest.mark.slow
def test_each_learner_gives_a_figure_in_each_task_that_it_can_do(folder):
    write_every_method_in_every_task(folder)
    snakemake(folder, TINY, "results/mine.csv")
    measured_tasks = {method: set() for method in METHODS}
    for row in rows_of(folder / "results/mine.csv"):
        if row["source"] == "measured":
            # The task `layers` has a setting for each layer.
            task = row["setting"] if row["setting"] in COLUMNS else "layers"
            measured_tasks[row["method"]].add(task)
    assert measured_tasks == METHODS


@pytest.mark.slow
def test_a_learner_in_one_new_file_serves_a_table_an_attack_and_a_study(folder):
    write_lab(checkout(folder))
    shutil.copy(PROJECT / "tests/toy_learner.py", folder / "workflow/learners/centroid.py")
    columns = [{"task": task, "target": "lab"} for task in ("few_shot", "attack")]
    write_table(folder, ["centroid_flow"], columns)
    config = study(learners=["centroid"], sensitive=["tall"])
    snakemake(folder, config, "results/mine.csv", "results/studies/lab/summary.csv")

    # Flow gives the way that a clip slides. The test's person is new, so no guess at that is right.
    table = read_figures(folder / "results/mine.csv")
    assert table["centroid_flow", "few_shot", "top1"] == 100
    assert table["centroid_flow", "attack", "top1"] <= 50
    summary = read_figures(folder / "results/studies/lab/summary.csv")
    assert summary["centroid_flow", "action", "top1"] == 100
    assert ("centroid_flow_mhi", "tall", "balanced_top1_low") in summary
    notes = (folder / "results/studies/lab/summary.md").read_text()
    assert "No model was saved: centroid_flow_mhi cannot be saved." in notes


@pytest.mark.parametrize(
    ("row", "stage", "pooling", "frames"),
    [
        ({}, "attack", "none", 1),
        ({}, "graded_attack", "none", 4),
        ({"view": "clip"}, "attack", "max", 1),
        ({"set": {"training.attack.repeats": None}}, "attack", "max", 1),
    ],
)
def test_a_probe_sees_as_much_of_a_clip_as_the_tables_other_attackers(
    lab, row, stage, pooling, frames
):
    column = {"task": "attack", "target": "lab", "stage": stage}
    write_table(lab, [{"method": "probe_flow"} | row], [column])
    (spec,) = map(spec_of, planned(LAB, "mine")["evaluate"].values())
    assert spec["pooling"] == pooling
    assert spec["frames"] == frames


def test_an_attacking_probe_is_told_the_training_clips_attributes_and_no_other_label(lab):
    write_table(lab, ["probe_flow"], [{"task": "attack", "target": "lab"}])
    (spec,) = map(spec_of, planned(LAB, "mine")["evaluate"].values())
    assert spec["targets"] == ["person", "tall"]
    train = [Example(*row) for row in listed(spec["problem"]["pool"])]
    test = [Example(*row) for row in listed(spec["problem"]["queries"])]
    assert {example.label for example in train + test} == {None}
    assert {tuple(example.attributes) for example in train} == {("person", "tall")}
    assert {tuple(example.attributes) for example in test} == {()}


@pytest.mark.parametrize(
    ("method", "sees_more"),
    [("descriptors_flow", True), ("cdtd_flow", True), ("probe_flow", False)],
)
def test_an_attacker_that_sees_more_than_the_tables_one_frame_says_so(lab, method, sees_more):
    write_table(lab, [method], [{"task": "attack", "target": "lab"}])
    (cell,) = spec_of(planned(LAB, "mine")["table"]["mine"])["cells"]
    assert ("(whole clip)" in cell["title"]) == sees_more


@pytest.mark.parametrize("method", ["probe_flow", "cdtd_flow", "i3d_flow"])
def test_no_learner_is_tested_on_its_training_clips(lab, method):
    column = {"task": "train", "source": "lab", "target": "lab", "tested_on": "train"}
    write_table(lab, [method], [column])
    with pytest.raises(SystemExit, match="which training on lab would have seen"):
        planned(LAB, "mine")


def test_a_probe_is_not_tested_on_clips_that_its_encoder_was_trained_on(lab):
    row = {"method": "probe_flow_mhi", "features": "motion"}
    write_table(lab, [row], [{"task": "cross_validate", "target": "lab"}])
    with pytest.raises(SystemExit, match="which training on lab would have seen"):
        planned(LAB, "mine")


def test_a_table_says_that_it_cannot_check_a_model_that_records_no_videos(lab):
    write_table(lab, ["i3d_flow"], [{"task": "zero_shot", "target": "lab"}])
    (job,) = planned(LAB, "mine")["train"].values()
    Network(NetworkConfig(**spec_of(job)["network"])).save(lab / "saved")
    assert "training_videos" not in json.loads((lab / "saved/model.json").read_text())
    jobs = planned(merged(LAB, {"roles": {"pretraining": {"i3d_flow": "saved"}}}), "mine")
    namesakes, note = sorted(spec_of(jobs["table"]["mine"])["notes"])
    assert "have the name of one that a model was pretrained on" in namesakes
    assert "does not record all its videos" in note


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"method": "probe_flwo"}, "no method 'probe_flwo'. Did you mean 'probe_flow'"),
        ({"method": "probe"}, "no method 'probe'. Did you mean 'probe_"),
        ({"method": "x", "model": "prob", "streams": ["flow"]}, "no learner 'prob'"),
        ({"method": "x", "model": "probe", "streams": ["depth"]}, "streams.0.*not 'depth'"),
        ({"method": "x", "model": "chance"}, "chance must be a row's own"),
    ],
)
def test_a_mistake_in_a_method_is_named(lab, row, message):
    write_table(lab, [row], [{"task": "attack", "target": "lab"}])
    with pytest.raises(SystemExit, match=message):
        planned(LAB, "mine")
