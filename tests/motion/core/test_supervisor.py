"""Nothing that `motion study`, `doctor` or `rehearse` starts outlives it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

pytestmark = pytest.mark.slow

# As torchrun does, it starts a process in a session of its own.
WORKER = """
import os, pathlib, subprocess, time
from motion.core.interrupts import take_interrupts
take_interrupts()
job = subprocess.Popen(["sleep", "100"], start_new_session=True)
try:
    print(os.getpid(), job.pid, flush=True)
    time.sleep(100)
except KeyboardInterrupt:
    pathlib.Path("cancelled").touch()
"""
COMMAND = """
import signal
from motion.cli.workflow import run_in_workflow
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # it is ignored if the tests run under nohup
run_in_workflow("worker", {})
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    ("victim", "signal_number", "options", "cleans_up"),
    [
        ("command", signal.SIGKILL, {}, False),
        ("command", signal.SIGKILL, {"submit": True}, True),
        ("command", signal.SIGTERM, {}, True),
        ("command", signal.SIGHUP, {}, False),
        ("group", signal.SIGKILL, {}, False),
        ("worker", signal.SIGKILL, {}, False),
    ],
)
def test_no_process_outlives_a_killed_command(tmp_path, victim, signal_number, options, cleans_up):
    (tmp_path / "worker.py").write_text(WORKER)
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    command = subprocess.Popen(
        [sys.executable, "-c", COMMAND.format(options | {"source": "s3cr3t"})],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    worker, _ = map(int, command.stdout.readline().split())
    started = psutil.Process(command.pid).children(recursive=True)
    pids = {"command": command.pid, "group": -command.pid, "worker": worker}
    try:
        for process in started:
            assert "s3cr3t" not in " ".join(process.cmdline())
        os.kill(pids[victim], signal_number)
        deadline = time.monotonic() + 20
        while any(map(is_alive, started)):
            assert time.monotonic() < deadline
            time.sleep(0.02)
    finally:
        for process in filter(is_alive, started):
            process.kill()
    _, errors = command.communicate()
    assert (b"was killed" in errors) == (victim == "worker")
    assert (tmp_path / "cancelled").exists() == cleans_up
