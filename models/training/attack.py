"""The privacy attack of the motion paper: a network learns people's attributes from their clips.

It sees one frame of each clip, or the whole clip. The audit's panel of attackers is no part of
this job: see `docs/reference/audit.md`.
"""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.core import ranks
from models.core.examples import Example
from models.core.saving import save_weights
from models.training import losses
from models.training.augment import augment
from models.training.batches import Batch, Batches
from models.training.clips import StoredClips
from models.training.loop import train
from models.training.objective import Objective, count_hits
from models.training.runs import finish_run, initial_network, run_training
from models.training.settings import EPOCHS_FOLDER, AttackSpec
from motion.core.job import Context

UNKNOWN = -100  # the label that cross_entropy ignores


class AttackObjective(Objective):
    """The loss `attributes`: the weighted mean cross-entropy of all attributes that are known.

    Attributes:
        labels: The number of each value, or `UNKNOWN`, as [attributes, clips].
        label_weights: The weight of each of those labels in the loss.
        accuracy_weights: Their weights in the accuracy, in which all values count alike.
    """

    labels: Tensor
    label_weights: Tensor
    accuracy_weights: Tensor

    def __init__(self, spec: AttackSpec, clips: StoredClips) -> None:
        super().__init__()
        self.settings = spec.training
        self.network = initial_network(spec)
        labels = _attribute_labels(clips.examples, spec.network.attributes)
        label_weights = torch.zeros(labels.shape)
        accuracy_weights = torch.zeros(labels.shape)
        for attribute, row in enumerate(labels):
            is_known = row != UNKNOWN
            values = row[is_known]
            counts = values.bincount()[values]  # for each clip, how many have its value
            weights = losses.class_weights(counts, spec.training.class_balance)
            label_weights[attribute, is_known] = weights
            accuracy_weights[attribute, is_known] = 1 / (counts * len(values.unique()))
        self.register_buffer("labels", labels, persistent=False)
        self.register_buffer("label_weights", label_weights, persistent=False)
        self.register_buffer("accuracy_weights", accuracy_weights, persistent=False)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the loss of one batch, and its hits."""
        (batch,) = batches
        augmentation = self.settings.augmentation.at_progress(progress)
        inputs = augment(batch.stored, self.network.config, augmentation)
        logits = self.network.attribute_logits(self.network(inputs))
        labels = self.labels[:, batch.indices]
        clip_losses = []
        guesses = []
        for attribute_logits, attribute_labels in zip(logits.values(), labels, strict=True):
            clip_losses.append(cross_entropy(attribute_logits, attribute_labels, reduction="none"))
            guesses.append(attribute_logits.argmax(1))

        weights = self.label_weights[:, batch.indices]
        # Gradients are averaged over the ranks, so this gives the global batch's weighted mean.
        loss = (torch.stack(clip_losses) * weights).sum() / ranks.mean(weights.sum())
        hits = count_hits(torch.stack(guesses), labels, self.accuracy_weights[:, batch.indices])
        return {"attributes": loss} | hits

    def after_epoch(self, epoch: int, folder: Path) -> None:
        """Save this epoch's weights, if the run keeps them."""
        if self.settings.keep_epochs:
            save_weights(self.network, folder / EPOCHS_FOLDER / f"{epoch}.safetensors")


def _attribute_labels(examples: list[Example], attributes: dict[str, list[str]]) -> Tensor:
    rows = []
    for name, values in attributes.items():
        found = [example.attributes.get(name) for example in examples]
        rows.append([UNKNOWN if value is None else values.index(value) for value in found])
    return torch.tensor(rows)


def main(spec: AttackSpec, context: Context) -> None:
    """Train a network to tell attributes, and save the run."""
    training = spec.training
    clips = StoredClips(spec.source, spec.network)
    batches = Batches(
        [clips],
        training.batch,
        spec.seed,
        draws=training.draws,
        single_frame=spec.network.frame_repeats is not None,
        augmentation=training.augmentation,
    )
    objective = AttackObjective(spec, clips)
    curve = train(objective, batches, training, context)
    finish_run(spec, objective.network, clips, curve, context)


if __name__ == "__main__":
    run_training(AttackSpec, main)
