"""Each clip's features are computed once, and a tuned encoder has seen the base clips alone."""

from collections import Counter
from pathlib import Path

import pytest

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

SHOTS = merged(LAB, {"benchmarks": {f"lab{n}": {"dataset": "lab", "per_class": n} for n in (1, 2)}})


def write_tables(folder, method="probe_rgb"):
    for name in ("lab", "lab1", "lab2"):
        column = {"task": "few_shot", "target": name, "metrics": ["top1"]}
        layout = {"title": name, "rows": [{"method": method}], "columns": [column]}
        write_yaml(folder / f"tables/{name}.yaml", layout)


def to_compute(jobs):
    """Count the clips of the feature jobs that have not run, and then let them have run."""
    counts = Counter()
    for name, job in jobs["features"].items():
        if not (path := Path(f"cache/features/{name}.safetensors")).exists():
            spec = spec_of(job)
            counts.update(row[0] for row in spec["clips"] or listed(spec["source"]))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    return counts


@pytest.mark.parametrize("method", ["probe_rgb", "probe_flow"])
@pytest.mark.parametrize("calls", [[["lab1", "lab", "lab2"]], [["lab2"], ["lab1"], ["lab"]]])
def test_a_clip_in_several_lists_is_computed_once_in_one_call_or_many(folder, method, calls):
    write_tables(write_lab(folder), method)
    counts = sum((to_compute(planned(SHOTS, *tables)) for tables in calls), Counter())
    assert (len(counts), set(counts.values())) == (12, {1})
    assert not any(to_compute(planned(SHOTS, table)) for table in ("lab", "lab1", "lab2"))


def test_a_later_call_never_changes_what_a_waiting_job_reads(folder):
    write_tables(write_lab(folder))
    first = planned(SHOTS, "lab1", "lab")["evaluate"]
    assert all(
        first.get(name, job) == job for name, job in planned(SHOTS, "lab")["evaluate"].items()
    )


def test_one_id_for_two_videos_is_refused(folder):
    write_tables(write_lab(folder))
    write_video(folder / "data/lab/left0.avi", sliding(seed=9))
    other = (folder / "data/lab/clips.csv").read_text().replace("left0.mp4", "left0.avi")
    (folder / "data/lab/other.csv").write_text(other)
    lists = {"lab2": {"per_class": 3, "lists": {"lists": "other.csv"}}}
    with pytest.raises(SystemExit, match="give two videos the id left0"):
        planned(merged(SHOTS, {"benchmarks": lists}), "lab", "lab2")


def test_a_dry_run_of_a_long_list_does_not_burden_a_short_one(folder):
    write_tables(write_lab(folder))
    planned(SHOTS, "lab")
    assert len(to_compute(planned(SHOTS, "lab1"))) == 3 + 3


def test_a_replaced_video_is_computed_again_and_a_removed_one_is_in_no_job(folder):
    write_tables(write_lab(folder))
    to_compute(planned(SHOTS, "lab"))
    write_video(folder / "data/lab/left0.mp4", sliding(seed=9))
    assert to_compute(planned(SHOTS, "lab"))["left0"] == 1
    table = folder / "data/lab/clips.csv"
    table.write_text("".join(x for x in table.read_text().splitlines(True) if "left1" not in x))
    specs = map(spec_of, planned(SHOTS, "lab")["features"].values())
    assert "left1" not in {row[0] for spec in specs for row in spec["clips"]}


@pytest.mark.slow
def test_one_new_clip_that_is_unreadable_counts_against_its_whole_list(folder):
    rows = [{"method": "probe_rgb"}, {"method": "probe_flow"}]
    column = {"task": "few_shot", "target": "lab", "metrics": ["top1"]}
    write_yaml(
        write_lab(folder) / "tables/x.yaml", {"title": "", "rows": rows, "columns": [column]}
    )
    config = merged(LAB, {"extraction": {"max_failed": 0.1}})
    snakemake(folder, config, "results/x.csv")
    (folder / "data/lab/bad.mp4").write_text("no video")
    with (folder / "data/lab/clips.csv").open("a") as table:
        table.write("bad.mp4,left,test,p3,0\n")
    snakemake(folder, config, "results/x.csv")
    assert {x["data"] for x in rows_of(folder / "results/x.csv")} == {
        "lab (1 of 4 test clips missing)"
    }
    assert not jobs_in(snakemake(folder, config, "results/x.csv", "--dry-run"))


def test_a_tuned_backbone_trains_on_the_base_classes_less_those_that_settings_are_chosen_on(folder):
    jobs = planned(
        merged(TINY, {"features": {"vit": TINY["features"]["vit"] | {"tuned": True}}}),
        "cdtd/table1",
    )
    made = {f"results/runs/{name}/model": spec_of(job) for name, job in jobs["train"].items()}
    files = {f"cache/features/{k}.safetensors": spec_of(x) for k, x in jobs["features"].items()}
    base = set(TINY["benchmarks"]["demo_base"]["classes"])
    for name, job in jobs["experiment"].items():
        problem = spec_of(job)["problem"]
        (start,) = {files[path]["extractor"]["start"] for path in problem["pool"]["sets"][0]}
        held_out = set(problem["classes"]) if name.startswith("choice") else set()
        assert {row[2] for row in listed(made[start]["source"])} == base - held_out
    cells = spec_of(jobs["table"]["cdtd/table1"])["cells"]
    assert all(" on tuned " in cell["title"] for cell in cells if cell["trials"])
