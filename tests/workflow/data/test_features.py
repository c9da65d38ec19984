"""Each clip's features are computed once, and a tuned encoder has seen the base clips alone."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from models.core.examples import Example
from tests.footage import sliding, write_video
from tests.projects import (
    LAB,
    TINY,
    jobs_in,
    listed,
    planned,
    rows_of,
    snakemake,
    spec_of,
    write_lab,
    write_yaml,
)
from workflow.config.layers import merged

# Beside the whole dataset, lists with one and with two training clips of each class.
SHOTS = merged(LAB, {"benchmarks": {f"lab{n}": {"dataset": "lab", "per_class": n} for n in (1, 2)}})


@pytest.fixture(scope="module")
def lab_files(tmp_path_factory):
    return write_lab(tmp_path_factory.mktemp("lab"))


@pytest.fixture
def lab(folder, lab_files):
    """A working folder with the dataset `lab`, and a table of a probe for each of its lists."""
    shutil.copytree(lab_files, folder, dirs_exist_ok=True)
    write_tables(folder, ["probe_rgb"])
    return folder


def write_tables(folder, methods):
    rows = [{"method": method} for method in methods]
    for name in ("lab", "lab1", "lab2"):
        column = {"task": "few_shot", "target": name, "metrics": ["top1"]}
        layout = {"title": name, "rows": rows, "columns": [column]}
        write_yaml(folder / f"tables/{name}.yaml", layout)


def clip_ids(job):
    spec = spec_of(job)
    rows = spec["clips"] or listed(spec["source"])
    return [row[0] for row in rows]


def compute(*tables):
    """Plan tables, feign the feature jobs that have not run, and count the clips of those."""
    counts = Counter()
    for name, job in planned(SHOTS, *tables)["features"].items():
        path = Path(f"cache/features/{name}.safetensors")
        if not path.exists():
            counts.update(clip_ids(job))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    return counts


@pytest.mark.parametrize("method", ["probe_rgb", "probe_flow"])
@pytest.mark.parametrize("calls", [[["lab1", "lab", "lab2"]], [["lab2"], ["lab1"], ["lab"]]])
def test_a_clip_in_several_lists_is_computed_once_in_one_call_or_many(lab, method, calls):
    write_tables(lab, [method])
    counts = Counter()
    for tables in calls:
        counts += compute(*tables)
    assert len(counts) == 12
    assert set(counts.values()) == {1}
    for table in ("lab", "lab1", "lab2"):
        assert not compute(table)


def test_a_later_call_never_changes_what_a_waiting_job_reads(lab):
    first = planned(SHOTS, "lab1", "lab")["evaluate"]
    later = planned(SHOTS, "lab")["evaluate"]
    (name,) = later  # it reads other files of features, so it must be another job
    assert name not in first


def test_one_id_for_two_videos_is_refused(lab):
    write_video(lab / "data/lab/left0.avi", sliding(seed=9))
    other = (lab / "data/lab/clips.csv").read_text().replace("left0.mp4", "left0.avi")
    (lab / "data/lab/other.csv").write_text(other)
    benchmarks = {"lab2": {"per_class": 3, "lists": {"lists": "other.csv"}}}
    with pytest.raises(SystemExit, match="give two videos the id left0"):
        planned(merged(SHOTS, {"benchmarks": benchmarks}), "lab", "lab2")


def test_a_dry_run_of_a_long_list_does_not_burden_a_short_one(lab):
    planned(SHOTS, "lab")
    assert len(compute("lab1")) == 3 + 3  # a training and a test clip of each class


def test_a_replaced_video_is_computed_again_and_a_removed_one_is_in_no_job(lab):
    compute("lab")
    write_video(lab / "data/lab/left0.mp4", sliding(seed=9))
    assert compute("lab")["left0"] == 1

    table = lab / "data/lab/clips.csv"
    lines = table.read_text().splitlines(keepends=True)
    table.write_text("".join(line for line in lines if "left1" not in line))
    for job in planned(SHOTS, "lab")["features"].values():
        assert "left1" not in clip_ids(job)


@pytest.mark.slow
def test_one_new_clip_that_is_unreadable_counts_against_its_whole_list(lab):
    write_tables(lab, ["probe_rgb", "probe_flow"])
    config = merged(LAB, {"extraction": {"max_failed": 0.1}})
    snakemake(lab, config, "results/lab.csv")
    (lab / "data/lab/bad.mp4").write_text("no video")
    with (lab / "data/lab/clips.csv").open("a") as table:
        table.write("bad.mp4,left,test,p3,0\n")
    snakemake(lab, config, "results/lab.csv")
    rows = rows_of(lab / "results/lab.csv")
    assert {row["data"] for row in rows} == {"lab (1 of 4 test clips missing)"}
    assert not jobs_in(snakemake(lab, config, "results/lab.csv", "--dry-run"))


def test_a_tuned_backbone_trains_on_the_base_classes_less_those_that_settings_are_chosen_on(folder):
    tuned = TINY["features"]["vit"] | {"tuned": True}
    jobs = planned(merged(TINY, {"features": {"vit": tuned}}), "cdtd/table1")
    models = {f"results/runs/{name}/model": job for name, job in jobs["train"].items()}
    files = {f"cache/features/{name}.safetensors": job for name, job in jobs["features"].items()}
    base_classes = set(TINY["benchmarks"]["demo_base"]["classes"])
    for name, job in jobs["experiment"].items():
        problem = spec_of(job)["problem"]
        (paths,) = problem["pool"]["sets"]
        (backbone,) = {spec_of(files[path])["extractor"]["start"] for path in paths}
        tuned_on = {Example(*row).label for row in listed(spec_of(models[backbone])["source"])}
        held_out = set(problem["classes"]) if name.startswith("choice") else set()
        assert tuned_on == base_classes - held_out
    cells = spec_of(jobs["table"]["cdtd/table1"])["cells"]
    assert all(" on tuned " in cell["title"] for cell in cells if cell["trials"])
