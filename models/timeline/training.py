"""Train a timeline classifier on labelled recordings. It takes seconds on a CPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from models.timeline.batches import Stretches
from models.timeline.examples import UNLABELLED, LabelledRecording, Track, label_tracks
from models.timeline.grammar import count_grammar
from models.timeline.network import TimelineNetwork
from motion.core.errors import InputError
from motion.timeline.classifier import TimelineClassifier
from motion.timeline.features import N_FEATURES
from motion.timeline.network import LOOKAHEAD, Weights

N_MEMBERS = 3
N_CHANNELS = 40
N_STRETCHES = 12  # in each member's batch
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.4
WARM_UP_SHARE = 0.1
# The first guess also learns the class of so many steps before. A bout's marked start is often
# before anything shows, and a guess that had to name it then would raise false alerts.
RECENT_STEPS = 4

# The number of updates grows with the root of the labelled steps, within these bounds.
UPDATES_PER_ROOT = 10
MIN_UPDATES = 200
MAX_UPDATES = 6000


def train_timeline(recordings: Sequence[LabelledRecording], seed: int) -> TimelineClassifier:
    """Learn the classes of the recordings' true segments.

    Raises:
        InputError: Fewer than two classes are seen, since nothing moves in or before the others.
    """
    classes = sorted({segment.label for recording in recordings for segment in recording.truth})
    tracks = [track for recording in recordings for track in label_tracks(recording, classes)]
    _require_two_classes(tracks, classes)
    weights = _train_network(Stretches(tracks, len(classes), seed), len(classes), seed)
    return TimelineClassifier(classes, weights, count_grammar(tracks, len(classes)))


def _require_two_classes(tracks: Sequence[Track], classes: list[str]) -> None:
    seen = {number for track in tracks for number in np.unique(track.classes[track.described])}
    names = [classes[number] for number in seen - {UNLABELLED}]
    if len(names) < 2:
        found = f"only {names[0]}" if names else "none"
        raise InputError(
            f"a timeline needs motion of two classes, and the training recordings have {found}. "
            "Check the intervals' times. If people are small in the picture, raise `timeline.size`."
        )


def _train_network(stretches: Stretches, n_classes: int, seed: int) -> Weights:
    torch.manual_seed(seed)
    network = TimelineNetwork(N_MEMBERS, N_FEATURES, N_CHANNELS, n_classes)
    n_updates = int(np.clip(UPDATES_PER_ROOT * stretches.n_labelled**0.5, MIN_UPDATES, MAX_UPDATES))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=n_updates, pct_start=WARM_UP_SHARE
    )
    for _ in range(n_updates):
        features, targets = stretches.draw(N_MEMBERS, N_STRETCHES)
        now, earlier = network(features)
        loss = _cross_entropy(now, targets)
        loss += _cross_entropy(now[:, :, RECENT_STEPS:], targets[:, :, :-RECENT_STEPS])
        loss += 2 * _cross_entropy(earlier[:, :, LOOKAHEAD:], targets[:, :, :-LOOKAHEAD])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.export(stretches.mean, stretches.deviation)


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return -(logits.log_softmax(dim=3) * targets).sum() / targets.sum().clamp(min=1)
