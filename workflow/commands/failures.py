"""Find out why a Snakemake run failed, and say it in one line."""

import re
from logging import LogRecord
from pathlib import Path
from typing import NamedTuple

from snakemake_interface_logger_plugins.common import LogEvent

from motion.core.disk import full_disk_among, full_disk_in_log, full_disk_under
from motion.core.errors import KILLED, InputError
from motion.core.layout import CACHE, RESULTS, SNAKEMAKE, SNAKEMAKE_LOG

_WRITTEN_FOLDERS = [SNAKEMAKE, CACHE, RESULTS]
# A line of ours, of Slurm's or of Python's. Snakemake's own have their message on the next line.
_ERROR_LINE = re.compile(
    r"^(?:(?:slurmstepd\S*: )?error: |[\w.]*(?:Error|Exception)\b(?::\s*| +))(\S.*)", re.M
)
# How a shell and Python tell of a child that got SIGKILL.
_KILL_NOTICE = re.compile(r" \d+ Killed |exit status 137|<Signals.SIGKILL")


class FailedJob(NamedTuple):
    """A job that Snakemake reported. `logs` are its own, and then the cluster's if there is one."""

    rule: str
    logs: list[Path]


class RunError(InputError):
    """Snakemake failed. `failed` is empty if no job was at fault."""

    def __init__(self, message: str, failed: list[FailedJob]) -> None:
        super().__init__(message)
        self.failed = failed


class FailureCollector:
    """Gathers the jobs that fail, in `jobs`."""

    def __init__(self) -> None:
        self.jobs: list[FailedJob] = []
        self._cluster_logs: dict[int, list[str]] = {}  # for each job of a group that failed

    def listen(self, record: LogRecord) -> None:
        """Take in one of Snakemake's log records."""
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.GROUP_ERROR:
                for job in fields["job_error_info"]:
                    self._cluster_logs[job["jobid"]] = fields["aux_logs"]
            case LogEvent.JOB_ERROR:
                logs = [*fields["log"], *self._cluster_logs.get(fields["jobid"], [])]
                self.jobs.append(FailedJob(fields["rule_name"], list(map(Path, logs))))


def explain_failure(status: object, failed: list[FailedJob]) -> RunError:
    """Return the error that names the cause of a failed run, and the log that shows it.

    Args:
        status: The code of Snakemake's `SystemExit`. It is a message if planning failed.
        failed: The jobs that Snakemake reported.
    """
    job_logs: dict[Path, str] = {}
    if isinstance(status, str):
        run_log = status
    else:
        run_log = read_log(SNAKEMAKE_LOG)
        for job in failed:
            job_logs |= {path: read_log(path) for path in job.logs}

    # A full disk comes first, since it may have left no log.
    full_disk = (
        full_disk_among(_WRITTEN_FOLDERS)
        or full_disk_under(SNAKEMAKE_LOG)
        or full_disk_in_log("".join([*job_logs.values(), run_log]), _WRITTEN_FOLDERS)
    )
    if full_disk:
        return RunError(full_disk, [])

    if failed:
        cause, path = _explain_jobs(failed[0].rule, job_logs, run_log)
    else:
        cause = last_error(run_log) or "Snakemake failed"
        path = SNAKEMAKE_LOG
    return RunError(f"{cause}. The log is {path.absolute()}", failed)


def _explain_jobs(first_rule: str, job_logs: dict[Path, str], run_log: str) -> tuple[str, Path]:
    """Return why some jobs failed, and which log to read."""
    for path, text in job_logs.items():
        cause = last_error(text)
        if cause:
            return cause, path
    ending = KILLED if _KILL_NOTICE.search(run_log) else "failed, and gave no reason"
    written = [path for path, text in job_logs.items() if text]
    return f"the job `{first_rule}` {ending}", written[0] if written else SNAKEMAKE_LOG


def read_log(path: Path) -> str:
    """Return the text of a log, which is empty if the job never wrote one."""
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def last_error(text: str) -> str | None:
    """Return the last error message in the text of a log, without its full stop."""
    messages = _ERROR_LINE.findall(text)
    return messages[-1].rstrip(".") if messages else None
