"""Run a function over clips in worker processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, NamedTuple, TypeVar

from motion.core.errors import KILLED, ClipError, MachineError
from motion.core.faults import raise_if_machine_fault
from motion.core.interrupts import interrupts_held

Result = TypeVar("Result")
Call = tuple[Any, ...]  # a function's arguments, of which the first is the clip

QUEUED_PER_WORKER = 4
# How a damaged file crashes a decoder. Other signals may come from the machine.
DECODER_CRASHES = (signal.SIGSEGV, signal.SIGFPE)


class _Death(NamedTuple):
    """The calls that were in hand when a worker died, and the exit codes of the pool's workers."""

    calls: list[Call]
    exit_codes: list[int]


class _Spawner(SpawnContext):
    """Keeps the workers that a pool starts, since the pool does not say how one of them ended."""

    def __init__(self) -> None:
        self.workers: list[SpawnProcess] = []

    def Process(self, **options: Any) -> SpawnProcess:  # type: ignore[override]
        self.workers.append(SpawnProcess(**options))
        return self.workers[-1]


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_clips(
    function: Callable[..., Result], calls: Iterable[Call], workers: int
) -> Iterator[Result | ClipError]:
    """Yield `function(*call)` for each call in order, or else the call's `ClipError`.

    Args:
        function: Workers must be able to import it.
        calls: Each is the function's arguments, of which the first is the clip.
        workers: The number of processes. With 0, this process does the work.

    Raises:
        MachineError: The machine failed. That is never put down to a clip.
    """
    if not workers:
        yield from (_attempt(function, call) for call in calls)
        return
    waiting = iter(calls)
    while death := (yield from _until_a_death(function, waiting, workers)):
        # A worker that dies takes the pool with it. So each clip in hand is tried again, alone.
        for call in death.calls:
            second_death = yield from _until_a_death(function, iter([call]), 1)
            if second_death:
                yield _crash_of_clip(call, second_death.exit_codes[0])


def _crash_of_clip(call: Call, exit_code: int) -> ClipError:
    """Return why a clip is skipped whose own worker died. Raise if the clip is not the cause."""
    if -exit_code in DECODER_CRASHES:
        return ClipError("it crashes the decoder")
    if exit_code == -signal.SIGKILL:
        ending = KILLED
    elif exit_code < 0:
        ending = f"got signal {-exit_code} ({signal.strsignal(-exit_code)})"
    else:
        ending = f"ended with status {exit_code}"
    raise MachineError(f"the worker that was reading {_footage(call)} {ending}")


def _until_a_death(
    function: Callable[..., Result], calls: Iterator[Call], workers: int
) -> Generator[Result | ClipError, None, _Death | None]:
    """Yield results, until the calls end or a worker dies."""
    in_hand: deque[Call] = deque()
    futures: deque[Future[Any]] = deque()
    spawner = _Spawner()
    with _safe_path():
        pool = ProcessPoolExecutor(workers, spawner, _follow_parent)
    try:
        while True:
            for call in islice(calls, workers * QUEUED_PER_WORKER - len(futures)):
                in_hand.append(call)
                with interrupts_held(), _safe_path():  # for a worker that this starts
                    futures.append(pool.submit(_attempt, function, call))
            if not futures:
                return None
            yield futures.popleft().result()
            in_hand.popleft()
    except BrokenProcessPool:
        pool.shutdown()  # waits until all workers have ended
        return _Death(list(in_hand), [worker.exitcode or 0 for worker in spawner.workers])
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_path() -> Iterator[None]:
    """Start Pythons as with `-P`, or a `signal.py` in the working folder would hide Python's."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


def _attempt(function: Callable[..., Result], call: Call) -> Result | ClipError:
    try:
        return function(*call)
    except Exception as error:
        raise_if_machine_fault(error, _footage(call))
        if not isinstance(error, ClipError):
            raise
        return ClipError(str(error))  # without the traceback, which holds the clip's frames


def _footage(call: Call) -> object:
    return getattr(call[0], "path", call[0])


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    threading.Thread(target=watch, daemon=True).start()
