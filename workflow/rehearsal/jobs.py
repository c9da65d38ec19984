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


class _TrainingLength(NamedTuple):
    epochs: int
    steps: int


def plan_jobs(
    config: Config, layout: TableLayout, table: str, benchmarks: Benchmarks | None = None
) -> list[CountedJob]:
    """Plan a table in the current folder, and return all its jobs in the order of planning.

    Args:
        config: The whole config.
        layout: The table's rows and columns.
        table: Its name.
        benchmarks: What to plan on, in place of config's own benchmarks.
    """
    graph = Graph()
    with graph.transaction():
        planner = Planner(config, graph, benchmarks)
        TablePlanner(planner, layout, table).plan(table)
        return [_count_job(graph, config, rule, name) for rule, name in graph.jobs]


def _count_job(graph: Graph, config: Config, rule: str, name: str) -> CountedJob:
    planned = graph.get(rule, name)
    title = _DIGEST.sub("", name)
    job = CountedJob(rule, name, kind=f"{rule} {title}", stage=rule, spec=Path(planned.spec))

    if rule == "extract":
        extraction = ExtractionSpec.model_validate_json(graph.spec(rule, name))
        streams = tuple(extraction.store / stream.name for stream in extraction.streams)
        stage = f"extract {title.replace('.', ' ')}"
        return job._replace(stage=stage, clips=len(extraction.clips), streams=streams)

    if rule == "features":
        spec = json.loads(graph.spec(rule, name))
        stage = f"features {planned.module.rpartition('.')[2]}"
        return job._replace(stage=stage, clips=_count_clips(graph, spec))

    if rule == "train":
        spec = json.loads(graph.spec(rule, name))
        steps = _training_length(graph, spec).steps
        n_domains = 2 if "target" in spec else 1  # adaptation takes a batch from each
        n_clips = steps * spec["training"]["batch"] * n_domains
        return job._replace(stage=_name_stage(config, rule, title), clips=n_clips, steps=steps)

    if rule == "evaluate":
        spec = json.loads(graph.spec(rule, name))
        n_clips = _count_clips(graph, spec)
        if spec.get("each_epoch"):
            training_spec = json.loads(graph.spec("train", Path(spec["model"]).parent.name))
            n_clips *= _training_length(graph, training_spec).epochs
        return job._replace(stage=_name_stage(config, rule, title), clips=n_clips)

    return job


def _name_stage(config: Config, rule: str, title: str) -> str:
    """Name a run without its benchmarks, so that a method has one line for all of them."""
    run = title.partition("/")[0]
    left_out = {*config.benchmarks, *config.datasets, "to"}
    words = [word for word in run.split("-") if word not in left_out]
    return " ".join([rule, *words])


def _training_length(graph: Graph, spec: dict[str, Any]) -> _TrainingLength:
    settings = spec["training"]
    training = Training.model_validate({key: settings[key] for key in Training.model_fields})
    n_clips = _count_clips(graph, spec)
    # As the training loop's batches count them. Their module would load torch.
    steps_per_epoch = math.ceil(n_clips * settings.get("draws", 1) / training.batch)
    epochs = training.epochs_for(n_clips, steps_per_epoch)
    return _TrainingLength(epochs, epochs * steps_per_epoch)


def _count_clips(graph: Graph, spec: dict[str, Any]) -> int:
    """Return the number of clips that a job reads from a store or decodes."""
    stream_source = spec.get("stream_source", spec)
    if stream_source.get("source"):
        listing = Path(stream_source["source"]["listing"])
        return len(graph.listed(listing.stem))
    return len(stream_source.get("clips", []))
