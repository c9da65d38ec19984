"""A job that starts its own ranks. They meet over gloo."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import models

JOB = """
import os, sys, time, torch
from models.core import ranks
ranks.launch(2)
torch.distributed.init_process_group("gloo")
mean = ranks.mean(torch.tensor(float(ranks.current())))
os.write(1, f"{os.getpid()} {float(mean)} {sys.argv[1:]}\\n".encode())
time.sleep(120)
"""


@pytest.mark.slow
def test_ranks_start_beside_a_labs_own_models_and_end_with_a_killed_job(tmp_path):
    (tmp_path / "job.py").write_text(JOB)
    (tmp_path / "lab/models").mkdir(parents=True)
    (tmp_path / "lab/models/__init__.py").touch()
    path = f"{Path(models.__file__).parents[1]}{os.pathsep}{tmp_path}"
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "motion.core.launch", "job", "a b", "--threads", "2"],
        cwd=tmp_path / "lab",
        env=os.environ | {"PYTHONPATH": path, "GLOO_SOCKET_IFNAME": "lo"},
        stdout=subprocess.PIPE,
        text=True,
    ) as job:
        try:
            workers = []
            for _ in range(2):
                pid, _, report = job.stdout.readline().strip().partition(" ")
                assert report == "0.5 ['a b', '--threads', '2']"
                workers.append(psutil.Process(int(pid)))
        finally:
            job.kill()
        try:
            job.communicate(timeout=20)  # the pipe ends once both ranks have
        except subprocess.TimeoutExpired:
            for worker in workers:
                worker.kill()
            pytest.fail("the ranks outlived their job")
