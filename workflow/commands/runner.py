"""Run Snakemake in this process, with its own output in a log file."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from motion.core.layout import SNAKEMAKE_LOG
from motion.core.messages import log
from workflow.commands import logger_plugin
from workflow.commands.early import EarlyPrinter, EarlyResult
from workflow.commands.failures import FailureCollector, explain_failure
from workflow.commands.progress import StageProgress

OPTIONS = ["--rerun-incomplete", "--nocolor", "--scheduler", "greedy"]
_STDOUT = 1
_STDERR = 2


def run_snakemake(*arguments: str, early: EarlyResult | None = None) -> None:
    """Run Snakemake in the current folder, and show the progress of its stages.

    Args:
        arguments: Snakemake's.
        early: A result to make first, and to print while the other jobs run.

    Raises:
        RunError: If it fails. The message names the cause.
    """
    from snakemake.cli import main  # which is slow to load, and `--no-run` never needs it

    failures = FailureCollector()
    SNAKEMAKE_LOG.parent.mkdir(parents=True, exist_ok=True)
    with (
        _redirect_output(SNAKEMAKE_LOG) as (stdout, screen),
        closing(StageProgress(screen)) as progress,
    ):
        listeners = [progress.listen, failures.listen]
        if early:
            listeners.append(EarlyPrinter(early, stdout, screen).listen)
            arguments = (*arguments, "--prioritize", str(early.file))
        logger_options = logger_plugin.register(*listeners)
        try:
            main([*arguments, *logger_options, *OPTIONS])
        except SystemExit as ended:
            if ended.code:
                raise explain_failure(ended.code, failures.jobs) from None
    if not progress.bars:
        log.info("Nothing has changed.")


@contextmanager
def _redirect_output(path: Path) -> Iterator[tuple[TextIO, TextIO]]:
    """Send all that this process and its children print to a file. Yield the old streams."""
    with (
        open(os.dup(_STDOUT), "w") as old_stdout,
        open(os.dup(_STDERR), "w") as old_stderr,
        path.open("w") as file,
    ):
        os.dup2(file.fileno(), _STDOUT)
        os.dup2(file.fileno(), _STDERR)
        try:
            yield old_stdout, old_stderr
        finally:
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError):  # the disk is full
                    stream.flush()
            os.dup2(old_stdout.fileno(), _STDOUT)
            os.dup2(old_stderr.fileno(), _STDERR)
