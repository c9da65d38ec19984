"""Run Snakemake in the working folder, with one line for each stage in place of its log."""

import logging
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from tqdm import tqdm

from motion.core.disk import full_disk_among, full_disk_in_log, full_disk_under
from motion.core.errors import KILLED, InputError
from motion.core.layout import CACHE, RESULTS, SNAKEMAKE, SNAKEMAKE_LOG

LOG = SNAKEMAKE_LOG
OPTIONS = ["--rerun-incomplete", "--nocolor", "--scheduler", "greedy"]
STAGES = {
    "Downloading weights": ["download"],
    "Extracting motion": ["render", "extract", "seal"],
    "Describing clips": ["features"],
    "Training": ["describe", "text_bank", "train"],
    "Testing": ["evaluate", "experiment", "measure"],
    "Saving the model": ["pack"],
    "Writing the report": ["table", "figure", "html"],
}
_STAGE_OF = {rule: stage for stage, rules in STAGES.items() for rule in rules}
_WIDTH = max(map(len, STAGES))
_WRITTEN_TO = [SNAKEMAKE, CACHE, RESULTS]
# Snakemake's own errors have their message on the next line.
_ERROR = re.compile(
    r"^(?:(?:slurmstepd\S*: )?error: |[\w.]*(?:Error|Exception)\b(?::\s*| +))(\S.*)", re.M
)
# How a shell and Python tell of a child that got SIGKILL.
_KILL = re.compile(r" \d+ Killed |exit status 137|<Signals.SIGKILL")


class FailedJob(NamedTuple):
    """`logs` are the job's own, and then the cluster's if there is one."""

    rule: str
    logs: list[Path]


class RunError(InputError):
    """Snakemake failed. `failed` is empty if no job was at fault."""

    def __init__(self, message: str, failed: list[FailedJob]) -> None:
        super().__init__(message)
        self.failed = failed


class Progress(logging.Filter):
    """Watches Snakemake's events. A terminal gets bars, and a file each stage once it is done."""

    def __init__(self, screen: TextIO) -> None:
        super().__init__()
        self._screen, self._started = screen, time.monotonic()
        self._left, self._stages = Counter[str](), dict[int, str]()
        self.bars: dict[str, tqdm] = {}
        self.failed: list[FailedJob] = []
        self._group_logs: dict[int, list[str]] = {}  # the cluster's, for each job of a group

    def filter(self, record: logging.LogRecord) -> bool:
        event: dict[str, Any] = vars(record)
        match str(event.get("event")):
            case "run_info" if not self.bars:
                self._begin(event["stats"])
            case "job_info" if event["rule_name"] in _STAGE_OF:
                self._stages[event["jobid"]] = _STAGE_OF[event["rule_name"]]
            case "job_finished" if event["job_id"] in self._stages:
                self._advance(self._stages[event["job_id"]])
            case "group_error":
                for job in event["job_error_info"]:
                    self._group_logs[job["jobid"]] = event["aux_logs"]
            case "job_error":
                logs = [*event["log"], *self._group_logs.get(event["jobid"], [])]
                self.failed.append(FailedJob(event["rule_name"], list(map(Path, logs))))
        return True

    def _begin(self, jobs: dict[str, int]) -> None:
        for stage, rules in STAGES.items():
            if count := sum(jobs.get(rule, 0) for rule in rules):
                self._left[stage] = count
                self.bars[stage] = tqdm(
                    desc=stage.ljust(_WIDTH),
                    total=count,
                    file=self._screen,
                    disable=not self._screen.isatty(),
                    ncols=60,
                    mininterval=0,
                    miniters=1,
                    bar_format="{desc} {bar} {n:>4}/{total:<4} {elapsed}",
                )

    def _advance(self, stage: str) -> None:
        self.bars[stage].update()
        self._left[stage] -= 1
        if not self._left[stage] and not self._screen.isatty():
            after, count = time.monotonic() - self._started, self.bars[stage].total
            done = f"{count:>4}/{count:<4} {tqdm.format_interval(after)}"
            print(stage.ljust(_WIDTH), done, file=self._screen, flush=True)


def run_snakemake(*arguments: str) -> None:
    """Run Snakemake with these arguments. Raise `RunError` if it fails."""
    from snakemake.cli import main
    from snakemake.logging import logger

    LOG.parent.mkdir(parents=True, exist_ok=True)
    with _output_to(LOG) as screen:
        logger.addFilter(progress := Progress(screen))
        try:
            main([*arguments, *OPTIONS])
        except SystemExit as ended:
            if ended.code:
                raise _failure(ended.code, progress.failed) from None
        finally:
            for bar in progress.bars.values():
                bar.close()
    if not progress.bars:
        print("Nothing has changed.", file=sys.stderr)


def last_error(log: str) -> str | None:
    """Return the last error message in the text of a log, without its full stop."""
    said = _ERROR.findall(log)
    return said[-1].rstrip(".") if said else None


def _failure(status: object, failed: list[FailedJob]) -> RunError:
    """Find out why Snakemake ended with this status. A full disk may have left no log."""
    job_logs = [log for job in failed for log in job.logs if log.is_file()]
    texts = {log: log.read_text("utf-8", "replace") for log in [*job_logs, LOG] if log.is_file()}
    if isinstance(status, str):
        texts = {LOG: status}
    full = full_disk_among(_WRITTEN_TO) or full_disk_under(LOG)
    full = full or full_disk_in_log("".join(texts.values()), _WRITTEN_TO)
    if full:
        return RunError(full, [])
    for log, text in texts.items():
        if (log != LOG or not failed) and (cause := last_error(text)):
            return RunError(f"{cause}. The log is {log.absolute()}", failed)
    if not failed:
        return RunError(f"Snakemake failed. The log is {LOG.absolute()}", failed)
    ending = KILLED if _KILL.search(texts.get(LOG, "")) else "failed, and gave no reason"
    log = next((log for log in job_logs if texts[log]), LOG)
    return RunError(f"the job `{failed[0].rule}` {ending}. The log is {log.absolute()}", failed)


@contextmanager
def _output_to(path: Path) -> Iterator[TextIO]:
    """Send all that this process and its children print to a file. Yield the old stderr."""
    with open(os.dup(1), "w") as out, open(os.dup(2), "w") as errors, path.open("w") as log:
        for number in (1, 2):
            os.dup2(log.fileno(), number)
        try:
            yield errors
        finally:
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError):  # the disk is full
                    stream.flush()
            for number, old in ((1, out), (2, errors)):
                os.dup2(old.fileno(), number)
