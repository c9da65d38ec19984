"""Where Snakemake 9 must be corrected. Its version is capped, since these reach inside it."""

import threading
from collections import defaultdict
from typing import Any


def let_ancient_inputs_only_order_jobs() -> None:
    """Hide `ancient` edges while Snakemake decides what needs to run.

    It does not check the jobs below one that must run for changes of their own, so resealing a
    store would leave a table stale. And if that job's output is missing it reruns them all, so a
    kill during sealing would retrain every model.
    """
    from snakemake.dag import DAG  # importable only once Snakemake itself has loaded

    decide = DAG.update_needrun

    async def decide_without_them(dag: Any, *arguments: Any, **options: Any) -> None:
        edges, dag.depending = dag.depending, defaultdict(dict)
        for job, readers in edges.items():
            for reader, files in readers.items():
                if not all(file.is_ancient for file in files):
                    dag.depending[job][reader] = files
        try:
            await decide(dag, *arguments, **options)
        finally:
            dag.depending = edges

    DAG.update_needrun = decide_without_them


def keep_one_scheduler_timer() -> None:
    """Each finished job starts a timer that renews itself, so a long run comes to fill a core."""
    from snakemake.scheduling.job_scheduler import JobScheduler

    pending = threading.Lock()

    def wake_later(scheduler: Any, delay: float) -> None:
        def wake() -> None:
            pending.release()
            scheduler._open_jobs.release()

        if pending.acquire(blocking=False):
            threading.Timer(delay, wake).start()

    JobScheduler._schedule_reevalutation = wake_later


def vouch_for_file(workflow: Any, path: str) -> None:
    """Have Snakemake count a spec as there, and as old.

    It lists each folder once, and would miss one that a later target plans. A dry run writes none.
    """
    from snakemake_interface_storage_plugins.io import Mtime

    workflow.iocache.exists_local[path], workflow.iocache.mtime[path] = True, Mtime(local=0)
