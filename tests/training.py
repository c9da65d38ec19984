"""Run the training jobs in the test's own process, and read what they leave."""

import csv
import json
from contextlib import contextmanager
from functools import partial

import pytest
import torch
from safetensors.torch import load_file

from models.training import adapt, attack, supervised
from models.training.checkpoint import Checkpointer
from motion.core.job import Context

JOBS = {"pretrain": supervised, "adapt": adapt, "attack": attack}
ALL_AUGMENTATIONS = {"flip": 0.5, "affine": 0.5, "drop": 0.2, "mixup": 0.5}
every_task = pytest.mark.parametrize("task", JOBS)


def train(task, spec, folder, **context):
    """Run a job into a folder, and return the trained weights."""
    JOBS[task].main(spec, Context(folder, **context))
    return load_file(folder / "model/model.safetensors")


def interrupt(task, spec, folder, after_step=4, **context):
    """Start a job, and stop it once it has saved the checkpoint of a step."""
    save_if_due = Checkpointer.save_if_due
    saves = []

    def save_and_stop(checkpointer):
        save_if_due(checkpointer)
        saves.append(checkpointer)
        if len(saves) == after_step:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Checkpointer, "save_if_due", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train(task, spec, folder, checkpoint_seconds=0, **context)


def read_curve(folder):
    """Return the rows of a run's `curve.csv`, as numbers."""
    with (folder / "curve.csv").open() as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def read_record(folder):
    """Return a run's `run.json`."""
    return json.loads((folder / "run.json").read_text())


def same_weights(one, other):
    """Return whether two state dicts are equal bit for bit."""
    return all(torch.equal(one[name], other[name]) for name in one)


@contextmanager
def traced_graphs():
    """Have `torch.compile` run its graphs as they are traced, and yield the list of those."""
    graphs = []

    def backend(graph, example_inputs):
        graphs.append(graph)
        return graph.forward

    torch.compiler.reset()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch, "compile", partial(torch.compile, backend=backend))
        yield graphs
