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

_ADDRESS_VARIABLES = ("SLURM_CONF", "SLURM_CONF_SERVER")
_MISHANDLED_STATES = ("PREEMPTED", "NODE_FAIL")  # the plugin is told that such jobs are pending
_HELD_STATES = ("REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT")


def follow_jobs_to_their_end() -> None:
    """Have the plugin notice each way in which a job can end.

    It waits for ever on a job that Slurm has ended for good, or has forgotten. It also loses all
    its jobs when a query fails, and misreads `CANCELLED by 1000`. It shuns a node that failed once,
    though that may be the only one with GPUs.
    """
    original_query = plugin.query_job_status
    original_check = plugin.Executor.check_active_jobs
    last_states: dict[str, str] | None = None  # by job id, or None if the last query failed

    async def query_states(command: str, logger: Any) -> tuple[dict[str, str], float]:
        nonlocal last_states
        answer, seconds = await original_query(command, logger)
        if answer is None:
            last_states = None
            return {}, seconds or 0.0
        last_states = {job_id: state.partition(" ")[0] for job_id, state in answer.items()}
        for_plugin = {
            job_id: "PENDING" if state in _MISHANDLED_STATES else state
            for job_id, state in last_states.items()
        }
        return for_plugin, seconds or 0.0

    async def check_active_jobs(executor: Any, jobs: list[Any]) -> AsyncIterator[Any]:
        async for job in original_check(executor, jobs):
            if last_states is None:
                yield job
                continue
            state = last_states.get(job.external_jobid)
            _warn_once_if_held(executor, job, state)
            final_state = _confirm_end(executor, job, state)
            if final_state:
                _report_end(executor, job, final_state)
            else:
                yield job

    plugin.query_job_status = query_states
    plugin.Executor.check_active_jobs = check_active_jobs


def _warn_once_if_held(executor: Any, job: Any, state: str | None) -> None:
    if state in _HELD_STATES and job.aux.get("last_state") != state:
        executor.logger.warning(
            f"Slurm job {job.external_jobid} is held ({state}). Release it or cancel it."
        )
    job.aux["last_state"] = state


def _confirm_end(executor: Any, job: Any, listed_state: str | None) -> str | None:
    """Return the state in which a job has ended, or None if it may still run.

    Args:
        executor: The plugin's.
        job: One that the plugin takes to be active.
        listed_state: Its state in the plugin's last query, or None if that left it out.
    """
    if listed_state and listed_state not in slurm.FINAL_STATES:
        return None
    if executor._submitted_job_clusters:  # `job_state` asks only this cluster's controller
        return None
    try:
        current_state = slurm.job_state(job.external_jobid)  # accounts lag behind a requeue
    except InputError as error:
        executor.logger.warning(f"Slurm job {job.external_jobid}: {error}")
        return None
    if current_state not in slurm.FINAL_STATES:
        return None
    if current_state == slurm.FORGOTTEN and listed_state:
        return listed_state
    return current_state


def _report_end(executor: Any, job: Any, state: str) -> None:
    """Tell Snakemake how a job ended. A pre-empted job is not at fault, and uses up no retry."""
    name = f"Slurm job {job.external_jobid}"
    if state == "PREEMPTED":
        executor.logger.warning(f"{name} was pre-empted, and is submitted again.")
        executor._submit_job(job.job)
    elif state in ("COMPLETED", slurm.FORGOTTEN):
        executor.report_job_success(job)  # which fails it unless all its outputs are there
    else:
        logs = [str(job.aux["slurm_logfile"])]
        executor.report_job_error(job, msg=f"{name} ended as {state}. ", aux_logs=logs)


def pass_any_option() -> None:
    """Add a job's GPU type and its `sbatch` resource to the end of the plugin's command.

    The plugin refuses a GPU type with a hyphen, and `--gres` or `--comment` as extra options.
    """
    original = plugin.set_gres_string

    def last_options(job: Any) -> str:
        gpu_type = job.resources.get("gpu_model")
        if gpu_type and not job.resources.get("gres"):
            n_gpus = job.resources.get("gpu", 1)
            gpu_options = " " + shlex.quote(f"--gpus={gpu_type}:{n_gpus}")
        else:
            gpu_options = original(job)
        site_options = job.resources.get("sbatch", "")
        # A requeued job would empty the log that says why it was stopped.
        return f"{gpu_options} --open-mode=append {site_options}"

    plugin.set_gres_string = last_options


def keep_slurms_address() -> None:
    """Keep the variables that tell Slurm's commands where it is. Both plugins drop them."""
    kept = {name: os.environ[name] for name in _ADDRESS_VARIABLES if name in os.environ}
    original_delete = plugin.delete_slurm_environment

    def delete_others() -> None:
        original_delete()
        os.environ.update(kept)

    def start_step(call: str, env: dict[str, str], **options: Any) -> subprocess.Popen:
        return subprocess.Popen(call, env=env | kept, **options)

    plugin.delete_slurm_environment = delete_others
    # That plugin gets a copy of the module, so that no other code's `Popen` changes.
    jobstep.subprocess = SimpleNamespace(**vars(subprocess))
    jobstep.subprocess.Popen = start_step
