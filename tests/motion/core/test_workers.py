"""A worker's death skips a clip only if the clip is the cause."""

import os
import signal

import pytest

from motion.core.errors import ClipError, MachineError
from motion.core.workers import map_clips

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    """A worker that crashes may leave a core file."""
    monkeypatch.chdir(tmp_path)


def evaluate_in_worker(expression):
    """Return 0, an expression's value, and 2. `eval` spares the worker our heavy modules."""
    tasks = [("0",), (f"(lambda os: {expression})(__import__('os'))",), ("2",)]
    return list(map_clips(eval, tasks, 1))


def test_a_clip_that_crashes_its_decoder_is_skipped_and_the_rest_go_on():
    first, crashed, last = evaluate_in_worker(f"os.kill(os.getpid(), {signal.SIGSEGV})")
    assert first == 0
    assert isinstance(crashed, ClipError)
    assert last == 2


@pytest.mark.parametrize(
    ("death", "message"),
    [
        (f"os.kill(os.getpid(), {signal.SIGKILL})", "memory runs out"),
        (f"os.kill(os.getpid(), {signal.SIGBUS})", "Bus error"),
        ("os._exit(3)", "status 3"),
    ],
)
def test_a_worker_that_the_machine_ends_stops_the_run(death, message):
    with pytest.raises(MachineError, match=message):
        evaluate_in_worker(death)


def test_a_worker_that_is_killed_once_costs_no_clip():
    once = "1 if os.path.exists('died') else os.mkdir('died') or os.kill(os.getpid(), 9)"
    assert evaluate_in_worker(once) == [0, 1, 2]


def test_workers_start_beside_a_labs_file_that_is_named_like_one_of_pythons(tmp_path):
    (tmp_path / "signal.py").write_text("raise RuntimeError('this is the lab\\'s')")
    assert evaluate_in_worker("1") == [0, 1, 2]
    assert "PYTHONSAFEPATH" not in os.environ
