"""The job that adapts a network to another domain, by domain-adversarial training (DANN)."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.networks.heads import build_mlp
from models.training import losses
from models.training.augment import augment
from models.training.batches import Batch, Batches
from models.training.clips import StoredClips
from models.training.labels import LabelledAugmenter
from models.training.loop import train
from models.training.objective import Objective, count_hits
from models.training.runs import finish_run, initial_network, run_training
from models.training.settings import AdaptSpec
from motion.core.job import Context

N_DOMAINS = 2


class AdaptObjective(Objective):
    """The losses `class` and `text` on source clips, `entropy` on target clips, `domain` on both.

    A discriminator learns to tell the domains apart, and its reversed gradient teaches the network
    to make them alike. Where there is a text head, the discriminator sees its projection, and the
    entropy is of its predictions.
    """

    def __init__(self, spec: AdaptSpec, source: StoredClips) -> None:
        super().__init__()
        self.augmentation = spec.training.augmentation
        self.network = initial_network(spec)
        self.augmenter = LabelledAugmenter(spec, source, self.augmentation)
        head = self.network.text_head
        width = head.width if head else self.network.encoder.features
        self.discriminator = build_mlp(width, N_DOMAINS)
        self.loss_weights = {
            "domain": spec.training.domain_weight,
            "entropy": spec.training.entropy_weight,
        }

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the losses of a source batch and a target batch, and the source's hits."""
        source_batch, target_batch = batches
        source, labels = self.augmenter(source_batch, progress)
        augmentation = self.augmentation.at_progress(progress)
        target = augment(target_batch.stored, self.network.config, augmentation)
        n_source = len(labels)

        # One pass over both, so that BatchNorm's statistics are those that it keeps for testing.
        both = {kind: torch.cat([source[kind], target[kind]]) for kind in source}
        features = self.network(both)
        logits = self.network.class_head(features)
        terms = {"class": cross_entropy(logits[:n_source], labels)}
        head = self.network.text_head
        if head:
            features = head.project(features)
            logits = head.logits(features, head.prototypes())
            terms["text"] = cross_entropy(logits[:n_source], labels)

        reversed_features = losses.reverse_gradient(features, losses.reversal_strength(progress))
        is_target = torch.arange(len(features), device=features.device) >= n_source
        terms["domain"] = cross_entropy(self.discriminator(reversed_features), is_target.long())
        terms["entropy"] = losses.entropy(logits[n_source:].float())
        return terms | count_hits(logits[:n_source].argmax(1), labels.argmax(1))


def main(spec: AdaptSpec, context: Context) -> None:
    """Train a network on labelled source clips and unlabelled target clips, and save the run."""
    training = spec.training
    source = StoredClips(spec.source, spec.network)
    target = StoredClips(spec.target, spec.network)
    objective = AdaptObjective(spec, source)
    batches = Batches(
        [source, target], training.batch, spec.seed, augmentation=training.augmentation
    )
    curve = train(objective, batches, training, context)
    finish_run(spec, objective.network, source, curve, context)


if __name__ == "__main__":
    run_training(AdaptSpec, main)
