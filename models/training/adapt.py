"""Domain-adversarial training (DANN): labelled source clips, and unlabelled target clips."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.core.settings import AdaptSpec
from models.networks.network import two_layers
from models.training import losses
from models.training.augment import augmented
from models.training.common import Labelled, finish_run, initial_network, run_training
from models.training.data import Batch, Batches, Clips
from models.training.loop import Task, batch_hits, train
from motion.core.job import Context


class AdaptTask(Task):
    def __init__(self, spec: AdaptSpec, source: Clips) -> None:
        super().__init__()
        self.chances, self.network = spec.training.augmentation, initial_network(spec)
        self.labelled = Labelled(spec, source, self.chances)
        head = self.network.text_head
        self.discriminator = two_layers(head.width if head else self.network.encoder.features, 2)
        self.loss_weights = {
            "domain": spec.training.domain_weight,
            "entropy": spec.training.entropy_weight,
        }

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        source, labels = self.labelled(batches[0], progress)
        target, _ = augmented(batches[1].stored, self.network.config, self.chances.at(progress))
        # One pass over both, so that BatchNorm's statistics are those that it keeps for testing.
        features = self.network({kind: torch.cat([source[kind], target[kind]]) for kind in source})
        count, logits = len(labels), self.network.class_head(features)
        terms = {"class": cross_entropy(logits[:count], labels)}
        if head := self.network.text_head:
            features = head.project(features)
            logits = head.logits(features, head.prototypes())
            terms["text"] = cross_entropy(logits[:count], labels)
        reversed_ = losses.reverse_gradient(features, losses.reversal_strength(progress))
        is_target = torch.arange(len(features), device=features.device) >= count
        terms["domain"] = cross_entropy(self.discriminator(reversed_), is_target.long())
        terms["entropy"] = losses.entropy(logits[count:].float())
        return terms | batch_hits(logits[:count].argmax(1), labels.argmax(1))


def main(spec: AdaptSpec, context: Context) -> None:
    domains = [Clips(spec.source, spec.network), Clips(spec.target, spec.network)]
    task, training = AdaptTask(spec, domains[0]), spec.training
    batches = Batches(domains, training.batch, spec.seed, augmentation=training.augmentation)
    curve = train(task, batches, training, context)
    finish_run(spec, task.network, domains[0], curve, context)


if __name__ == "__main__":
    run_training(AdaptSpec, main)
