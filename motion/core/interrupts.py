"""End on Ctrl-C without a traceback. This is imported first, so it imports nothing heavy."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

RESUMABLE = "interrupted; run the same command to go on"


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Put Ctrl-C off until the block ends. A process that it starts never gets one unasked.

    Libraries that are interrupted while they load raise other errors, or none.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def take_interrupts() -> None:
    """Begin to take Ctrl-C, in a process that was started with it held.

    It comes from the terminal and from the parent. Only the first counts, so clean-up has peace.
    """
    signal.signal(signal.SIGINT, partial(_interrupt, signal.SIG_IGN))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


@contextmanager
def quiet_interrupts(message: str = "") -> Iterator[None]:
    """End the program on Ctrl-C in this block, with a `message` and no traceback.

    A second Ctrl-C kills, since an interrupted clean-up may wait for its workers for ever.
    """
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, partial(_interrupt, signal.SIG_DFL))
    try:
        yield
    except KeyboardInterrupt:
        if message:
            from motion.core.messages import log, messages_on_stderr

            with messages_on_stderr():
                log.info(message)
        sys.exit(128 + signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, handler)


def _interrupt(afterwards: signal.Handlers, *_: object) -> None:
    signal.signal(signal.SIGINT, afterwards)
    raise KeyboardInterrupt
