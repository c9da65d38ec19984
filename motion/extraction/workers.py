"""Run a function over clips in worker processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any, TypeVar

from motion.errors import ClipError
from motion.interrupts import interrupts_held

Result = TypeVar("Result")
Task = tuple[Any, ...]

QUEUED_PER_WORKER = 4


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    function: Callable[..., Result], tasks: Iterable[Task], workers: int
) -> Iterator[Result | ClipError]:
    """Yield `function(*task)` for each task, or its `ClipError`. No workers means this process."""
    if not workers:
        yield from (_attempt(function, task) for task in tasks)
        return
    waiting = iter(tasks)
    while suspects := (yield from _until_a_crash(function, waiting, workers)):
        # A decoder that crashes takes the pool with it. Alone, only the guilty clip does it again.
        for task in suspects:
            if (yield from _until_a_crash(function, iter([task]), 1)):
                yield ClipError("its worker crashed, or ran out of memory")


def _until_a_crash(function: Callable[..., Any], tasks: Iterator[Task], workers: int) -> Any:
    """Yield results, and return the tasks that were in hand if a worker died."""
    in_hand: deque[Task] = deque()
    futures: deque[Future[Any]] = deque()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        while True:
            for task in islice(tasks, workers * QUEUED_PER_WORKER - len(futures)):
                in_hand.append(task)
                with interrupts_held():  # from a worker that this starts
                    futures.append(pool.submit(_attempt, function, task))
            if not futures:
                return []
            yield futures.popleft().result()
            in_hand.popleft()
    except BrokenProcessPool:
        return list(in_hand)
    finally:
        pool.shutdown(cancel_futures=True)


def _attempt(function: Callable[..., Result], task: Task) -> Result | ClipError:
    try:
        return function(*task)
    except ClipError as error:
        return ClipError(str(error))  # without the traceback, which holds the clip's frames


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    threading.Thread(target=watch, daemon=True).start()
