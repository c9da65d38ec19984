"""The one training loop. A resumed run is the same run: each step seeds itself."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from models import ranks, time_limit
from models.data import Batch, Batches, on_device
from models.device import claim_device, loader
from models.settings import Training
from motion.errors import InputError
from motion.files import atomic
from motion.job import Context
from motion.progress import progress

CHECKPOINT = "checkpoint.pt"
# Not the CPU: there, oneDNN's half-precision 3D convolutions can give gradients of 1e13 and more.
HALF_PRECISION = {"cuda"}

Curve = list[dict[str, float]]


class Task(nn.Module):
    """What is trained: named losses, and the weights of those that do not count once."""

    loss_weights: Mapping[str, float] = {}

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the losses of one step. `progress` runs from 0 to 1 over the training."""
        raise NotImplementedError

    def after_epoch(self, epoch: int, folder: Path) -> None:
        """Keep anything of this epoch in the run's folder. Epochs count from 1."""


def learning_rate(step: int, steps: int, training: Training) -> float:
    if step < training.warmup_steps:
        return training.learning_rate * (step + 1) / training.warmup_steps
    progress = (step - training.warmup_steps) / max(steps - 1 - training.warmup_steps, 1)
    span = training.learning_rate - training.final_learning_rate
    return training.final_learning_rate + span * (1 + math.cos(math.pi * progress)) / 2


def train(task: Task, batches: Batches, training: Training, context: Context) -> Curve:
    """Train to the last epoch, from the checkpoint in `context.output` if this code wrote one."""
    warmup = training.warmup_steps + training.warmup_epochs * batches.steps_per_epoch
    training = training.model_copy(update={"warmup_steps": warmup})
    trainer, leads = _Trainer(task, training, claim_device(context)), ranks.number() == 0
    checkpoint = context.output / CHECKPOINT
    trainer.resume(checkpoint, context.code)
    steps, deadline = batches.steps_per_epoch * training.epochs, time_limit.deadline()
    saved = asked = time.monotonic()
    for loaded in _watched(batches, range(trainer.step, steps), context):
        given = time.monotonic()
        _seed(batches.seed_of(trainer.step), trainer.device)
        trainer.take_step(loaded, steps)
        now = time.monotonic()
        clips = batches.size * len(loaded)
        trainer.add({"steps": 1, "clips": clips, "seconds": now - asked, "waited": given - asked})
        if trainer.step % batches.steps_per_epoch == 0:
            trainer.end_epoch()
            if leads:
                task.after_epoch(len(trainer.curve), context.output)
        if leads and (now - saved >= context.checkpoint_seconds or now >= deadline):
            trainer.save(checkpoint, context.code)
            saved = now
            if now >= deadline and trainer.step < steps:
                time_limit.requeue()
                deadline = math.inf
        asked = time.monotonic()
    return trainer.curve


def _watched(batches: Batches, steps: range, context: Context) -> Iterator[list[Batch]]:
    """Yield each step's batches. The leader shows a bar for each epoch."""
    with closing(loader(batches, steps, context)) as loaded:
        if ranks.number():
            yield from loaded
            return
        for _, epoch in groupby(steps, lambda step: step // batches.steps_per_epoch):
            count = len(list(epoch))
            with progress(None, count, "step") as bar:
                for each in islice(loaded, count):
                    bar.update()
                    if bar.n == count:
                        bar.close()  # before this step prints the epoch's line
                    yield each


def _seed(seed: int, device: torch.device) -> None:
    """Augmentation draws on the CPU, alike on all ranks. Dropout on a GPU differs between them."""
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.manual_seed(seed + ranks.number())


class _Trainer:
    """All the state of a training run."""

    def __init__(self, task: Task, training: Training, device: torch.device) -> None:
        if ranks.count() > 1 and device.type == "cuda":
            ranks.share_statistics(task)
        self.task, self.training, self.device = task.to(device).train(), training, device
        self.forward = DistributedDataParallel(task) if ranks.count() > 1 else task
        self.parameters = [p for p in task.parameters() if p.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in self.parameters if p.ndim]},
            # The logit scale and the adapter's gain have no reason to shrink.
            {"params": [p for p in self.parameters if not p.ndim], "weight_decay": 0.0},
        ]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=training.weight_decay, fused=True)
        old_gpu = device.type == "cuda" and not torch.cuda.is_bf16_supported(False)
        self.half = torch.float16 if old_gpu else torch.bfloat16
        self.scaler = torch.GradScaler(device.type, enabled=old_gpu and training.mixed_precision)
        self.step = 0
        self.curve: Curve = []
        self.sums: dict[str, Any] = {}  # over this epoch; losses stay on the device

    def take_step(self, loaded: list[Batch], steps: int) -> None:
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate(self.step, steps, self.training)
        batches = [
            Batch(b.numbers.to(self.device), on_device(b.stored, self.device)) for b in loaded
        ]
        mixed = self.training.mixed_precision and self.device.type in HALF_PRECISION
        with torch.autocast(self.device.type, self.half, enabled=mixed):
            losses = self.forward(batches, self.step / steps)
        weights = self.task.loss_weights
        total = torch.stack([weights.get(k, 1) * loss.float() for k, loss in losses.items()]).sum()
        self.optimiser.zero_grad()
        self.scaler.scale(total).backward()
        if self.training.gradient_clip:
            self.scaler.unscale_(self.optimiser)
            nn.utils.clip_grad_norm_(self.parameters, self.training.gradient_clip)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        means = ranks.mean(torch.stack([total, *losses.values()]).detach())
        self.add(dict(zip(["loss", *losses], means, strict=True)))
        self.step += 1

    def add(self, amounts: dict[str, Any]) -> None:
        for name, amount in amounts.items():
            self.sums[name] = self.sums.get(name, 0) + amount

    def end_epoch(self) -> None:
        sums, self.sums = {name: float(total) for name, total in self.sums.items()}, {}
        steps, clips, seconds, waited = map(sums.pop, ["steps", "clips", "seconds", "waited"])
        losses = {name: total / steps for name, total in sums.items()}
        epoch = len(self.curve) + 1
        if not math.isfinite(losses["loss"]):
            raise InputError(f"the loss is not finite in epoch {epoch}. Lower the learning rate.")
        rate = self.optimiser.param_groups[0]["lr"]
        speed = {"clips_per_second": clips / seconds, "waiting_share": waited / seconds}
        self.curve.append(
            {"epoch": epoch, "step": self.step, "learning_rate": rate} | losses | speed
        )
        if ranks.number():
            return
        print(
            f"epoch {epoch}/{self.training.epochs}:",
            ", ".join(f"{name} {value:.4f}" for name, value in losses.items()) + ";",
            f"{clips / seconds:.0f} clips/s, {waited / seconds:.0%} of the time waiting for data",
            flush=True,
        )

    def save(self, path: Path, code: str) -> None:
        state = {name: part.state_dict() for name, part in self._parts().items()}
        sums = {name: float(total) for name, total in self.sums.items()}
        with atomic(path) as partial, partial.open("wb") as file:
            torch.save(state | {"code": code, "place": (self.step, self.curve, sums)}, file)

    def resume(self, path: Path, code: str) -> None:
        if not path.exists():
            return
        state = torch.load(path, map_location="cpu", weights_only=True)
        if state["code"] != code:
            print("ignoring a checkpoint that other code wrote")
            return
        for name, part in self._parts().items():
            if state[name]:
                part.load_state_dict(state[name])
        self.step, self.curve, self.sums = state["place"]
        print(f"resuming from step {self.step}")

    def _parts(self) -> dict[str, Any]:
        return {"task": self.task, "optimiser": self.optimiser, "scaler": self.scaler}
