"""The job that scores test clips. It is told no labels: tables compare the scores with them."""

import numpy as np
import torch
from safetensors.torch import load_file

from models.core.device import claim_device
from models.core.examples import scored_moments
from models.core.settings import EPOCHS, EvaluationSpec
from models.networks.network import Network
from models.training.augment import centred
from models.training.data import Clips, Inputs, in_order
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.core.scores import CLASS_HEAD, LABEL, Scores


def predicted(network: Network, stored: Inputs) -> dict[str, torch.Tensor]:
    """Score a batch. A single-frame model sees each frame alone, and its scores are averaged."""
    clips = len(next(iter(stored.values())))
    if network.config.frame_repeats:
        stored = {kind: frames.flatten(0, 1)[:, None] for kind, frames in stored.items()}
    scores = network.predict(centred(stored, network.config))
    return {name: x.unflatten(0, (clips, -1)).mean(1) for name, x in scores.items()}


@torch.no_grad()
def probabilities(network: Network, stored: Inputs) -> dict[str, np.ndarray]:
    return {name: x.cpu().numpy() for name, x in predicted(network, stored).items()}


def scores_of(
    network: Network, clips: Clips, device: torch.device, context: Context, frames: int, seed: int
) -> dict[str, np.ndarray]:
    """Return each head's probabilities, [clips, classes], from a network that is on the device.

    A single-frame model sees so many `frames` of each clip. The `seed` chooses a lone one.
    """
    moments = None
    if network.config.frame_repeats:
        moments = scored_moments(clips.examples, frames, seed)
    parts = [probabilities(network, x) for x in in_order(clips, device, context, moments)]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def main(spec: EvaluationSpec, context: Context) -> None:
    device, network = claim_device(context), Network.load(spec.model)
    if spec.text_bank:
        network.use_classes(spec.classes, load_file(spec.text_bank))
    network.to(device).eval()
    clips = Clips(spec.source, network.config)
    heads = [LABEL] if spec.text_bank else [LABEL, CLASS_HEAD]  # that knows no other classes
    classes = network.config.attributes or dict.fromkeys(heads, network.config.classes)

    def score_all() -> dict[str, np.ndarray]:
        scores = scores_of(network, clips, device, context, spec.frames, spec.seed)
        return {name: scores[name] for name in classes}

    kept = (spec.model.parent / EPOCHS).glob("[0-9]*.safetensors") if spec.each_epoch else []
    files = sorted(kept, key=lambda file: int(file.stem))
    if spec.each_epoch and not files:
        raise InputError(f"{spec.model.parent / EPOCHS} is gone. Delete that run, to train again.")
    epochs = []
    for file in progress(files, len(files), "epoch"):
        network.load_state_dict(load_file(file))
        epochs.append(score_all())
    scores = {q: np.stack([e[q] for e in epochs]) for q in classes} if epochs else score_all()
    Scores([example.id for example in clips.examples], classes, scores).save(context.output)
    print(f"scored {len(clips):,} clips")


if __name__ == "__main__":
    run_job(EvaluationSpec, main)
