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
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.parallel import DistributedDataParallel

from models.core import ranks
from models.core.device import claim_device, loader
from models.core.settings import Training
from models.training import time_limit
from models.training.data import Batch, Batches, on_device
from models.training.optimisers import learning_rate, optimisers_of, set_learning_rate
from motion.core.errors import InputError
from motion.core.files import atomic
from motion.core.job import Context
from motion.core.progress import progress

CHECKPOINT = "checkpoint.pt"
# Not the CPU: there, oneDNN's half-precision 3D convolutions can give gradients of 1e13 and more.
HALF_PRECISION = {"cuda"}
# Beside its losses, a step may count the clips that it got right, and all that it counted.
HITS, COUNTED = "hits", "counted"

Curve = list[dict[str, float]]


class Task(nn.Module):
    """What is trained: named losses, and the weights of those that do not count once."""

    loss_weights: Mapping[str, float] = {}

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the losses of one step, and its `HITS` and `COUNTED` if it has labels.

        `progress` runs from 0 to 1 over the training.
        """
        raise NotImplementedError

    def after_epoch(self, epoch: int, folder: Path) -> None:
        """Keep anything of this epoch in the run's folder. Epochs count from 1."""


def batch_hits(guesses: Tensor, labels: Tensor, weights: Tensor | None = None) -> dict[str, Tensor]:
    """Return what one step adds to its epoch's accuracy.

    `guesses` and `labels` are class numbers. `weights` say how much each of them counts.
    """
    hits = (guesses == labels).float()
    weights = torch.ones_like(hits) if weights is None else weights
    return {HITS: (hits * weights).sum(), COUNTED: weights.sum()}


def train(task: Task, batches: Batches, training: Training, context: Context) -> Curve:
    """Train to the last epoch, from the checkpoint in `context.output` if this code wrote one."""
    warmup = training.warmup_steps + training.warmup_epochs * batches.steps_per_epoch
    epochs = training.epochs_for(len(batches.sources[0]), batches.steps_per_epoch)
    training = training.model_copy(update={"warmup_steps": warmup, "epochs": epochs})
    trainer, leads = _Trainer(task, training, claim_device(context)), ranks.number() == 0
    checkpoint = context.output / CHECKPOINT
    trainer.resume(checkpoint, context.code)
    steps, deadline = batches.steps_per_epoch * epochs, time_limit.deadline()
    saved = asked = time.monotonic()
    for loaded in _watched(batches, range(trainer.step, steps), context):
        given = time.monotonic()
        _seed(batches.seed_of(trainer.step), trainer.device)
        trainer.take_step(loaded, steps)
        ends_epoch = trainer.step % batches.steps_per_epoch == 0
        if ends_epoch and trainer.device.type == "cuda":
            torch.cuda.synchronize()  # or the epoch's time would miss what is still queued
        now = time.monotonic()
        clips = batches.size * len(loaded)
        trainer.add({"steps": 1, "clips": clips, "seconds": now - asked, "waited": given - asked})
        if ends_epoch:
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


def _lacks_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)


def _set_momentum(model: nn.Module, momentum: float) -> None:
    for layer in model.modules():
        if isinstance(layer, _BatchNorm):
            layer.momentum = momentum


class _Trainer:
    """All the state of a training run."""

    def __init__(self, task: Task, training: Training, device: torch.device) -> None:
        if ranks.count() > 1 and device.type == "cuda":
            ranks.share_statistics(task)
        if training.batch_norm_momentum:
            _set_momentum(task, training.batch_norm_momentum)
        self.task, self.training, self.device = task.to(device).train(), training, device
        self.forward = DistributedDataParallel(task) if ranks.count() > 1 else task
        self.parameters = [p for p in task.parameters() if p.requires_grad]
        self.optimisers = optimisers_of(task, training)
        self.half = getattr(torch, training.half_precision)
        self.mixed = training.mixed_precision and device.type in HALF_PRECISION
        if self.mixed and self.half == torch.bfloat16 and _lacks_bfloat16(device):
            raise InputError("this GPU has no bfloat16. Set `half_precision: float16`.")
        scaled = self.mixed and self.half == torch.float16
        self.scaler = torch.GradScaler(device.type, enabled=scaled)
        self.step = 0
        self.curve: Curve = []
        self.sums: dict[str, Any] = {}  # over this epoch; losses stay on the device

    def take_step(self, loaded: list[Batch], steps: int) -> None:
        set_learning_rate(self.optimisers, learning_rate(self.step, steps, self.training))
        batches = [
            Batch(b.numbers.to(self.device), on_device(b.stored, self.device)) for b in loaded
        ]
        with torch.autocast(self.device.type, self.half, enabled=self.mixed):
            measured = self.forward(batches, self.step / steps)
        losses = {name: x for name, x in measured.items() if name not in (HITS, COUNTED)}
        weights = self.task.loss_weights
        total = torch.stack([weights.get(k, 1) * loss.float() for k, loss in losses.items()]).sum()
        self.task.zero_grad()
        self.scaler.scale(total).backward()
        if self.training.gradient_clip:
            for optimiser in self.optimisers.values():
                self.scaler.unscale_(optimiser)
            nn.utils.clip_grad_norm_(self.parameters, self.training.gradient_clip)
        for optimiser in self.optimisers.values():
            self.scaler.step(optimiser)
        self.scaler.update()
        means = ranks.mean(torch.stack([total, *measured.values()]).detach())
        self.add(dict(zip(["loss", *measured], means, strict=True)))
        self.step += 1

    def add(self, amounts: dict[str, Any]) -> None:
        for name, amount in amounts.items():
            self.sums[name] = self.sums.get(name, 0) + amount

    def end_epoch(self) -> None:
        sums, self.sums = {name: float(total) for name, total in self.sums.items()}, {}
        steps, clips, seconds, waited = map(sums.pop, ["steps", "clips", "seconds", "waited"])
        accuracy = {}
        if HITS in sums:
            accuracy["accuracy"] = 100 * sums.pop(HITS) / sums.pop(COUNTED)
        losses = {name: total / steps for name, total in sums.items()}
        epoch = len(self.curve) + 1
        if not math.isfinite(losses["loss"]):
            raise InputError(f"the loss is not finite in epoch {epoch}. Lower the learning rate.")
        rate = self.optimisers["adamw"].param_groups[0]["lr"]
        speed = {"clips_per_second": clips / seconds, "waiting_share": waited / seconds}
        self.curve.append(
            {"epoch": epoch, "step": self.step, "learning_rate": rate} | losses | accuracy | speed
        )
        if ranks.number():
            return
        print(
            f"epoch {epoch}/{self.training.epochs}:",
            ", ".join(f"{name} {value:.4f}" for name, value in losses.items()) + ";",
            *(f"{value:.1f}% right;" for value in accuracy.values()),
            f"{clips / seconds:.1f} clips/s, {waited / seconds:.0%} of the time waiting for data",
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
        return {"task": self.task, "scaler": self.scaler, **self.optimisers}
