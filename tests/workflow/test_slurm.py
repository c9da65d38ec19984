"""These submit jobs, so they run only where `MOTION_TEST_SLURM` is set."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.projects import (
    LAB,
    LEAK,
    checkout,
    command,
    rows_of,
    run,
    snakemake,
    warm_jobs,
    write_lab,
    write_yaml,
)
from workflow.config.layers import merged
from workflow.jobs.slurm import job_state

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("MOTION_TEST_SLURM"), reason="MOTION_TEST_SLURM is not set"
    ),
]

TARGET = "results/leak.csv"
PROFILE = [
    "--profile",
    "slurm",
    "--slurm-init-seconds-before-status-checks=1",
    "--seconds-between-status-checks=1",
]


def slurm(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, check=False).stdout


def training_job(folder):
    """Return the id of this folder's running training job."""
    lines = slurm("squeue", "--noheader", "--states=R", "--format=%i|%Z|%k").splitlines()
    (job,) = (line.split("|")[0] for line in lines if f"|{folder}|rule_train" in line)
    return job


def read_weights(folder):
    return next(folder.glob("results/runs/*/model/model.safetensors")).read_bytes()


def test_a_table_builds_through_a_pre_emption_and_a_time_limit_as_it_does_locally(tmp_path):
    if not slurm("sinfo", "--noheader", "--partition=urgent"):
        pytest.skip("there is no partition `urgent`, whose jobs pre-empt others")
    folder = write_lab(checkout(tmp_path / "cluster"))
    write_yaml(folder / "tables/leak.yaml", LEAK | {"rows": [{"method": "i3d_flow"}]})
    changes = {"roles": {"pretraining": "none"}, "training": {"attack": {"epochs": 100}}}
    config = merged(LAB, changes | {"compute": {"checkpoint_seconds": 1, "max_runtime": 1}})
    local = shutil.copytree(folder, tmp_path / "local", symlinks=True)
    with (tmp_path / "output").open("w") as output:
        running = subprocess.Popen(**command(folder, config, *PROFILE, TARGET) | {"stdout": output})

    def log():
        return "".join(path.read_text() for path in folder.glob("results/logs/train/*"))

    def wait_for(condition):
        while not condition():
            assert running.poll() is None, (tmp_path / "output").read_text()[-5000:] + log()
            time.sleep(0.05)

    try:
        wait_for(lambda: list(folder.glob("results/runs/*/checkpoint.pt")))
        first = training_job(folder)
        slurm("sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null", "--wrap=true")
        wait_for(lambda: "resuming" in log())
        assert job_state(first) == "PREEMPTED"
        # Hold the job's processes still, so that its minute runs out however fast the machine is.
        job = training_job(folder)
        started = time.monotonic()
        slurm("scancel", "--signal=STOP", job)
        time.sleep(max(42 - (time.monotonic() - started), 0))
        slurm("scancel", "--signal=CONT", job)
        wait_for(lambda: "going back into the queue" in log())
        wait_for(
            lambda: slurm("squeue", "--noheader", "--format=%t", "--jobs", job).strip() == "PD"
        )
        slurm("scontrol", "update", f"JobId={job}", "StartTime=now")  # Slurm would wait two minutes
        assert running.wait(300) == 0, (tmp_path / "output").read_text()[-5000:]
    finally:
        running.terminate()
    assert len(list(folder.glob("results/logs/train/*.failed?.log"))) == 2
    snakemake(local, config, TARGET)
    assert rows_of(folder / TARGET) == rows_of(local / TARGET)
    assert read_weights(folder) == read_weights(local)


def test_a_studys_folder_goes_to_the_cluster_as_it_is(tmp_path):
    options = ["--learner", "descriptors", "--size", "16"]
    study = [sys.executable, "-m", "motion", "study", "data/lab", "out", *options]
    run(*study, cwd=write_lab(tmp_path), **warm_jobs())
    out = tmp_path / "out"
    rows = rows_of(out / "summary.csv")
    scores = next(out.glob("results/runs/*/*.npz"))
    for path in (out / "summary.csv", out / "results/studies/lab/summary.csv", scores):
        path.unlink()
    assert "submitted with SLURM jobid" in run("snakemake", *PROFILE, cwd=out)
    assert rows_of(out / "summary.csv") == rows
    checked = run("motion", "doctor", "--submit", cwd=out)
    assert "file locks hold between this job" in checked
    assert ": reads lab" in checked
