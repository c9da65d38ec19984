"""Where Snakemake's Slurm plugins must be corrected. Their versions are capped too."""

import os
import shlex
import subprocess
from collections.abc import AsyncIterator
from types import SimpleNamespace
from typing import Any

import snakemake_executor_plugin_slurm as plugin
import snakemake_executor_plugin_slurm_jobstep as jobstep

from motion.core.errors import InputError
from workflow.jobs import slurm

_WHERE_SLURM_IS = ("SLURM_CONF", "SLURM_CONF_SERVER")
_OURS_TO_JUDGE = ("PREEMPTED", "NODE_FAIL")
_HELD = ("REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT")


def follow_jobs_to_their_end() -> None:
    """The plugin waits for ever on a job that Slurm has ended for good, or has forgotten.

    It also loses all its jobs when a query fails, and misreads `CANCELLED by 1000`. It shuns a
    node that failed once, though that may be the only one with GPUs.
    """
    query, check = plugin.query_job_status, plugin.Executor.check_active_jobs
    last: dict[str, str] | None = None

    async def query_states(command: str, logger: Any) -> tuple[dict[str, str], float]:
        nonlocal last
        found, seconds = await query(command, logger)
        last = None if found is None else {k: x.partition(" ")[0] for k, x in found.items()}
        told = {k: "PENDING" if x in _OURS_TO_JUDGE else x for k, x in (last or {}).items()}
        return told, seconds or 0.0

    async def check_jobs(executor: Any, jobs: list[Any]) -> AsyncIterator[Any]:
        async for job in check(executor, jobs):
            if last is None or not _has_ended(executor, job, last.get(job.external_jobid)):
                yield job

    plugin.query_job_status, plugin.Executor.check_active_jobs = query_states, check_jobs


def _has_ended(executor: Any, job: Any, state: str | None) -> bool:
    """Tell Snakemake if so. A pre-empted job is not at fault, and uses up no retry."""
    name = f"Slurm job {job.external_jobid}"
    if state in _HELD and job.aux.get("held") != state:
        executor.logger.warning(f"{name} is held ({state}). Release it or cancel it.")
    job.aux["held"] = state
    if (state and state not in slurm.FINAL_STATES) or executor._submitted_job_clusters:
        return False
    try:
        now = slurm.job_state(job.external_jobid)  # accounts lag behind a requeue
    except InputError as error:
        executor.logger.warning(f"{name}: {error}")
        return False
    if now not in slurm.FINAL_STATES:
        return False
    state = state if state and now == slurm.FORGOTTEN else now
    if state == "PREEMPTED":
        executor.logger.warning(f"{name} was pre-empted, and is submitted again.")
        executor._submit_job(job.job)
    elif state in ("COMPLETED", slurm.FORGOTTEN):
        executor.report_job_success(job)  # which fails it unless all its outputs are there
    else:
        logs = [str(job.aux["slurm_logfile"])]
        executor.report_job_error(job, msg=f"{name} ended as {state}. ", aux_logs=logs)
    return True


def pass_any_option() -> None:
    """The plugin refuses a GPU type with a hyphen, and `--gres` or `--comment` as extra options."""
    usual = plugin.set_gres_string

    def last_options(job: Any) -> str:
        asked = job.resources.get
        if asked("gpu_model") and not asked("gres"):
            gpus = " " + shlex.quote(f"--gpus={asked('gpu_model')}:{asked('gpu', 1)}")
        else:
            gpus = usual(job)
        # A requeued job would empty the log that says why it was stopped.
        return f"{gpus} --open-mode=append {asked('sbatch', '')}"

    plugin.set_gres_string = last_options


def keep_slurms_address() -> None:
    """Both plugins drop every `SLURM_` variable, even those that tell its commands where it is."""
    kept = {name: os.environ[name] for name in _WHERE_SLURM_IS if name in os.environ}
    delete = plugin.delete_slurm_environment

    def delete_others() -> None:
        delete()
        os.environ.update(kept)

    def start(call: str, env: dict[str, str], **options: Any) -> subprocess.Popen:
        return subprocess.Popen(call, env=env | kept, **options)

    plugin.delete_slurm_environment = delete_others
    jobstep.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": start})
