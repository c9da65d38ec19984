"""Save a run's state from time to time, so that a job that is stopped can resume."""

import math
import time

import torch

from models.training import time_limit
from models.training.trainer import Trainer
from motion.core.files import atomic
from motion.core.job import Context
from motion.core.messages import log

CHECKPOINT = "checkpoint.pt"


class Checkpointer:
    """Keeps a trainer's state in the job's output folder, with the digest of the job's code."""

    def __init__(self, trainer: Trainer, context: Context) -> None:
        self._trainer = trainer
        self._context = context
        self._path = context.output / CHECKPOINT
        self._deadline = time_limit.deadline()
        self._last_saved = time.monotonic()

    def resume(self) -> None:
        """Give the trainer the saved state, if there is one and this same code wrote it."""
        if not self._path.exists():
            return
        state = torch.load(self._path, map_location="cpu", weights_only=True)
        if state["code"] != self._context.code:
            log.info("ignoring a checkpoint that other code wrote")
            return
        self._trainer.load_state_dict(state)
        log.info(f"resuming from step {self._trainer.step}")

    def save_if_due(self) -> None:
        """Save if enough time has passed. Near Slurm's time limit, save and requeue the job."""
        now = time.monotonic()
        out_of_time = now >= self._deadline
        if out_of_time or now - self._last_saved >= self._context.checkpoint_seconds:
            self._save()
            self._last_saved = now
        if out_of_time and self._trainer.step < self._trainer.n_steps:
            time_limit.requeue()
            self._deadline = math.inf  # Slurm refused, so train for as long as it allows

    def _save(self) -> None:
        state = self._trainer.state_dict() | {"code": self._context.code}
        with atomic(self._path) as partial, partial.open("wb") as file:
            torch.save(state, file)
