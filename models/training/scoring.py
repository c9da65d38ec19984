"""Score clips with a trained network: test clips, or its own training clips."""

from collections import defaultdict

import numpy as np
import torch

from models.core.examples import evaluation_moments
from models.networks.network import Network, predict_stored
from models.training.batches import evaluation_batches
from models.training.clips import StoredClips
from motion.core.job import Context
from motion.core.scores import LABEL, TrainingAccuracy, label_of

MAX_TRAINING_CLIPS = 2000  # that a finished network is scored on


@torch.no_grad()
def score_clips(
    network: Network, clips: StoredClips, context: Context, n_frames: int, seed: int
) -> dict[str, np.ndarray]:
    """Return the probabilities [clips, classes] of each of a network's targets.

    Args:
        network: It must be on the job's device, and in evaluation mode.
        clips: What is scored.
        context: The job's.
        n_frames: How many frames of each clip a single-frame model sees.
        seed: Chooses the frame, where that is only one.
    """
    device = next(network.parameters()).device
    moments = None
    if network.config.frame_repeats:
        moments = evaluation_moments(clips.examples, n_frames, seed)
    parts = defaultdict(list)
    for stored in evaluation_batches(clips, device, context, moments):
        for target, probabilities in predict_stored(network, stored).items():
            parts[target].append(probabilities.cpu().numpy())
    return {target: np.concatenate(batches) for target, batches in parts.items()}


def training_accuracies(
    network: Network, clips: StoredClips, seed: int, context: Context
) -> dict[str, TrainingAccuracy]:
    """Score a trained network on its own training clips, exactly as a test scores it.

    The accuracy during training cannot stand in for this. It is of augmented clips, and it misses
    BatchNorm statistics that have gone wrong.

    Returns:
        The accuracy for `LABEL`, or else for each attribute that any scored clip has.
    """
    sample = clips.sample(MAX_TRAINING_CLIPS, seed)
    network.eval()
    scores = score_clips(network, sample, context, n_frames=1, seed=seed)
    targets = network.config.attributes or {LABEL: network.config.classes}
    accuracies = {}
    for target, classes in targets.items():
        guesses = [classes[number] for number in scores[target].argmax(1)]
        truths = [label_of(example, target) for example in sample.examples]
        if any(truth is not None for truth in truths):
            accuracies[target] = TrainingAccuracy.of(guesses, truths)
    return accuracies
