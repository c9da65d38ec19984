"""The privacy attack: tell a person's attributes from one frame."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.augment import augmented
from models.data import Batch, Batches, Clips
from models.loop import Task, train
from models.settings import AttackSpec
from models.tasks.common import initial_network, save_run
from motion.job import Context, run_job

UNKNOWN = -100  # what cross_entropy ignores


class Attack(Task):
    answers: Tensor

    def __init__(self, spec: AttackSpec, clips: Clips) -> None:
        super().__init__()
        self.chances, self.network = spec.training.augmentation, initial_network(spec)
        answers = [
            [
                values.index(example.attributes[name]) if name in example.attributes else UNKNOWN
                for name, values in spec.blueprint.attributes.items()
            ]
            for example in clips.examples
        ]
        self.register_buffer("answers", torch.tensor(answers), persistent=False)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        inputs, _ = augmented(batches[0].stored, self.network.blueprint, self.chances)
        logits = self.network.attribute_logits(self.network(inputs)).values()
        answers = self.answers[batches[0].numbers]
        sums = [
            cross_entropy(x, y, reduction="sum") for x, y in zip(logits, answers.T, strict=True)
        ]
        return {"attributes": torch.stack(sums).sum() / (answers != UNKNOWN).sum()}


def main(spec: AttackSpec, context: Context) -> None:
    clips, training = Clips(spec.source, spec.blueprint), spec.training
    batches = Batches([clips], training.batch, spec.seed, training.draws, single_frame=True)
    task = Attack(spec, clips)
    save_run(context.output, spec, task.network, train(task, batches, training, context))


if __name__ == "__main__":
    run_job(AttackSpec, main)
