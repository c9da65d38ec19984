"""The one training loop. A resumed run is the same run, because each step seeds itself."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext

import torch

from models.core import ranks
from models.core.device import claim_device
from models.training.batches import Batch, Batches
from models.training.checkpoint import Checkpointer
from models.training.compiling import compiled_encoders
from models.training.curve import Curve
from models.training.objective import Objective
from models.training.prefetch import prefetch
from models.training.settings import Training
from models.training.trainer import Trainer
from motion.core.job import Context
from motion.core.progress import progress


def train(objective: Objective, batches: Batches, training: Training, context: Context) -> Curve:
    """Train an objective to its last epoch, and print a line for each.

    Args:
        objective: What is trained. It is changed in place, and ends on the job's device.
        batches: What it is trained on.
        training: The schedule and the optimisers.
        context: The job's. The run resumes from a checkpoint in its output folder.

    Returns:
        The training curve.

    Raises:
        InputError: If the loss stops being finite.
    """
    steps_per_epoch = batches.steps_per_epoch
    n_epochs = training.epochs_for(len(batches.sources[0]), steps_per_epoch)
    n_steps = n_epochs * steps_per_epoch
    warmup_steps = training.warmup_steps + training.warmup_epochs * steps_per_epoch
    training = training.model_copy(update={"warmup_steps": warmup_steps})

    trainer = Trainer(objective, training, n_steps, claim_device(context))
    checkpointer = Checkpointer(trainer, context)
    checkpointer.resume()
    first_epoch = len(trainer.curve) + 1
    with (
        closing(prefetch(batches.load, range(trainer.step, n_steps), context)) as loader,
        compiled_encoders(objective) if context.compile else nullcontext(),
    ):
        for epoch in range(first_epoch, n_epochs + 1):
            for _ in _with_bar(range(trainer.step, epoch * steps_per_epoch)):
                _take_timed_step(trainer, batches, loader)
                if ranks.is_leader():
                    checkpointer.save_if_due()
            totals = trainer.end_epoch()
            if ranks.is_leader():
                print(f"epoch {epoch}/{n_epochs}: {totals.describe()}", flush=True)
                objective.after_epoch(epoch, context.output)
    return trainer.curve


def _with_bar(steps: range) -> Iterable[int]:
    return progress(steps, len(steps), "step") if ranks.is_leader() else steps


def _take_timed_step(trainer: Trainer, batches: Batches, loader: Iterator[list[Batch]]) -> None:
    """Train on the loader's next batches, and add the step to its epoch's totals."""
    started = time.monotonic()
    loaded = next(loader)
    waiting_seconds = time.monotonic() - started
    measured = trainer.take_step(loaded, batches.step_seed(trainer.step))
    ends_epoch = trainer.step % batches.steps_per_epoch == 0
    if ends_epoch and trainer.device.type == "cuda":
        torch.cuda.synchronize()  # or the epoch's time would miss what is still queued
    seconds = time.monotonic() - started
    trainer.totals.add_step(measured, batches.size * len(loaded), seconds, waiting_seconds)
