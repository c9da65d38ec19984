"""Plan a table, and count the clips and the steps of each of its jobs."""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

from models.training.settings import Training
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.extraction.job import ExtractionSpec
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.jobs.graph import Graph
from workflow.layouts.table import TableLayout
from workflow.plan.tables import TablePlanner

_DIGEST = re.compile(r"[-.][0-9a-f]{12,16}\b")


class CountedJob(NamedTuple):
    """A planned job. Those of one `kind` do the same to each clip, whichever clips they have."""

    rule: str
    name: str
    kind: str
    stage: str  # the line of the estimate that it counts in
    spec: Path
    clips: int = 0  # that it goes through, each time counted; 0 if it does not go clip by clip
    steps: int = 0  # of training
    streams: tuple[Path, ...] = ()  # the folders in a store that it adds its clips to


def plan_jobs(
    config: Config, layout: TableLayout, table: str, benchmarks: Benchmarks | None = None
) -> list[CountedJob]:
    """Plan a table in the current folder, and return all its jobs in the order of planning."""
    graph = Graph()
    with graph.transaction():
        TablePlanner(Planner(config, graph, benchmarks), layout, table).plan(table)
        return [_counted(graph, config, rule, name) for rule, name in graph.jobs]


def _counted(graph: Graph, config: Config, rule: str, name: str) -> CountedJob:
    planned = graph.get(rule, name)
    about = _DIGEST.sub("", name)
    job = CountedJob(rule, name, kind=f"{rule} {about}", stage=rule, spec=Path(planned.spec))
    if rule == "extract":
        extraction = ExtractionSpec.model_validate_json(graph.spec(rule, name))
        streams = tuple(extraction.store / stream.name for stream in extraction.streams)
        stage = f"extract {about.replace('.', ' ')}"
        return job._replace(stage=stage, clips=len(extraction.clips), streams=streams)
    if rule not in ("train", "evaluate", "features"):
        return job
    spec = json.loads(graph.spec(rule, name))
    clips = _clips_in(graph, spec)
    if rule == "features":
        return job._replace(stage=f"features {planned.module.rpartition('.')[2]}", clips=clips)
    run = about.partition("/")[0].split("-")
    words = [word for word in run if word not in (*config.benchmarks, *config.datasets, "to")]
    job = job._replace(stage=" ".join([rule, *words]))
    if rule == "evaluate":
        if spec.get("each_epoch"):
            trained = graph.spec("train", Path(spec["model"]).parent.name)
            clips *= _epochs_and_steps(graph, json.loads(trained))[0]
        return job._replace(clips=clips)
    _, steps = _epochs_and_steps(graph, spec)
    domains = 2 if "target" in spec else 1
    return job._replace(clips=steps * spec["training"]["batch"] * domains, steps=steps)


def _epochs_and_steps(graph: Graph, spec: dict[str, Any]) -> tuple[int, int]:
    """Return the length of a training job."""
    settings, clips = spec["training"], _clips_in(graph, spec)
    training = Training.model_validate({key: settings[key] for key in Training.model_fields})
    steps_per_epoch = math.ceil(clips * settings.get("draws", 1) / training.batch)
    epochs = training.epochs_for(clips, steps_per_epoch)
    return epochs, epochs * steps_per_epoch


def _clips_in(graph: Graph, spec: dict[str, Any]) -> int:
    """Return the number of clips that a job reads from a store or decodes."""
    footage = spec.get("footage", spec)
    if footage.get("source"):
        return len(graph.listed(Path(footage["source"]["listing"]).stem))
    return len(footage.get("clips", []))
