"""Print a result as soon as its job has ended, while Snakemake goes on with the others."""

import os
from collections.abc import Callable
from contextlib import suppress
from logging import LogRecord
from pathlib import Path
from typing import NamedTuple, TextIO

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm


class EarlyResult(NamedTuple):
    """A job's output `file`, and what to print once that is made."""

    file: Path
    read_lines: Callable[[], list[str]]


class EarlyPrinter:
    """Follows Snakemake's jobs, and prints a result to `stdout`, above the bars on the `screen`."""

    def __init__(self, result: EarlyResult, stdout: TextIO, screen: TextIO) -> None:
        self._result = result
        self._stdout = stdout
        self._screen = screen
        self._job: int | None = None

    def listen(self, record: LogRecord) -> None:
        """Take in one of Snakemake's log records."""
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.JOB_INFO if str(self._result.file) in fields["output"]:
                self._job = fields["jobid"]
            case LogEvent.JOB_FINISHED if fields["job_id"] == self._job:
                self._print()

    def _print(self) -> None:
        text = "".join(f"{line}\n" for line in self._result.read_lines())
        # A reader that has gone must not stop the work. Nothing stays in a buffer to fail again.
        with tqdm.external_write_mode(self._screen), suppress(BrokenPipeError):
            os.write(self._stdout.fileno(), text.encode(self._stdout.encoding, "replace"))
