"""What a rehearsal changes in config: the clips and the steps, and no model, stream or crop."""

from typing import Any

from workflow.config.schema import Config
from workflow.layouts.table import TableLayout
from workflow.rehearsal.clips import ChosenClips, RehearsalSize

# Epochs are long enough for a GPU to catch up with its loader. Tests are three full batches.
ON_GPUS = RehearsalSize(n_pretraining=256, n_training=64, n_test=48, epochs=4, batch=None)
# A step of full-size I3D takes a CPU seconds, and over 1 GB, for each clip.
ON_CPUS = RehearsalSize(n_pretraining=4, n_training=4, n_test=2, epochs=2, batch=2)

CLIPS_PER_WORKER = 4  # so that a pass's first quarter, which is not timed, starts them all
MAX_TRAINING_MINUTES = 60  # a job that asks for a day may wait as long in the queue


def cut_config(config: Config, choices: list[ChosenClips], size: RehearsalSize) -> dict[str, Any]:
    """Return the changes to the user's config that make a rehearsal of it."""
    benchmarks = {
        choice.benchmark: {
            "dataset": config.benchmark(choice.benchmark).dataset,
            "only": [clip.id for clip in choice.training + choice.test],
            "mirror": [],  # its classes may not be among these clips'
        }
        for choice in choices
    }
    stages = {name: _cut_stage(dict(stage), size) for name, stage in config.training}
    models = {}
    for name, model in config.models.items():
        overrides = {stage: _cut_stage(values, size) for stage, values in model.training.items()}
        models[name] = {"training": overrides}

    fewest_clips = min(len(choice.training + choice.test) for choice in choices)
    max_workers = max(fewest_clips // CLIPS_PER_WORKER, 1)
    resources = {
        "extract": {"threads": min(config.resources["extract"].threads, max_workers)},
        "train": {"runtime": min(config.resources["train"].runtime, MAX_TRAINING_MINUTES)},
    }
    return {
        "splits": 1,
        "benchmarks": benchmarks,
        "training": stages,
        "models": models,
        "resources": resources,
    }


def _cut_stage(settings: dict[str, Any], size: RehearsalSize) -> dict[str, int]:
    """Return the changes to one stage of training."""
    changes = {"epochs": size.epochs}
    if size.batch:
        changes["batch"] = size.batch
        if "draws" in settings:
            changes["draws"] = 1
    return changes


def mark_as_rehearsal(layout: TableLayout) -> TableLayout:
    """Return a table whose title, and each of whose rows, say that it is a rehearsal's."""
    rows = [
        row.model_copy(update={"variant": f"rehearsal {row.variant}".strip()})
        for row in layout.rows
    ]
    note = "These figures mean nothing: each model saw a few clips, for a few steps."
    changes = {"title": "A rehearsal, and not a result", "notes": [note], "rows": rows}
    return layout.model_copy(update=changes)
