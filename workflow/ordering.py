"""Make `ancient` inputs order jobs, and nothing more.

Snakemake 9 gets two things wrong about a job that must run, and the jobs that read its output as
`ancient`. It does not check those for changes of their own, so resealing a store would leave a
table stale. And if the output is missing it reruns them all, so a kill during sealing would
retrain every model. Both go away if those edges are hidden while it decides what needs to run.
"""

from collections import defaultdict
from typing import Any

from snakemake.dag import DAG

_decide = DAG.update_needrun


async def _decide_without_ancient_edges(dag: Any, *arguments: Any, **options: Any) -> None:
    edges = dag.depending
    dag.depending = defaultdict(dict)
    for job, readers in edges.items():
        for reader, files in readers.items():
            if not all(file.is_ancient for file in files):
                dag.depending[job][reader] = files
    try:
        await _decide(dag, *arguments, **options)
    finally:
        dag.depending = edges


def let_ancient_inputs_only_order_jobs() -> None:
    DAG.update_needrun = _decide_without_ancient_edges
