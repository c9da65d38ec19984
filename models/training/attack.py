"""The privacy attack: tell a person's attributes from one frame, or from a whole clip."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.core import ranks
from models.core.saving import save_weights
from models.core.settings import EPOCHS, AttackSpec
from models.training import losses
from models.training.augment import augmented
from models.training.common import finish_run, initial_network, run_training
from models.training.data import Batch, Batches, Clips
from models.training.loop import Task, batch_hits, train
from motion.core.job import Context

UNKNOWN = -100  # what cross_entropy ignores


class AttackTask(Task):
    labels: Tensor
    weights: Tensor  # of each attribute of each clip, in the loss
    balance: Tensor  # and in the accuracy, where all values count alike

    def __init__(self, spec: AttackSpec, clips: Clips) -> None:
        super().__init__()
        self.settings, self.network = spec.training, initial_network(spec)
        labels = torch.tensor(
            [
                [
                    values.index(e.attributes[name]) if name in e.attributes else UNKNOWN
                    for e in clips.examples
                ]
                for name, values in spec.network.attributes.items()
            ]
        )
        weights = torch.zeros(labels.shape)
        balance = torch.zeros(labels.shape)
        for number, column in enumerate(labels):
            known = column != UNKNOWN
            counts = column[known].bincount()[column[known]]
            weights[number, known] = losses.class_weights(counts, spec.training.class_balance)
            balance[number, known] = 1 / (counts * len(column[known].unique()))
        self.register_buffer("labels", labels, persistent=False)
        self.register_buffer("weights", weights, persistent=False)
        self.register_buffer("balance", balance, persistent=False)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        numbers, stored = batches[0]
        chances = self.settings.augmentation.at(progress)
        inputs, _ = augmented(stored, self.network.config, chances)
        logits = self.network.attribute_logits(self.network(inputs)).values()
        labels = self.labels[:, numbers]
        pairs = zip(logits, labels, strict=True)
        each = torch.stack([cross_entropy(x, y, reduction="none") for x, y in pairs])
        weights = self.weights[:, numbers]
        loss = (each * weights).sum() / ranks.mean(weights.sum())
        guesses = torch.stack([x.argmax(1) for x in logits])
        return {"attributes": loss} | batch_hits(guesses, labels, self.balance[:, numbers])

    def after_epoch(self, epoch: int, folder: Path) -> None:
        if self.settings.keep_epochs:
            save_weights(self.network, folder / EPOCHS / f"{epoch}.safetensors")


def main(spec: AttackSpec, context: Context) -> None:
    clips, training = Clips(spec.source, spec.network), spec.training
    single_frame = bool(spec.network.frame_repeats)
    batches = Batches(
        [clips], training.batch, spec.seed, training.draws, single_frame, training.augmentation
    )
    task = AttackTask(spec, clips)
    curve = train(task, batches, training, context)
    finish_run(spec, task.network, clips, curve, context)


if __name__ == "__main__":
    run_training(AttackSpec, main)
