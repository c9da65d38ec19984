"""The one way to tell the user something: the logger `motion`.

Code calls `log.info` or `log.warning`, and never prints to stderr. A command or a job shows the
messages with `messages_on_stderr`. A user's own program gets them as it gets any library's.
Results are no messages, and are printed to stdout. Errors are raised: see `errors.py`.
"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

log = logging.getLogger("motion")


class _StderrLines(logging.Handler):
    """Writes each message as a line of its own, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno == logging.WARNING else ""
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)


_HANDLER = _StderrLines()


def show_messages() -> None:
    """Show all of this process's messages on stderr from now on."""
    log.addHandler(_HANDLER)
    log.setLevel(logging.INFO)
    log.propagate = False


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    """Show messages on stderr until the block ends, and then leave the logger as it was."""
    handlers = list(log.handlers)
    level = log.level
    propagate = log.propagate
    show_messages()
    try:
        yield
    finally:
        log.handlers = handlers
        log.setLevel(level)
        log.propagate = propagate
