"""Submit one short job, which checks a compute node as a real job would meet it.

`check_node` runs on the login node, and `main` in the job.
"""

import shlex
import socket
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.files import read_json, to_json, write_text
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.settings import Settings
from motion.store.reading.metadata import read_contents
from motion.video.fingerprints import is_unchanged
from workflow.doctor.findings import Finding, Findings, catch_errors
from workflow.doctor.gpus import check_torch
from workflow.doctor.locks import hold_locks, is_locked_out, lock_finding
from workflow.doctor.requests import JobRequest
from workflow.jobs import slurm

MAX_MINUTES = 5  # that the job asks for
LATENCY_SECONDS = 60  # that its files may take to show on the login node
POLL_SECONDS = 2
LOG_TAIL_CHARACTERS = 500


class NodeSpec(Settings):
    """What the job is to check."""

    gpus: int
    footage: dict[str, list[Clip]]  # a few clips of each dataset that has videos
    stores: dict[str, str]  # the ready store of each other dataset
    lock_folders: list[Path] = []  # where the login node holds locks meanwhile


def check_node(request: JobRequest, spec: NodeSpec, folders: list[Path]) -> Findings:
    """Submit the job, wait for it, and yield its findings.

    Args:
        request: The resources to ask for. The time is cut short.
        spec: What to check, but for its `lock_folders`.
        folders: Where locks must hold between the nodes. The job's own files go in the first.
    """
    with ExitStack() as stack:
        lock_folders = [stack.enter_context(hold_locks(folder)) for folder in folders]
        spec_file = lock_folders[0] / "spec"
        answer_file = lock_folders[0] / "answer"
        log_file = lock_folders[0] / "log"
        spec = spec.model_copy(update={"lock_folders": lock_folders})
        write_text(spec_file, spec.model_dump_json())

        job_id = _submit(request, spec_file, answer_file, log_file)
        state = _wait_for_job(job_id)
        _wait_for_file(answer_file, LATENCY_SECONDS if state == "COMPLETED" else 0)
        if not answer_file.exists():
            raise InputError(
                f"job {job_id} ended as {state}. {_read_tail(log_file)} "
                f"Nodes must share {folders[0]} and {sys.prefix}."
            )
        for level, text in read_json(answer_file):
            yield Finding(level, text)


def _submit(request: JobRequest, spec_file: Path, answer_file: Path, log_file: Path) -> str:
    """Submit this module as a job, and return its id."""
    short_request = replace(request, runtime=min(request.runtime, MAX_MINUTES))
    program = [sys.executable, "-P", "-m", __name__, str(spec_file), str(answer_file)]
    answer = slurm.ask(
        *short_request.sbatch_command(),
        "--parsable",
        "--job-name=motion-doctor",
        f"--output={log_file}",
        "--export=ALL",
        f"--wrap=srun --ntasks=1 {shlex.join(program)}",
    )
    last_word = answer.split()[-1]  # a site may print a notice first
    return last_word.partition(";")[0]  # the cluster's name may follow


def _wait_for_job(job_id: str) -> str:
    """Return a job's final state. If the wait ends in any other way, cancel the job."""
    try:
        log.info(f"waiting for job {job_id}; Ctrl-C cancels it")
        while (state := slurm.job_state(job_id)) not in slurm.FINAL_STATES:
            time.sleep(POLL_SECONDS)
    except BaseException:
        slurm.ask("scancel", job_id)
        raise
    return state


def _wait_for_file(path: Path, seconds: float) -> None:
    """Wait for a file that another node wrote. Listing its folder renews NFS's cache."""
    deadline = time.monotonic() + seconds
    while path not in path.parent.iterdir() and time.monotonic() < deadline:
        time.sleep(1)


def _read_tail(log_file: Path) -> str:
    if not log_file.exists():
        return "It left no log."
    return log_file.read_text(errors="replace")[-LOG_TAIL_CHARACTERS:]


def main(spec: NodeSpec, context: Context) -> None:
    """Check this node, and write the findings as JSON."""
    findings = list(catch_errors(check_torch(spec.gpus, here=True)))
    findings += catch_errors(_check_shared_files(spec))
    host = socket.gethostname()
    write_text(context.output, to_json([(level, f"{host}: {text}") for level, text in findings]))


def _check_shared_files(spec: NodeSpec) -> Findings:
    for lock_folder in spec.lock_folders:
        holds = is_locked_out(lock_folder)
        yield lock_finding(lock_folder.parent, holds=holds, between="this job and the doctor")
    for dataset, clips in spec.footage.items():
        unreadable = [clip.path for clip in clips if not is_unchanged(clip)]
        if unreadable:
            text = f"cannot read {unreadable[0]}. Move {dataset} to a shared disk."
            yield Finding("problem", text)
        else:
            yield Finding("ok", f"reads {dataset}")
    for dataset, store in spec.stores.items():
        try:
            read_contents(store)
        except InputError as error:
            yield Finding("problem", f"{error} Copy it to a shared disk with `motion pull`.")
        else:
            yield Finding("ok", f"reads {dataset}")


if __name__ == "__main__":
    run_job(NodeSpec, main)
