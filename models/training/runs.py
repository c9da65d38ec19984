"""What a training job does before and after the loop.

A finished run is a folder with its `model/`, its `curve.csv`, and a record of it in `run.json`.
"""

import platform
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

import torch
from safetensors.torch import load_file

from models.core import ranks
from models.core.saving import PortableModel
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from models.training.checkpoint import CHECKPOINT
from models.training.clips import StoredClips
from models.training.curve import Curve, write_curve
from models.training.scoring import training_accuracies
from models.training.settings import RunSpec
from motion.core.addresses import censor
from motion.core.files import to_json, write_text
from motion.core.job import Context, Spec, run_job
from motion.core.scores import TrainingAccuracy
from motion.core.settings import Settings

RECORDED_PACKAGES = ("torch", "torchvision", "timm", "numpy")


def run_training(spec_class: type[Spec], main: Callable[[Spec, Context], None]) -> None:
    """Run a training job from the command line as `run_job` does, with a process for each GPU."""

    def on_each_rank(spec: Spec, context: Context) -> None:
        ranks.launch(context.gpus)
        main(spec, context)
        if torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()

    run_job(spec_class, on_each_rank)


def initial_network(spec: RunSpec) -> Network:
    """Build a run's network from its seed, and then take over any published or saved weights.

    Its config lists the videos of this run, and those of the model that it starts from.
    """
    start_configs = [NetworkConfig.read(spec.start)] if spec.start else []
    config = spec.network.trained_on(spec.examples(), *start_configs)
    bank = load_file(spec.text_bank) if spec.text_bank else None
    torch.manual_seed(spec.seed)
    network = Network(config, bank)
    if spec.weights:
        network.encoder.load_published(spec.weights)
    if spec.start:
        network.start_from(Network.load(spec.start))
    return network


def finish_run(
    spec: RunSpec, network: Network, clips: StoredClips, curve: Curve, context: Context
) -> None:
    """Score a trained network on its training `clips`, and save the run."""
    if ranks.is_leader():
        accuracies = training_accuracies(network, clips, spec.seed, context)
        save_run(context.output, spec, network, curve, accuracies)


def save_run(
    folder: Path,
    spec: Settings,
    model: PortableModel,
    curve: Curve,
    accuracies: Mapping[str, TrainingAccuracy] | None = None,
) -> None:
    """Save a finished run, and delete its checkpoint. Only the leading rank does so.

    Args:
        folder: The job's output.
        spec: What the job was told. It is recorded without any password or token.
        model: The trained model.
        curve: What `train` returned.
        accuracies: For each target, how the model does on its own training clips.
    """
    if not ranks.is_leader():
        return
    accuracies = accuracies or {}
    for target, accuracy in accuracies.items():
        print(f"{target}: {accuracy.describe()}")
    model.save(folder / "model")
    write_curve(curve, folder / "curve.csv")
    versions = {"python": platform.python_version()}
    versions |= {name: version(name) for name in RECORDED_PACKAGES}
    record = {
        "versions": versions,
        "spec": spec,
        "training_accuracy": {target: score._asdict() for target, score in accuracies.items()},
    }
    write_text(folder / "run.json", censor(to_json(record, indent=1)))
    (folder / CHECKPOINT).unlink(missing_ok=True)
