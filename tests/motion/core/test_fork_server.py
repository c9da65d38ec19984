"""Jobs that run as forks of a server must be as jobs that start afresh."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from motion.core import forks
from motion.core.forks import SERVER_VARIABLE, is_same_user, socket_address
from workflow.jobs.environment import LATE_IMPORTS, PROJECT

# Stands for Snakemake: it starts a server, says which, and lasts until its input is closed.
WORKFLOW = """
import json, os, sys
from motion.core.fork_server import SERVER_VARIABLE, start_server
start_server({}, json.loads(sys.argv[1]))
print(os.environ[SERVER_VARIABLE], flush=True)
sys.stdin.read()
"""
# Each notes when it is imported. A job runs the code that it is given.
LIBRARY = """
import pathlib
with pathlib.Path(__file__).with_suffix(".imports").open("a") as file:
    file.write("x")
state = []
"""
JOB = """
import os, pathlib, signal, sys, time
import library
if __name__ == "__main__":
    exec(sys.argv[1])
"""
WAIT_THEN_CLEAN_UP = """
try:
    print(os.getpid(), flush=True)
    time.sleep(60)
finally:
    time.sleep(0.2)
    pathlib.Path("cleaned").touch()
"""


class Workflow:
    def __init__(self, folder):
        self.folder = folder
        for name, text in {"library": LIBRARY, "late": LIBRARY, "job": JOB}.items():
            (folder / f"{name}.py").write_text(text)
        self.environment = os.environ | {"PYTHONPATH": f"{folder}:{PROJECT}"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", WORKFLOW, json.dumps({"job": ["late"]})],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self.environment,
            text=True,
        )
        self.environment[SERVER_VARIABLE] = self.process.stdout.readline().strip()
        (self.server,) = psutil.Process(self.process.pid).children()

    def start(self, code, *options, module="job", cwd=None, **environment):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "motion.core.launch", module, code, *options],
            cwd=cwd or self.folder,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments, **options):
        """Return a job's exit status, and all that it printed."""
        with self.start(*arguments, **options) as job:
            output = job.stdout.read()
        return job.returncode, output.strip()

    def imports(self, name):
        return len((self.folder / f"{name}.imports").read_text())


@pytest.fixture
def workflow(tmp_path):
    workflow = Workflow(tmp_path)
    with workflow.process:
        yield workflow


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_jobs_share_their_imports_and_nothing_else(workflow):
    for _ in range(3):
        assert workflow.run("import late; library.state += [1]; print(library.state)") == (0, "[1]")
    assert workflow.imports("library") == 1
    assert workflow.imports("late") == 1


def test_a_job_has_its_own_folder_environment_and_arguments(workflow, tmp_path):
    folder = tmp_path / "my lab's \udcff"
    folder.mkdir()
    code = "print(ascii([os.getcwd(), os.environ.get('MINE'), sys.argv[2:]]))"
    assert workflow.run(code, "a b", cwd=folder, MINE="é")[1] == ascii([str(folder), "é", ["a b"]])
    assert workflow.run(code)[1] == ascii([str(tmp_path), None, []])


@pytest.mark.parametrize(
    ("code", "status", "printed"),
    [
        ("sys.exit(3)", 3, ""),
        ("sys.exit('error: no clips')", 1, "error: no clips"),
        ("1 / 0", 1, "ZeroDivisionError: division by zero"),
        ("os.kill(os.getpid(), signal.SIGKILL)", -signal.SIGKILL, ""),
        ("os.kill(os.getpid(), signal.SIGTERM)", -signal.SIGTERM, ""),
    ],
)
def test_the_command_ends_as_its_job_does(workflow, code, status, printed):
    returned, output = workflow.run(code)
    assert returned == status
    assert output.rpartition("\n")[2] == printed


def test_a_module_that_cannot_be_imported_fails_its_own_job_alone(workflow, tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_library")
    status, output = workflow.run("", module="broken")
    assert status == 1
    assert output.endswith("No module named 'no_such_library'")
    assert workflow.run("print('fine')") == (0, "fine")


def test_jobs_run_side_by_side(workflow):
    with workflow.start("while not os.path.exists('second'): time.sleep(0.01)") as first:
        assert workflow.run("pathlib.Path('second').touch()") == (0, "")
        assert first.wait(20) == 0


@pytest.mark.parametrize("threads", [1, 2])
def test_a_library_that_was_loaded_with_one_thread_gets_the_jobs(workflow, tmp_path, threads):
    (tmp_path / "library.py").write_text("import numpy, threadpoolctl")
    code = (
        "ones = library.numpy.ones((300, 300)); assert (ones @ ones == 300).all();"
        "print({pool['num_threads'] for pool in library.threadpoolctl.threadpool_info()})"
    )
    assert workflow.run(code, OMP_NUM_THREADS=str(threads)) == (0, str({threads}))


def test_a_job_with_a_gpu_or_in_another_environment_starts_afresh(workflow):
    code = "print(os.getppid())"
    name = workflow.environment[SERVER_VARIABLE].split()[0]
    in_conda = {SERVER_VARIABLE: f"{name} /another/python"}
    assert workflow.run(code, "--gpus", "0")[1] == str(workflow.server.pid)
    assert workflow.run(code, "--gpus", "1", MOTIONLAB_ALLOCATED="yes")[1] == str(os.getpid())
    assert workflow.run(code, **in_conda)[1] == str(os.getpid())


@pytest.mark.parametrize("from_a_terminal", [False, True])
def test_an_interrupted_command_waits_for_its_job_to_clean_up(workflow, from_a_terminal):
    with workflow.start(WAIT_THEN_CLEAN_UP) as command:
        job = int(command.stdout.readline())
        others = [job, workflow.server.pid] if from_a_terminal else []
        for process in [*others, command.pid]:
            os.kill(process, signal.SIGINT)
        assert command.wait(20) != 0
        assert (workflow.folder / "cleaned").exists()
    assert workflow.run("print('next')") == (0, "next")


def test_a_job_ends_if_its_command_is_killed(workflow):
    with workflow.start(WAIT_THEN_CLEAN_UP) as command:
        job = int(command.stdout.readline())
        command.kill()
        wait_until(lambda: not psutil.pid_exists(job))


def test_a_job_that_runs_when_the_workflow_is_killed_still_ends_well(workflow):
    code = "print(flush=True)\nwhile not os.path.exists('go'): time.sleep(0.01)"
    with workflow.start(code) as command:
        command.stdout.readline()
        workflow.process.kill()
        workflow.process.wait()
        (workflow.folder / "go").touch()
        assert command.wait(20) == 0
    wait_until(lambda: not workflow.server.is_running() or workflow.server.status() == "zombie")


def test_the_server_ends_with_the_workflow(workflow):
    workflow.process.communicate()
    assert not workflow.server.is_running()


def test_a_job_says_so_if_the_server_has_died(workflow):
    workflow.server.kill()
    wait_until(lambda: workflow.server.status() == "zombie")
    assert workflow.run("") == (1, "error: the process that starts the workflow's jobs has ended")


def test_a_request_that_breaks_off_does_not_stop_the_server(workflow):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(socket_address(workflow.environment[SERVER_VARIABLE].split()[0]))
        connection.sendall(b'\0{"arguments": ')
    assert workflow.run("print('next')") == (0, "next")


def test_another_users_process_is_no_peer(monkeypatch):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        assert is_same_user(ours)
        another_user = os.geteuid() + 1
        monkeypatch.setattr(forks.os, "geteuid", lambda: another_user)
        assert not is_same_user(ours)


@pytest.mark.slow
def test_no_jobs_imports_start_a_thread_which_a_fork_would_lose(workflow):
    jobs = [
        ".".join(path.relative_to(PROJECT).with_suffix("").parts)
        for package in ("motion", "models", "reports")
        for path in Path(PROJECT, package).rglob("*.py")
        if "    run_job(" in path.read_text()
    ]
    assert "models.audit.dinov2" in jobs
    modules = [*jobs, *(name for names in LATE_IMPORTS.values() for name in names)]
    (workflow.folder / "library.py").write_text(f"import {', '.join(modules)}")
    assert workflow.run("print('torch' in sys.modules)") == (0, "True")
    assert workflow.server.num_threads() == 1
