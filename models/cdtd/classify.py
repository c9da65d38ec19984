"""The second stage of the first phase: a classifier of base clips, on the frozen representation."""

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.cdtd.model import Cdtd
from models.cdtd.settings import ClassifierSpec
from models.features.files import Features
from models.training.common import run_training, save_run
from models.training.data import Batch, Batches, in_order
from models.training.loop import Task, batch_hits, train
from motion.core.job import Context
from motion.core.scores import LABEL, TrainingAccuracy


class Classify(Task):
    labels: Tensor
    texts: Tensor

    def __init__(self, spec: ClassifierSpec, clips: Features) -> None:
        super().__init__()
        start, texts = Cdtd.load(spec.start), torch.empty(0)
        if spec.text_bank:
            texts = load_file(spec.text_bank)["vectors"]
        outputs = texts.shape[1] if spec.head == "nce" else len(spec.classes)
        torch.manual_seed(spec.seed)
        config = start.config.trained_on(clips.examples, start.config)
        self.model = Cdtd(config.model_copy(update={"head": spec.head, "outputs": outputs}))
        self.model.representation = start.representation.requires_grad_(False)
        self.register_buffer("labels", torch.from_numpy(clips.labels(spec.classes)), False)
        self.register_buffer("texts", texts, False)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        numbers, stored = batches[0]
        logits = self.model(stored["features"], self.texts)
        labels = self.labels[numbers]
        return {"class": cross_entropy(logits, labels)} | batch_hits(logits.argmax(1), labels)

    @torch.no_grad()
    def accuracy_on(self, clips: Features, context: Context) -> TrainingAccuracy:
        """Score the trained classifier on its training clips."""
        self.eval()
        batches = in_order(clips, self.labels.device, context)
        logits = torch.cat([self.model(batch["features"], self.texts) for batch in batches])
        return TrainingAccuracy.of(logits.argmax(1).tolist(), self.labels.tolist())


def main(spec: ClassifierSpec, context: Context) -> None:
    clips = Features(spec.source)
    task, batches = Classify(spec, clips), Batches([clips], spec.training.batch, spec.seed)
    curve = train(task, batches, spec.training, context)
    save_run(context.output, spec, task.model, curve, {LABEL: task.accuracy_on(clips, context)})


if __name__ == "__main__":
    run_training(ClassifierSpec, main)
