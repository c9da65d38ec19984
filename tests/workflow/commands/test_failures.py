"""What a study says when the machine fails it."""

import errno
import os
import sys
from pathlib import Path

import pytest

from motion.core import disk
from motion.core.errors import one_line_errors
from tests.projects import run
from workflow.commands.failures import last_error

RUN = """
from motion.core.errors import one_line_errors
from workflow.commands.runner import run_snakemake
with one_line_errors():
    run_snakemake("--cores", "1")
"""
SNAKEFILE = """
rule extract:
    output: "results/a"
    log: "results/logs/a.log"
    shell: {!r}
"""


def run_failing_job(folder, command):
    (folder / "Snakefile").write_text(SNAKEFILE.format(command))
    with pytest.raises(AssertionError, match="error: ") as failure:
        run(sys.executable, "-c", RUN, cwd=folder)
    return str(failure.value)


def test_a_message_on_the_line_after_its_kind_is_found():
    assert last_error("WorkflowError:\nAt least one job failed.\n") == "At least one job failed"
    assert last_error("WorkflowError:\n") is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("LC_ALL=C cp Snakefile /dev/full 2> {log}", "error: the disk is full at {}/results."),
        ("sh -c 'kill -9 $$' &> {log}; true", "error: the job `extract` was killed"),
    ],
)
def test_a_job_with_no_error_of_its_own_is_explained(folder, command, message):
    assert message.format(folder) in run_failing_job(folder, command)


@pytest.mark.slow
def test_a_full_disk_is_named_though_no_log_could_be_written(folder):
    (folder / "results/logs").mkdir(parents=True)
    (folder / "results/logs/snakemake.log").symlink_to("/dev/full")
    assert f"error: the disk is full at {folder}" in run_failing_job(folder, "false")


def test_a_quota_is_found_by_writing(folder, monkeypatch):
    def refuse(_):
        raise OSError(errno.EDQUOT, os.strerror(errno.EDQUOT))

    assert disk.full_disk_among([Path("results")]) is None
    monkeypatch.setattr(os, "fsync", refuse)
    assert f"quota is used up at {folder}." in disk.full_disk_among([Path("results")])
    assert list(folder.iterdir()) == []


def test_any_command_says_where_the_disk_is_full(folder, monkeypatch):
    (folder / "lab.zarr").mkdir()
    monkeypatch.setattr(sys, "argv", ["motion", "extract", "videos", "lab.zarr"])
    with pytest.raises(SystemExit, match=f"disk is full at {folder}/lab.zarr"), one_line_errors():
        Path("/dev/full").write_text("a shard")
