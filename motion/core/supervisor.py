"""Run a module in a child process, so that nothing which it starts outlives the command.

Every descendant inherits a mark in its environment, whatever session or parent it comes to have. A
small guard process waits for the command to end, in any way, and then kills all that bear the mark.
"""

import os
import runpy
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import psutil

from motion.core.interrupts import interrupts_held

_MARK = "MOTIONLAB_COMMAND"
_THIS_MODULE = [sys.executable, "-P", "-m", __spec__.name]


def run_supervised(module: str, argument: str, grace: float = 0) -> int:
    """Run `python -m MODULE ARGUMENT` until it ends.

    Args:
        module: It starts with Ctrl-C held, and is left to clean up after one.
        argument: It travels through a pipe, since any user can read a command line.
        grace: If this process is killed, the seconds that the child gets to cancel cluster jobs.

    Returns:
        The child's exit status, or minus the number of the signal that ended it.
    """
    mark = uuid.uuid4().hex

    def stop_child(*_: object) -> None:
        child.send_signal(signal.SIGINT)

    def stop_all(*_: object) -> None:
        _signal_all(_marked(mark), signal.SIGINT)  # as a terminal does on Ctrl-C

    # The guard has a session of its own, so a kill of this one's process group spares it.
    guarding = [*_THIS_MODULE, "guard", mark, str(grace)]
    with interrupts_held():
        guard = subprocess.Popen(guarding, stdin=subprocess.PIPE, start_new_session=True)
    with guard:
        with interrupts_held():
            environment = os.environ | {_MARK: mark}
            child = subprocess.Popen(
                [*_THIS_MODULE, "run", module], stdin=subprocess.PIPE, env=environment
            )
            on_interrupt = signal.signal(signal.SIGINT, stop_child)
            on_termination = signal.signal(signal.SIGTERM, stop_all)
        try:
            child.communicate(argument.encode())
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
            signal.signal(signal.SIGTERM, on_termination)
        guard.communicate(b"ended")
    return child.returncode


def _guard(mark: str, grace: float) -> None:
    """Wait until the command closes our input, which its death does too."""
    child_has_ended = bool(sys.stdin.buffer.read())
    if grace and not child_has_ended:
        _signal_all(_marked(mark), signal.SIGINT)
        deadline = time.monotonic() + grace
        while _marked(mark) and time.monotonic() < deadline:
            time.sleep(0.2)
    while processes := _marked(mark):  # one may have started another meanwhile
        _signal_all(processes, signal.SIGKILL)
        time.sleep(0.02)


def _marked(mark: str) -> list[psutil.Process]:
    """Return the living processes that bear the mark, the oldest first."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_ours = process.uids().real == os.getuid()
            if is_ours and process.environ().get(_MARK) == mark:
                found.append((process.create_time(), process.pid, process))
    return [process for *_, process in sorted(found)]


def _signal_all(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["guard", mark, grace]:
            _guard(mark, float(grace))
        case ["run", module]:
            argument = sys.stdin.buffer.read().decode()
            if argument:  # there is none if the command was killed
                sys.argv[1:] = [argument]
                runpy.run_module(module, run_name="__main__", alter_sys=True)
