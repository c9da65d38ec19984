"""The job of the first phase's second stage: train a classifier on the frozen representation."""

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.cdtd.model import Cdtd
from models.cdtd.settings import ClassifierSpec
from models.features.files import Features
from models.training.batches import Batch, Batches, evaluation_batches
from models.training.loop import train
from models.training.objective import Objective, count_hits
from models.training.runs import run_training, save_run
from motion.core.job import Context
from motion.core.scores import LABEL, TrainingAccuracy


class ClassifyObjective(Objective):
    """Trains a new classifier of the base clips by cross-entropy."""

    labels: Tensor
    texts: Tensor

    def __init__(self, spec: ClassifierSpec, clips: Features) -> None:
        super().__init__()
        start = Cdtd.load(spec.start)
        texts = load_file(spec.text_bank)["vectors"] if spec.text_bank else torch.empty(0)
        outputs = texts.shape[1] if spec.head == "nce" else len(spec.classes)
        config = start.config.trained_on(clips.examples, start.config)
        config = config.model_copy(update={"head": spec.head, "outputs": outputs})

        torch.manual_seed(spec.seed)
        self.model = Cdtd(config)
        self.model.representation = start.representation.requires_grad_(False)

        labels = torch.from_numpy(clips.labels(spec.classes))
        self.register_buffer("labels", labels, persistent=False)
        self.register_buffer("texts", texts, persistent=False)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the cross-entropy of a batch, and how many of its clips were right."""
        indices, stored = batches[0]
        logits = self.model(stored["features"], self.texts)
        labels = self.labels[indices]
        return {"class": cross_entropy(logits, labels)} | count_hits(logits.argmax(1), labels)

    @torch.no_grad()
    def training_accuracy(self, clips: Features, context: Context) -> TrainingAccuracy:
        """Score the trained classifier on its training clips."""
        self.eval()
        batches = evaluation_batches(clips, self.labels.device, context)
        logits = torch.cat([self.model(batch["features"], self.texts) for batch in batches])
        return TrainingAccuracy.of(logits.argmax(1).tolist(), self.labels.tolist())


def main(spec: ClassifierSpec, context: Context) -> None:
    """Train the classifier, and save the run."""
    clips = Features(spec.source)
    objective = ClassifyObjective(spec, clips)
    batches = Batches([clips], spec.training.batch, spec.seed)
    curve = train(objective, batches, spec.training, context)
    accuracies = {LABEL: objective.training_accuracy(clips, context)}
    save_run(context.output, spec, objective.model, curve, accuracies)


if __name__ == "__main__":
    run_training(ClassifierSpec, main)
