"""Where Snakemake 9 must be corrected. Its version is capped, since these reach inside it."""

import os
import threading
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any

from workflow.jobs.patterns import RULES, TARGETS


def correct_snakemake() -> None:
    """Apply all corrections to Snakemake and to its Slurm plugins, in this process."""
    from workflow.rules import slurm_plugin

    let_ancient_inputs_only_order_jobs()
    keep_one_scheduler_timer()
    keep_the_logs_of_failures()
    ignore_the_commands_of_versioned_rules()
    rebuild_targets_of_unknown_origin()
    slurm_plugin.follow_jobs_to_their_end()
    slurm_plugin.pass_any_option()
    slurm_plugin.keep_slurms_address()


def let_ancient_inputs_only_order_jobs() -> None:
    """Hide `ancient` edges while Snakemake decides what needs to run.

    It does not check the jobs below one that must run for changes of their own, so resealing a
    store would leave a table stale. And if that job's output is missing it reruns them all, so a
    kill during sealing would retrain every model.
    """
    from snakemake.dag import DAG  # importable only once Snakemake itself has loaded

    original = DAG.update_needrun

    async def update_without_ancient_edges(dag: Any, *arguments: Any, **options: Any) -> None:
        edges = dag.depending
        dag.depending = defaultdict(dict)
        for job, readers in edges.items():
            for reader, files in readers.items():
                if not all(file.is_ancient for file in files):
                    dag.depending[job][reader] = files
        try:
            await original(dag, *arguments, **options)
        finally:
            dag.depending = edges

    DAG.update_needrun = update_without_ancient_edges


def keep_one_scheduler_timer() -> None:
    """Let the scheduler have one timer at a time.

    Each finished job starts a timer that renews itself, so a long run comes to fill a core.
    """
    from snakemake.scheduling.job_scheduler import JobScheduler

    pending = threading.Lock()

    def wake_later(scheduler: Any, delay: float) -> None:
        def wake() -> None:
            pending.release()
            scheduler._open_jobs.release()

        if pending.acquire(blocking=False):
            threading.Timer(delay, wake).start()

    JobScheduler._schedule_reevalutation = wake_later


def keep_the_logs_of_failures() -> None:
    """Move the log of an attempt with no result to `.failedN.log`, before a retry deletes it."""
    from snakemake.jobs import Job

    original = Job.remove_existing_output

    async def keep_then_remove(job: Any) -> None:
        has_result = all(map(os.path.exists, job.output))
        for log in map(Path, job.log):
            if not has_result and log.is_file() and log.stat().st_size:
                names = (log.with_suffix(f".failed{number}.log") for number in count(1))
                log.rename(next(name for name in names if not name.exists()))
        await original(job)

    Job.remove_existing_output = keep_then_remove


def ignore_the_commands_of_versioned_rules() -> None:
    """Keep extraction and its like from rerunning when the text of their command changes.

    An upgrade may change that text. What they make is named by settings and versions alone.
    """
    from snakemake.persistence import PersistenceBase

    original = PersistenceBase._code_changed

    def changed_unless_versioned(persistence: Any, job: Any, file: Any = None) -> bool:
        pattern = RULES.get(job.rule.name)
        if pattern and not pattern.by_code and job.rule.shellcmd == pattern.command:
            return False
        return bool(original(persistence, job, file))

    PersistenceBase._code_changed = changed_unless_versioned


def rebuild_targets_of_unknown_origin() -> None:
    """Build a table, figure, page or model again if one of its files, or its record, is missing.

    Snakemake checks a job for changes only if it has a record of every output. These files keep
    their names whatever config says, so an old table would pass for a new one: after `.snakemake/`
    is deleted, and after an upgrade that gives the rule one more output.
    """
    from snakemake.persistence import PersistenceBase

    has_metadata = PersistenceBase.has_metadata
    input_changed = PersistenceBase._input_changed

    def is_checked(persistence: Any, job: Any) -> bool:
        return job.rule.name in TARGETS or has_metadata(persistence, job)

    def changed_or_unknown(persistence: Any, job: Any, file: Any = None) -> bool:
        is_known = os.path.exists(file) and persistence.metadata(file) is not None
        if job.rule.name in TARGETS and not is_known:
            return True
        return bool(input_changed(persistence, job, file))

    PersistenceBase.has_metadata = is_checked
    PersistenceBase._input_changed = changed_or_unknown


def submits_jobs(workflow: Any) -> bool:
    """Tell whether Snakemake sends its jobs to a cluster, or would if this were no dry run.

    A dry run hides its executor. But one that submits also limits `nodes` and forces threads.
    """
    if not workflow or not workflow.execution_settings:
        return False
    return bool(workflow.execution_settings.use_threads and workflow.resource_settings.nodes)


def vouch_for_file(workflow: Any, path: str) -> None:
    """Have Snakemake count a spec as there, and as old.

    It lists each folder once, and would miss one that a later target plans. A dry run writes none.
    """
    from snakemake_interface_storage_plugins.io import Mtime

    workflow.iocache.exists_local[path] = True
    workflow.iocache.mtime[path] = Mtime(local=0)
