"""Errors that a user can fix, and how they reach the user."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from motion.core.addresses import censor
from motion.core.disk import full_disk_in_error

KILLED = "was killed, as happens when memory runs out"


class InputError(Exception):
    """Something is wrong with a file or a setting. The message names it, and says what to do."""

    def __init__(self, message: object = "") -> None:
        super().__init__(censor(str(message)))


class ArgumentError(InputError, ValueError):
    """A function of the Python API was given a value that it cannot take."""


class ClipError(InputError):
    """One clip cannot be used. The message is the reason, and holds no path."""


class NoFramesError(ClipError):
    """A clip has fewer than the two frames that motion needs."""


class MachineError(InputError):
    """The machine failed, or ran out of something. Work stops, and no clip is skipped for it."""


class UnavailableError(InputError):
    """A figure cannot be measured with this data. Its row says why, and the table is built."""


def describe_error(error: BaseException) -> str:
    """Return what to tell the user of an error."""
    return censor(full_disk_in_error(error) or str(error))


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the program with one line, not a traceback, on a user's mistake or a file error."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {describe_error(error)}")


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """Turn a `ClipError` in this block into an `InputError` that names the clip."""
    try:
        yield
    except ClipError as error:
        raise InputError(f"{name}: {error}") from error.__cause__


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Turn a `ValueError` in this block into an `InputError` that names a file, or its line."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def a_few(names: Iterable[object], limit: int = 3) -> str:
    """List the first few names, and count the rest."""
    names = list(names)
    shown = ", ".join(map(str, names[:limit]))
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"
