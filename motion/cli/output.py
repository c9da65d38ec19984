"""How every command treats its output, its messages and a user's mistakes."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from motion.core.errors import one_line_errors
from motion.core.messages import messages_on_stderr


@contextmanager
def command_output() -> Iterator[None]:
    """Run a block as the body of a command.

    Messages go to stderr, and a user's mistake ends the program with one line. Any name can be
    printed, whatever the terminal's encoding. If the reader of the output leaves, as `head` does,
    the program ends quietly.
    """
    escape_unprintable_text()
    with one_line_errors(), messages_on_stderr(), _quiet_broken_pipe():
        yield


def escape_unprintable_text() -> None:
    """Have stdout escape the letters that its encoding lacks, as Python does on stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def _quiet_broken_pipe() -> Iterator[None]:
    """End with the status that a shell gives a program killed by SIGPIPE, and with no message."""
    try:
        yield
        print(end="", flush=True)
    except BrokenPipeError:
        sys.exit(128 + signal.SIGPIPE)
    finally:
        _flush_or_discard()


def _flush_or_discard() -> None:
    """Leave nothing for Python to flush at exit, where it would report a broken pipe."""
    try:
        print(end="", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
