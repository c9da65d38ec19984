"""From the pace of a rehearsal's jobs to the hours of the full run."""

import json
import sys
from pathlib import Path

from motion.core.job import run_job
from motion.core.progress import progress
from motion.core.settings import Settings
from motion.core.timings import VARIABLE, Step, Timings, timings_file
from workflow.rehearsal.estimate import estimate_stages, estimate_stores, pass_rate
from workflow.rehearsal.jobs import CountedJob
from workflow.rehearsal.printing import format_estimate


def test_hours_are_the_full_runs_clips_over_the_warm_rate(folder):
    def job(rule, name, clips, **more):
        return CountedJob(rule, name, kind=rule, stage=rule, spec=Path(name), clips=clips, **more)

    stream = folder / "k.zarr/flow"
    stream.mkdir(parents=True)
    (stream / "0").write_bytes(bytes(4000))
    rehearsed = [job("train", "t", 8), job("extract", "e", 4, streams=(stream,))]
    steps = [Step(1, 60), Step(1, 0.5), Step(1, 0.5), Step(1, 0.5)]
    records = {
        "t": Timings(threads=16, gpus=2, steps=[]),
        "e": Timings(threads=8, gpus=0, steps=steps),
    }
    for name, timings in records.items():
        timings_file(folder, Path(name)).write_text(timings.model_dump_json())
    (folder / "results/runs/t").mkdir(parents=True)
    (folder / "results/runs/t/curve.csv").write_text("epoch,clips_per_second\n1,0.1\n2,10\n")
    full = [job("train", "T", 360_000, steps=9), job("seal", "S", 0)]
    full += [job("extract", name, 3_600_000, streams=(stream,)) for name in "EF"]

    stages = estimate_stages(full, rehearsed, folder)
    text = format_estimate(stages, estimate_stores(full, rehearsed), 2, n_gpus=2)
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "extract 2 7,200,000 2 0.00 8,000.00" in lines
    assert "train 1 360,000 9 10 20.00 160.00" in lines
    assert "Total 3 20.00 8,160.00" in lines
    assert "takes 500.0 hours: extract" in text
    assert "take 7.2 GB" in text
    assert "not in the total: seal (1)." in text


def test_a_pass_of_one_step_is_timed_on_that_step():
    assert pass_rate([Step(16, 4)]) == 4


def test_a_job_times_its_clips_only_when_asked(folder, monkeypatch):
    def main(spec, context):
        list(progress(range(2), 2))
        list(progress(range(5), 5, "epoch"))
        with progress(None, 16) as bar:
            bar.update(16)

    Path("spec.json").write_text("{}")
    monkeypatch.setattr(sys, "argv", ["job", "spec.json", "out", "--threads", "3"])
    run_job(Settings, main)
    assert [path.name for path in folder.iterdir()] == ["spec.json"]
    monkeypatch.setenv(VARIABLE, "timings")
    run_job(Settings, main)
    record = json.loads(timings_file(Path("timings"), Path("spec.json")).read_text())
    assert record["threads"] == 3
    assert [clips for clips, _ in record["steps"]] == [1, 1, 16]
