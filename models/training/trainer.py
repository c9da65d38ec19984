"""The state of a training run, and one step of it."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from models.core import ranks
from models.core.device import send, to_device
from models.training import batch_norm
from models.training.batches import Batch
from models.training.curve import Curve, EpochTotals
from models.training.objective import COUNTED, HITS, Objective
from models.training.optimisers import build_optimisers, learning_rate, set_learning_rate
from models.training.settings import Training
from motion.core.errors import InputError

# Not the CPU: there, oneDNN's half-precision 3D convolutions can give gradients of 1e13 and more.
HALF_PRECISION_DEVICES = {"cuda"}


class Trainer:
    """Holds an objective on its device, with its optimisers and all that a checkpoint keeps.

    Args:
        objective: What is trained.
        training: Its settings. `warmup_steps` must be the whole warm-up.
        n_steps: The length of the run.
        device: This rank's.
        fused: Whether AdamW is fused. Only the benchmark turns that off.

    Attributes:
        step: The number of steps that have been taken.
        curve: A row for each epoch that has ended.
        totals: The sums of the present epoch.
    """

    def __init__(
        self,
        objective: Objective,
        training: Training,
        n_steps: int,
        device: torch.device,
        *,
        fused: bool = True,
    ) -> None:
        if ranks.count() > 1 and device.type == "cuda":
            batch_norm.share_statistics(objective)
        if training.batch_norm_momentum:
            batch_norm.set_momentum(objective, training.batch_norm_momentum)
        self.objective = objective.to(device).train()
        self.training = training
        self.n_steps = n_steps
        self.device = device
        self.step = 0
        self.curve: Curve = []
        self.totals = EpochTotals()

        self._forward = DistributedDataParallel(objective) if ranks.count() > 1 else objective
        self._parameters = [weight for weight in objective.parameters() if weight.requires_grad]
        self._optimisers = build_optimisers(objective, training, fused)
        self._half_type = getattr(torch, training.half_precision)
        self._mixed = training.mixed_precision and device.type in HALF_PRECISION_DEVICES
        if self._mixed and self._half_type == torch.bfloat16 and _lacks_bfloat16(device):
            raise InputError("this GPU has no bfloat16. Set `half_precision: float16`.")
        scales_loss = self._mixed and self._half_type == torch.float16
        self._scaler = torch.GradScaler(device.type, enabled=scales_loss)

    def take_step(self, loaded: list[Batch], seed: int) -> dict[str, Tensor]:
        """Update the weights once. On a GPU this only queues the work, and waits for none of it.

        Args:
            loaded: A batch from each source, on the CPU.
            seed: Decides all that is random in this step.

        Returns:
            `loss`, and all that the objective returned. Each is the mean over the ranks.
        """
        self._seed(seed)
        set_learning_rate(self._optimisers, learning_rate(self.step, self.n_steps, self.training))
        batches = [
            Batch(send(batch.indices, self.device), to_device(batch.stored, self.device))
            for batch in loaded
        ]
        with torch.autocast(self.device.type, self._half_type, enabled=self._mixed):
            measured = self._forward(batches, self.step / self.n_steps)
        loss = self._weighted_sum(measured)
        self._update_weights(loss)
        self.step += 1
        means = ranks.mean(torch.stack([loss, *measured.values()]).detach())
        return dict(zip(["loss", *measured], means, strict=True))

    def end_epoch(self) -> EpochTotals:
        """Add the present epoch to the curve, begin the next, and return the ended one's sums.

        Raises:
            InputError: If the epoch's loss is not finite.
        """
        epoch = len(self.curve) + 1
        totals = self.totals
        row = totals.as_row()
        if not math.isfinite(row["loss"]):
            raise InputError(f"the loss is not finite in epoch {epoch}. Lower the learning rate.")
        rate = self._optimisers["adamw"].param_groups[0]["lr"]
        self.curve.append({"epoch": epoch, "step": self.step, "learning_rate": rate} | row)
        self.totals = EpochTotals()
        return totals

    def state_dict(self) -> dict[str, Any]:
        """Return all that is needed to go on from this step."""
        state = {name: part.state_dict() for name, part in self._stateful_parts().items()}
        return state | {"step": self.step, "curve": self.curve, "totals": self.totals.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go on from the step at which `state_dict` was called."""
        for name, part in self._stateful_parts().items():
            if state[name]:  # a scaler that was switched off, as on the CPU, has no state
                part.load_state_dict(state[name])
        self.step = state["step"]
        self.curve = state["curve"]
        self.totals = EpochTotals(**state["totals"])

    def _stateful_parts(self) -> dict[str, Any]:
        return {"task": self.objective, "scaler": self._scaler, **self._optimisers}

    def _seed(self, seed: int) -> None:
        # Augmentation draws on the CPU, alike on all ranks. Dropout on a GPU differs between them.
        torch.default_generator.manual_seed(seed)
        if self.device.type == "cuda":
            torch.cuda.manual_seed(seed + ranks.current())

    def _weighted_sum(self, measured: dict[str, Tensor]) -> Tensor:
        terms = []
        for name, loss in measured.items():
            if name not in (HITS, COUNTED):
                terms.append(self.objective.loss_weights.get(name, 1) * loss.float())
        return torch.stack(terms).sum()

    def _update_weights(self, loss: Tensor) -> None:
        for weight in self._parameters:
            weight.grad = None
        self._scaler.scale(loss).backward()
        if self.training.gradient_clip:
            for optimiser in self._optimisers.values():
                self._scaler.unscale_(optimiser)
            nn.utils.clip_grad_norm_(self._parameters, self.training.gradient_clip)
        for optimiser in self._optimisers.values():
            self._scaler.step(optimiser)
        self._scaler.update()


def _lacks_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
