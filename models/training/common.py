"""What every task does before and after the loop."""

import platform
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from models.core import ranks
from models.core.saving import Portable
from models.core.settings import Augmentation, NetworkConfig, RunSpec
from models.networks.network import Network
from models.training.accuracy import training_accuracies
from models.training.augment import augmented
from models.training.data import Batch, Clips, Inputs
from models.training.loop import CHECKPOINT, Curve
from motion.core.addresses import censor
from motion.core.errors import InputError, a_few
from motion.core.files import to_json, write_text
from motion.core.job import Context, Spec, run_job
from motion.core.scores import TrainingAccuracy
from motion.core.settings import Settings

PACKAGES = ("torch", "torchvision", "timm", "numpy")


def run_training(kind: type[Spec], main: Callable[[Spec, Context], None]) -> None:
    """Run a training job, with a process for each of its GPUs."""

    def on_each_rank(spec: Spec, context: Context) -> None:
        ranks.launch(context.gpus)
        main(spec, context)
        if torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()

    run_job(kind, on_each_rank)


def initial_network(spec: RunSpec) -> Network:
    """Build the network from the seed, then take over any pretrained weights."""
    starts = [NetworkConfig.read(spec.start)] if spec.start else []
    config = spec.network.trained_on(spec.examples(), *starts)
    torch.manual_seed(spec.seed)
    network = Network(config, load_file(spec.text_bank) if spec.text_bank else None)
    if spec.weights:
        network.encoder.load_published(spec.weights)
    if spec.start:
        network.start_from(Network.load(spec.start))
    return network


class Labelled(nn.Module):
    """Turns a batch of a run's source into augmented inputs, and soft labels [B, C]."""

    numbers: Tensor
    mirrored: Tensor

    def __init__(self, spec: RunSpec, clips: Clips, chances: Augmentation) -> None:
        super().__init__()
        self.config, self.chances = spec.network, chances
        index = {label: number for number, label in enumerate(spec.network.classes)}
        labels = [str(example.label) for example in clips.examples]
        if lost := sorted(set(index) - set(labels)):
            raise InputError(f"extraction skipped every training clip of {a_few(lost)}")
        twins = dict(spec.mirror) | {right: left for left, right in spec.mirror}
        mirrored = [index[twins.get(label, label)] for label in index]
        self.register_buffer("numbers", torch.tensor([index[n] for n in labels]), persistent=False)
        self.register_buffer("mirrored", torch.tensor(mirrored), persistent=False)

    def one_hot(self, batch: Batch) -> Tensor:
        return nn.functional.one_hot(self.numbers[batch.numbers], len(self.mirrored)).float()

    def forward(self, batch: Batch, progress: float) -> tuple[Inputs, Tensor | None]:
        labels = self.one_hot(batch)
        return augmented(
            batch.stored, self.config, self.chances.at(progress), labels, self.mirrored
        )


def finish_run(
    spec: RunSpec, network: Network, clips: Clips, curve: Curve, context: Context
) -> None:
    """Score a trained network on its training `clips`, and save the run."""
    if not ranks.number():
        accuracies = training_accuracies(network, clips, spec.seed, context)
        save_run(context.output, spec, network, curve, accuracies)


def save_run(
    folder: Path,
    spec: Settings,
    network: Portable,
    curve: Curve,
    accuracies: Mapping[str, TrainingAccuracy] | None = None,
) -> None:
    """Keep the model, its curve, its `accuracies` on its training clips, and what it came from."""
    if ranks.number():
        return
    accuracies = accuracies or {}
    for target, accuracy in accuracies.items():
        print(f"{target}: {accuracy.describe()}")
    network.save(folder / "model")
    rows = [list(curve[0]), *([f"{value:.8g}" for value in row.values()] for row in curve)]
    write_text(folder / "curve.csv", "".join(",".join(row) + "\n" for row in rows))
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    learnt = {target: accuracy._asdict() for target, accuracy in accuracies.items()}
    record = to_json({"versions": versions, "spec": spec, "training_accuracy": learnt}, indent=1)
    write_text(folder / "run.json", censor(record))
    (folder / CHECKPOINT).unlink(missing_ok=True)
