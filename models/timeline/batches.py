"""Draw stretches of steps, and distort them so that a few recordings teach more than themselves."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from models.timeline.examples import UNLABELLED, Track

STRETCH_STEPS = 112
MAX_LOG_PACE = 0.3  # a stretch is played at up to e to this power times the speed, or 1 over that
MIXUP = 0.3  # both parameters of the beta distribution by which two stretches are blended
OFFSET = 0.6  # deviations, by which each feature shifts in a stretch, as another body or room does
FEATURE_DROPOUT = 0.25
LABEL_SMOOTHING = 0.05
BOUT_POWER = 0.3  # of its bout's length, by which a step's weight is divided


class Stretches:
    """The described steps of some tracks, laid end to end and standardised.

    Attributes:
        mean: Of each feature.
        deviation: Its standard deviation.
        n_labelled: The number of steps that have a class.
    """

    def __init__(self, tracks: Sequence[Track], n_classes: int, seed: int) -> None:
        features = np.concatenate([track.features for track in tracks])
        classes = np.concatenate([track.classes[track.described] for track in tracks])
        self.mean = features.mean(axis=0)
        self.deviation = np.maximum(features.std(axis=0), 1e-3)
        self._features = torch.from_numpy((features - self.mean) / self.deviation)
        self._labelled = np.flatnonzero(classes != UNLABELLED)
        self.n_labelled = len(self._labelled)

        smoothed = torch.eye(n_classes) * (1 - LABEL_SMOOTHING) + LABEL_SMOOTHING / n_classes
        self._targets = torch.zeros(len(classes), n_classes)
        self._targets[self._labelled] = smoothed[classes[self._labelled]]
        self._targets *= torch.from_numpy(_bout_weights(classes))[:, None]
        self._random = np.random.default_rng(seed)

    def draw(self, n_members: int, n_stretches: int) -> tuple[Tensor, Tensor]:
        """Return features, and each class's target. Those of a step with no label are all 0.

        Both are [members, stretches, `STRETCH_STEPS`, ...].
        """
        shape = (n_members, n_stretches, 1)
        first = self._choose_steps(shape)
        second = self._choose_steps(shape)
        blend = torch.from_numpy(self._random.beta(MIXUP, MIXUP, (*shape, 1))).float()
        features = self._features[first].lerp_(self._features[second], blend)
        targets = self._targets[first].lerp_(self._targets[second], blend)

        n_features = features.shape[-1]
        features += OFFSET * torch.randn(*shape, n_features)
        features *= torch.nn.functional.dropout(torch.ones(*shape, n_features), FEATURE_DROPOUT)
        return features, targets

    def _choose_steps(self, shape: tuple[int, ...]) -> Tensor:
        """Return the steps of stretches that each hold a labelled one, however few those are."""
        anchors = self._random.choice(self._labelled, shape)
        offsets = np.arange(STRETCH_STEPS) - self._random.uniform(0, STRETCH_STEPS, shape)
        paces = np.exp(self._random.uniform(-MAX_LOG_PACE, MAX_LOG_PACE, shape))
        steps = anchors + np.rint(offsets * paces).astype(int)
        return torch.from_numpy(steps % len(self._features))


def _bout_weights(classes: np.ndarray) -> np.ndarray:
    """Weigh each step so that a long bout counts for more than a short one, but not in proportion.

    The steps of one bout are much alike, and a class may owe most of its time to a single one.
    """
    bouts = np.cumsum(np.diff(classes, prepend=classes[0]) != 0)
    return (np.bincount(bouts)[bouts] ** -BOUT_POWER).astype(np.float32)
