"""Snakemake on one machine with several GPUs. The driver is a stand-in."""

import re
import subprocess

import pytest

from tests.commands import with_gpus
from tests.projects import LAB, command, write_lab
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT, prepare_jobs

# Stands for each job's Python. It notes how many jobs run beside it, and fails.
PYTHON = '() { touch running.$$; sleep 1; echo running.* | wc -w >>beside; echo "$@" >>told; '
PYTHON += "rm running.$$; exit 1; }"
TELLS_ITS_LIMITS = f"""
import atexit
atexit.register(lambda: print("limits:", *sorted(workflow.global_resources)))
include: "{PROJECT}/workflow/Snakefile"
"""
CONFIG = merged(
    LAB,
    {
        "roles": {"pretraining": "none"},
        "compute": {"gpus": "auto"},
        "extraction": {"backend": "torch", "clips_per_job": 2},
        "resources": {"extract": {"threads": 1}},
    },
)


@pytest.mark.slow
def test_no_more_jobs_run_at_once_than_the_user_has_gpus(folder, monkeypatch):
    with_gpus(write_lab(folder), monkeypatch, 4)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1,3")
    monkeypatch.setenv("BASH_FUNC_python%%", PYTHON)
    options = ["--cores", "16", "--keep-going", "--scheduler", "greedy"]
    output = subprocess.run(**command(folder, CONFIG, "results/leak.csv", *options)).stdout
    beside = list(map(int, (folder / "beside").read_text().split()))
    assert len(beside) > 2, output
    assert max(beside) == 2
    assert all(job.endswith("--gpus 1") for job in (folder / "told").read_text().splitlines())


@pytest.mark.slow
def test_a_job_is_not_made_smaller_to_fit_the_gpus_that_there_are(folder, monkeypatch):
    with_gpus(write_lab(folder), monkeypatch, 1)
    config = merged(CONFIG, {"compute": {"gpus": 2}})
    output = subprocess.run(**command(folder, config, "results/leak.csv", "--dry-run")).stdout
    assert set(re.findall(r"rule train:.*?\bgpu=(\d)", output, re.S)) == {"2"}, output


@pytest.mark.slow
def test_the_gpus_of_the_login_node_do_not_limit_a_cluster(folder, monkeypatch):
    with_gpus(write_lab(folder), monkeypatch, 1)
    (folder / "Snakefile").write_text(TELLS_ITS_LIMITS)
    options = ["--snakefile", "Snakefile", "--profile", PROJECT / "slurm", "--dry-run"]
    output = subprocess.run(**command(folder, CONFIG, "results/leak.csv", *options)).stdout
    assert "gpu=1" in output
    assert "limits: _cores _nodes turn\n" in output, output


@pytest.mark.parametrize(("in_cluster_job", "told"), [(True, "yes"), (False, "")])
def test_only_a_submitted_job_is_told_that_it_has_an_allocation(monkeypatch, in_cluster_job, told):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setenv("MOTIONLAB_ALLOCATED", "by whoever started Snakemake")
    script = prepare_jobs(in_cluster_job) + "echo $MOTIONLAB_ALLOCATED"
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == told
