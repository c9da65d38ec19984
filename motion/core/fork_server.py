"""Start a workflow's local jobs as forks of one process, which imports each library only once.

Importing torch and a model library takes longer than most of a small workflow's jobs. The server
imports a job's module and then forks, so later jobs find those libraries loaded. It computes
nothing itself, and so no job sees anything that another has done.
"""

import atexit
import gc
import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from motion.core.forks import SERVER_VARIABLE, STANDARD_STREAMS, is_same_user, socket_address
from motion.core.gpus import VISIBLE
from motion.core.interrupts import interrupts_held, take_interrupts
from motion.core.launch import run_here

# Snakemake sets these to a job's threads. Libraries read them as they load.
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Request(NamedTuple):
    """A job's module and command line, and what its process would have inherited."""

    arguments: list[str]
    folder: str
    environment: dict[str, str]
    streams: list[int]


def start_server(variables: dict[str, str], late_imports: dict[str, list[str]]) -> None:
    """Start a server for the jobs that this process starts from now on. It ends with this process.

    Args:
        variables: Those of the jobs' environment that count as Python starts, such as its path.
        late_imports: For a job's module or its package, the modules that it imports only once it
            runs. The server imports these for it too.
    """
    name = uuid.uuid4().hex
    # A fork keeps none of its parent's threads, and cannot use its CUDA. So the server has neither.
    environment = os.environ | variables | dict.fromkeys(THREAD_VARIABLES, "1") | {VISIBLE: ""}
    with socket.create_server(socket_address(name), family=socket.AF_UNIX) as listener:
        command = [sys.executable, "-P", "-m", __spec__.name, str(listener.fileno())]
        command.append(json.dumps(late_imports))
        with interrupts_held():  # Ctrl-C is for the jobs, and the server must report their ends
            server = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env=environment,
            )
    # This closes its input and waits for it, so the jobs' CPU time counts as this process's.
    atexit.register(server.communicate)
    os.environ[SERVER_VARIABLE] = f"{name} {sys.executable}"


class ForkServer:
    """Forks a job for each connection, and replies with the job's exit status."""

    def __init__(self, listener: socket.socket, late_imports: dict[str, list[str]]) -> None:
        self._listener = listener
        self._late_imports = late_imports
        self._jobs: dict[int, tuple[BaseProcess, socket.socket]] = {}  # by the process's sentinel

    def serve(self) -> None:
        """Start jobs until standard input is closed, and then wait for those that still run."""
        stdin = sys.stdin.fileno()
        listener = self._listener.fileno()
        while stdin not in (ready := wait([stdin, listener, *self._jobs])):
            for sentinel in self._jobs.keys() & ready:
                self._report_end(sentinel)
            if listener in ready:
                self._accept()
        self._listener.close()
        for sentinel in list(self._jobs):
            self._report_end(sentinel)

    def _accept(self) -> None:
        connection, _ = self._listener.accept()
        request = _read_request(connection) if is_same_user(connection) else None
        if request is None:
            connection.close()
            return
        self._preload(request.arguments[0])
        job = multiprocessing.get_context("fork").Process(
            target=self._run_job, args=(request, connection)
        )
        job.start()
        self._jobs[job.sentinel] = (job, connection)
        for stream in request.streams:
            os.close(stream)

    def _preload(self, module: str) -> None:
        """Import what a job needs. What fails here fails again in the job, whose log shows why."""
        package, _, _ = module.rpartition(".")
        late_imports = self._late_imports.get(module, self._late_imports.get(package, []))
        for name in (module, *late_imports):
            with suppress(Exception, SystemExit):
                import_module(name)
        gc.freeze()  # a fork's collector would otherwise touch, and so copy, all that was imported

    def _report_end(self, sentinel: int) -> None:
        job, connection = self._jobs.pop(sentinel)
        job.join()
        with connection, suppress(ConnectionError):  # whoever asked may have been killed
            connection.sendall(str(job.exitcode).encode())
        job.close()

    def _run_job(self, request: Request, connection: socket.socket) -> None:
        """In the fork, become the process that the job would have had, and run it."""
        self._listener.close()
        for _, other_connection in self._jobs.values():
            other_connection.close()
        for received, standard in zip(request.streams, STANDARD_STREAMS, strict=True):
            os.dup2(received, standard)
            os.close(received)
        os.chdir(request.folder)
        os.environ.clear()
        os.environ.update(request.environment)
        _set_threads(int(request.environment.get(THREAD_VARIABLES[0], 1)))

        threading.Thread(target=_interrupt_on_hangup, args=[connection], daemon=True).start()
        take_interrupts()
        sys.modules.pop(request.arguments[0], None)  # it runs again, as `__main__`
        run_here(request.arguments)


def _read_request(connection: socket.socket) -> Request | None:
    """Return what a connection asks for, or None if it ended before it had said so."""
    _, streams, _, _ = socket.recv_fds(connection, 1, len(STANDARD_STREAMS))
    with connection.makefile("rb") as file:
        line = file.readline()
    if not line.endswith(b"\n"):
        for stream in streams:
            os.close(stream)
        return None
    return Request(**json.loads(line), streams=streams)


def _set_threads(n_threads: int) -> None:
    """Give a job its threads in the libraries that the server has loaded with one."""
    if n_threads > 1:
        from threadpoolctl import threadpool_limits

        threadpool_limits(n_threads)


def _interrupt_on_hangup(connection: socket.socket) -> None:
    """Interrupt this job once the process that waits for it is interrupted, or has ended."""
    with suppress(ConnectionError):
        connection.recv(1)
    os.kill(os.getpid(), signal.SIGINT)


if __name__ == "__main__":
    gc.disable()  # imports make little garbage, and many objects to walk
    os.register_at_fork(after_in_child=gc.enable)
    ForkServer(socket.socket(fileno=int(sys.argv[1])), json.loads(sys.argv[2])).serve()
    os._exit(0)  # unloading the libraries would only keep the workflow waiting
