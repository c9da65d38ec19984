"""Any learner fits any table."""

import json
import shutil

import pytest

from models.core.settings import NetworkConfig
from models.networks.network import Network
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
    "cost": {},
    "layers": {"target": "temporal_base"},
}
SUPERVISED = {"few_shot", "train", "adapt", "attack", "cross_validate"}
# What each method can do. In any other column, its row is unavailable.
METHODS = {
    "majority": SUPERVISED | {"zero_shot"},
    "probe_flow": SUPERVISED | {"episodes"},
    "probe_flow_mhi": SUPERVISED | {"episodes"},
    "descriptors_flow": SUPERVISED,
    "energy_flow": {"few_shot", "attack", "cross_validate"},
    "blind_probe_mhi": {"attack"},
    "blind_descriptors_mhi": {"attack"},
    "cdtd_flow": SUPERVISED | {"episodes", "layers"},
    "i3d_mhi": SUPERVISED | {"zero_shot", "cost"},
    "frame_rgb_mhi": SUPERVISED | {"cost"},
    "frame_rgb_flow_mhi": set(),
    "clip_rgb": set(),  # the demo has no CLIP
}


def write_table(folder, rows, columns):
    rows = [row if isinstance(row, dict) else {"method": row} for row in rows]
    columns = [{"setting": each["task"], "metrics": ["top1"]} | each for each in columns]
    write_yaml(folder / "tables/mine.yaml", {"title": "Mine", "rows": rows, "columns": columns})


def cells_of(jobs):
    return spec_of(jobs["table"]["mine"])["cells"]


def write_every_pair(folder):
    metrics = {"cost": ["gmacs"], "layers": ["parameters"]}
    columns = [
        {"task": task, "metrics": metrics.get(task, ["top1"])} | on for task, on in COLUMNS.items()
    ]
    write_table(folder, METHODS, columns)


def test_each_learner_is_planned_in_each_task_or_says_why_not(folder):
    write_every_pair(folder)
    cells = cells_of(planned(TINY, "mine"))
    assert len(cells) == len(METHODS) * len(COLUMNS)
    for method, tasks in METHODS.items():
        assert {c["setting"] for c in cells if c["method"] == method and c["trials"]} == tasks
    assert all(bool(cell["trials"]) != bool(cell["unavailable"]) for cell in cells)


@pytest.mark.slow
def test_each_learner_gives_a_figure_in_each_task_that_it_can_do(folder):
    write_every_pair(folder)
    snakemake(folder, TINY, "results/mine.csv")
    rows = [row for row in rows_of(folder / "results/mine.csv") if row["source"] == "measured"]
    for method, tasks in METHODS.items():
        settings = {row["setting"] for row in rows if row["method"] == method}
        assert {x if x in COLUMNS else "layers" for x in settings} == tasks


@pytest.mark.slow
def test_a_learner_in_one_new_file_serves_a_table_an_attack_and_a_study(folder):
    write_lab(checkout(folder))
    shutil.copy(PROJECT / "tests/toy_learner.py", folder / "workflow/learners/centroid.py")
    columns = [{"task": task, "target": "lab"} for task in ("few_shot", "attack")]
    write_table(folder, ["centroid_flow"], columns)
    config = study(learners=["centroid"], sensitive=["tall"])
    snakemake(folder, config, "results/mine.csv", "results/studies/lab/summary.csv")
    table, summary = (
        {
            (r["method"], r["setting"], r["metric"]): float(r["value"])
            for r in rows_of(folder / name)
            if r["value"]
        }
        for name in ("results/mine.csv", "results/studies/lab/summary.csv")
    )
    # Flow gives the way that a clip slides. The test's person is new, so no guess at that is right.
    assert table["centroid_flow", "few_shot", "top1"] == 100
    assert table["centroid_flow", "attack", "top1"] <= 50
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
    folder, row, stage, pooling, frames
):
    column = {"task": "attack", "target": "lab", "stage": stage}
    write_table(write_lab(folder), [{"method": "probe_flow"} | row], [column])
    (spec,) = map(spec_of, planned(LAB, "mine")["evaluate"].values())
    assert (spec["pooling"], spec["frames"], spec["targets"]) == (
        pooling,
        frames,
        ["person", "tall"],
    )
    assert {(x[2], *x[3]) for x in listed(spec["problem"]["pool"])} == {(None, "person", "tall")}
    assert {len(x) for x in listed(spec["problem"]["queries"])} == {2}


@pytest.mark.parametrize("method", ["probe_flow", "cdtd_flow", "i3d_flow"])
def test_no_learner_is_tested_on_its_training_clips(folder, method):
    column = {"task": "train", "source": "lab", "target": "lab", "tested_on": "train"}
    write_table(write_lab(folder), [method], [column])
    with pytest.raises(SystemExit, match="which training on lab would have seen"):
        planned(LAB, "mine")


def test_a_probe_is_not_tested_on_clips_that_its_encoder_was_trained_on(folder):
    row = {"method": "probe_flow_mhi", "features": "motion"}
    write_table(write_lab(folder), [row], [{"task": "cross_validate", "target": "lab"}])
    with pytest.raises(SystemExit, match="which training on lab would have seen"):
        planned(LAB, "mine")


def test_the_strongest_of_several_stands_for_an_attack_and_never_for_an_accuracy(folder):
    row = {"method": "best", "strongest_of": [{"method": "probe_flow"}, {"method": "probe_mhi"}]}
    columns = [{"task": task, "target": "lab"} for task in ("attack", "few_shot")]
    write_table(write_lab(folder), [row], columns)
    attack, accuracy = cells_of(planned(LAB, "mine"))
    assert (len(attack["candidates"]), accuracy["candidates"]) == (2, [])
    assert "only an attacker" in accuracy["unavailable"]


def test_a_table_says_that_it_cannot_check_a_model_that_records_no_videos(folder):
    write_table(write_lab(folder), ["i3d_flow"], [{"task": "zero_shot", "target": "lab"}])
    (job,) = planned(LAB, "mine")["train"].values()
    Network(NetworkConfig(**spec_of(job)["network"])).save(folder / "saved")
    assert "training_videos" not in json.loads((folder / "saved/model.json").read_text())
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
        ({"method": "x", "strongest_of": [{"method": "chance"}]}, "chance must be a row's own"),
        ({"method": "x", "model": "chance"}, "chance must be a row's own"),
    ],
)
def test_a_mistake_in_a_method_is_named(folder, row, message):
    write_table(write_lab(folder), [row], [{"task": "attack", "target": "lab"}])
    with pytest.raises(SystemExit, match=message):
        planned(LAB, "mine")
