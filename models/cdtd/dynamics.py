"""The job of the first phase's first stage: learn the representation on base clips, unlabelled."""

import torch
from torch import Tensor

from models.cdtd.model import Cdtd
from models.cdtd.settings import CdtdConfig, Dynamics, DynamicsSpec
from models.core import ranks
from models.core.device import send
from models.features.files import Features
from models.training.batches import Batch, Batches
from models.training.clips import Loadable
from models.training.curve import Curve
from models.training.loop import train
from models.training.objective import Objective
from models.training.runs import run_training, save_run
from models.training.settings import Training
from motion.core.errors import InputError
from motion.core.job import Context

MAX_CLIPS_FOR_STATISTICS = 4096
MAX_STD_RATIO = 10  # no feature's deviation counts as less than the mean one divided by this
EPSILON = 1e-8


class ElboObjective(Objective):
    """Lowers the representation's negative ELBO."""

    def __init__(self, model: Cdtd) -> None:
        super().__init__()
        self.representation = model.representation
        self.loss_weights = model.config.dynamics.loss_weights

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the terms of a batch's loss."""
        features = batches[0].stored["features"].float()
        n_clips, n_steps, _ = features.shape
        n_latents = self.representation.settings.latents
        # Each rank draws the noise of the whole batch, so that the number of GPUs changes nothing.
        all_noise = torch.randn((n_clips * ranks.count(), n_steps, n_latents))
        noise = send(ranks.local_slice(all_noise), features.device)
        return self.representation(features, noise)


def learn_dynamics(
    clips: Loadable, dynamics: Dynamics, training: Training, seed: int, context: Context
) -> tuple[Cdtd, Curve]:
    """Train a representation from the seed.

    Args:
        clips: Gives batches with `features` [B, T, F].
        dynamics: The representation's settings.
        training: The schedule.
        seed: Sets the first weights, the order of the clips and the noise.
        context: The job's. Checkpoints go to its output folder.

    Returns:
        A model with no classifier, and its training curve.

    Raises:
        InputError: The clips have no more steps than the lag.
    """
    torch.manual_seed(seed)
    sampled = torch.randperm(len(clips))[:MAX_CLIPS_FOR_STATISTICS].tolist()
    sample = clips.load(sampled)["features"].float()
    _, steps, width = sample.shape
    if steps <= dynamics.lag:
        raise InputError(f"a lag of {dynamics.lag} needs more than these features' {steps} steps")

    model = Cdtd(CdtdConfig(dynamics=dynamics, features=width, steps=steps))
    std, mean = torch.std_mean(sample, dim=(0, 1))
    model.representation.mean = mean
    # A feature that is all but constant on the base clips must not swamp the others on novel ones.
    model.representation.std = std.clamp(min=std.mean() / MAX_STD_RATIO + EPSILON)

    batches = Batches([clips], training.batch, seed)
    curve = train(ElboObjective(model), batches, training, context)
    return model, curve


def main(spec: DynamicsSpec, context: Context) -> None:
    """Train the representation, and save the run."""
    clips = Features(spec.source)
    model, curve = learn_dynamics(clips, spec.dynamics, spec.training, spec.seed, context)
    model.config = model.config.trained_on(clips.examples)
    save_run(context.output, spec, model, curve)


if __name__ == "__main__":
    run_training(DynamicsSpec, main)
