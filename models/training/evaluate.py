"""The job that scores test clips. It is told no labels: tables compare the scores with them."""

from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from models.core.device import claim_device
from models.networks.network import Network
from models.training.clips import StoredClips
from models.training.scoring import score_clips
from models.training.settings import EPOCHS_FOLDER, EvaluationSpec
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.core.scores import CLASS_HEAD, LABEL, Scores


def main(spec: EvaluationSpec, context: Context) -> None:
    """Score clips with a saved network, and save each clip's probabilities."""
    device = claim_device(context)
    network = Network.load(spec.model)
    if spec.text_bank:
        network.use_classes(spec.classes, load_file(spec.text_bank))
    network.to(device).eval()
    clips = StoredClips(spec.source, network.config)
    if spec.each_epoch:
        scores = _score_each_epoch(network, clips, spec, context)
    else:
        scores = score_clips(network, clips, context, spec.frames, spec.seed)

    # The class head knows only the classes that it was trained on, so it has no zero-shot scores.
    heads = [LABEL] if spec.text_bank else [LABEL, CLASS_HEAD]
    targets = network.config.attributes or dict.fromkeys(heads, network.config.classes)
    ids = [example.id for example in clips.examples]
    Scores(ids, targets, {target: scores[target] for target in targets}).save(context.output)
    print(f"scored {len(clips):,} clips")


def _score_each_epoch(
    network: Network, clips: StoredClips, spec: EvaluationSpec, context: Context
) -> dict[str, np.ndarray]:
    """Return each target's probabilities as [epochs, clips, classes]."""
    files = _epoch_files(spec.model.parent / EPOCHS_FOLDER)
    epochs = []
    for file in progress(files, len(files), "epoch"):
        network.load_state_dict(load_file(file))
        epochs.append(score_clips(network, clips, context, spec.frames, spec.seed))
    return {target: np.stack([scores[target] for scores in epochs]) for target in epochs[0]}


def _epoch_files(folder: Path) -> list[Path]:
    files = sorted(folder.glob("[0-9]*.safetensors"), key=lambda file: int(file.stem))
    if not files:
        raise InputError(f"{folder} is gone. Delete that run, to train again.")
    return files


if __name__ == "__main__":
    run_job(EvaluationSpec, main)
