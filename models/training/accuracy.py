"""Whether a network has learnt: how many of its own training clips it gets right."""

import numpy as np

from models.networks.network import Network
from models.training.data import Clips
from models.training.evaluate import scores_of
from motion.core.job import Context
from motion.core.scores import LABEL, TrainingAccuracy, label_of

MOST_CLIPS = 2000  # that a finished network is scored on


def training_accuracies(
    network: Network, clips: Clips, seed: int, context: Context
) -> dict[str, TrainingAccuracy]:
    """Score a trained network on its own training clips, exactly as a test scores it.

    The accuracy during training cannot stand in for this. It is of augmented clips, and it misses
    BatchNorm statistics that have gone wrong. The result has `label`, or each attribute.
    """
    sample = clips.sample(MOST_CLIPS, seed)
    network.eval()
    device = next(network.parameters()).device
    scores = scores_of(network, sample, device, context, frames=1, seed=seed)
    accuracies = {}
    for target, classes in (network.config.attributes or {LABEL: network.config.classes}).items():
        guesses = np.array(classes)[scores[target].argmax(1)]
        truths = [label_of(example, target) for example in sample.examples]
        if any(truth is not None for truth in truths):
            accuracies[target] = TrainingAccuracy.of(guesses.tolist(), truths)
    return accuracies
