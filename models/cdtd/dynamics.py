"""The first stage of the first phase: learn the representation on base clips, with no labels."""

import torch
from torch import Tensor

from models.cdtd.model import Cdtd
from models.cdtd.settings import CdtdConfig, Dynamics, DynamicsSpec
from models.core import ranks
from models.core.settings import Training
from models.features.files import Features
from models.training.common import run_training, save_run
from models.training.data import Batch, Batches, Loadable
from models.training.loop import Curve, Task, train
from motion.core.errors import InputError
from motion.core.job import Context

MOST_CLIPS_FOR_STATISTICS = 4096


class Elbo(Task):
    def __init__(self, model: Cdtd) -> None:
        super().__init__()
        self.representation = model.representation
        self.loss_weights = model.config.dynamics.loss_weights

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        features = batches[0].stored["features"].float()
        shape = (
            len(features) * ranks.count(),
            features.shape[1],
            self.representation.settings.latents,
        )
        return self.representation(features, ranks.own(torch.randn(shape)).to(features.device))


def learn_dynamics(
    clips: Loadable, dynamics: Dynamics, training: Training, seed: int, context: Context
) -> tuple[Cdtd, Curve]:
    torch.manual_seed(seed)
    some = torch.randperm(len(clips))[:MOST_CLIPS_FOR_STATISTICS].tolist()
    sample = clips.load(some)["features"].float()
    _, steps, width = sample.shape
    if steps <= dynamics.lag:
        raise InputError(f"a lag of {dynamics.lag} needs more than these features' {steps} steps")
    model = Cdtd(CdtdConfig(dynamics=dynamics, features=width, steps=steps))
    std, mean = torch.std_mean(sample, (0, 1))
    # A feature that is all but constant on the base clips must not swamp the others on novel ones.
    model.representation.mean = mean
    model.representation.std = std.clamp(min=std.mean() / 10 + 1e-8)
    return model, train(Elbo(model), Batches([clips], training.batch, seed), training, context)


def main(spec: DynamicsSpec, context: Context) -> None:
    clips = Features(spec.source)
    model, curve = learn_dynamics(clips, spec.dynamics, spec.training, spec.seed, context)
    model.config = model.config.trained_on(clips.examples)
    save_run(context.output, spec, model, curve)


if __name__ == "__main__":
    run_training(DynamicsSpec, main)
