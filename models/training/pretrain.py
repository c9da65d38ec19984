"""Align motion with a text bank (Eq. 8): pretraining, and few-shot training."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from models.core.device import claim_device
from models.core.settings import PretrainSpec
from models.networks.network import TextHead
from models.training import losses
from models.training.augment import centred
from models.training.common import Labelled, finish_run, initial_network, run_training
from models.training.data import Batch, Batches, Clips, Held, Loadable, in_order
from models.training.loop import Task, batch_hits, train
from motion.core.job import Context
from motion.core.scores import LABEL


class PretrainTask(Task):
    def __init__(self, spec: PretrainSpec, clips: Clips) -> None:
        super().__init__()
        self.settings, self.network = spec.training, initial_network(spec)
        self.labelled = Labelled(spec, clips, spec.training.augmentation)
        # Nothing changes a frozen encoder's embedding of a clip, so it is computed once.
        self.precomputed = spec.training.frozen and spec.training.augmentation.changes_nothing
        if spec.training.frozen:
            self.network.encoder.freeze()
        elif self.network.text_head:
            self.network.text_head.log_scale.requires_grad_(False)
        terms = ("text", "class", "mixing", "adapter")
        self.loss_weights = {term: getattr(spec.training, f"{term}_weight") for term in terms}

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        if self.precomputed:
            embedding = batches[0].stored["embeddings"]
            labels = self.labelled.one_hot(batches[0])
        else:
            inputs, labels = self.labelled(batches[0], progress)
            embedding = self.network(inputs)
        smoothing = self.settings.label_smoothing
        soft = labels * (1 - smoothing) + smoothing / labels.shape[1]
        terms = {"class": cross_entropy(self.network.class_head(embedding), soft)}
        if self.network.text_head:
            terms |= self._text_terms(self.network.text_head, embedding, labels, soft)
        with torch.no_grad():
            guesses = self.network.action_logits(embedding)[LABEL].argmax(1)
        return terms | batch_hits(guesses, labels.argmax(1))

    def _text_terms(
        self, head: TextHead, embedding: Tensor, labels: Tensor, soft: Tensor
    ) -> dict[str, Tensor]:
        projected, texts, prototypes = head.project(embedding), head.texts(), head.prototypes()
        if self.settings.text_mode == "multi_positive":
            terms = {
                "text": losses.multi_positive(head.logits(projected, texts), soft, head.shares)
            }
        else:
            terms = {"text": cross_entropy(head.logits(projected, prototypes), soft)}
        if self.settings.mixing != "none":
            videos, wanted = normalize(projected.float()), normalize((labels @ prototypes).float())
            partners = losses.mixing_partners(wanted, self.settings.mixing == "semantic")
            shares = losses.mixing_shares(len(videos)).to(videos)
            terms["mixing"] = losses.mixing(videos, wanted, partners, shares)
        if self.settings.adapter:
            terms["adapter"] = losses.adapter_penalty(texts, head.vectors)
        return terms


@torch.no_grad()
def embeddings(task: PretrainTask, clips: Clips, context: Context) -> Held:
    device = claim_device(context)
    encoder, config = task.network.encoder.to(device), task.network.config
    parts = [encoder(centred(x, config)) for x in in_order(clips, device, context)]
    return Held({"embeddings": torch.cat(parts).cpu()})


def main(spec: PretrainSpec, context: Context) -> None:
    clips = Clips(spec.source, spec.network)
    task = PretrainTask(spec, clips)
    source: Loadable = embeddings(task, clips, context) if task.precomputed else clips
    batches = Batches(
        [source], spec.training.batch, spec.seed, augmentation=spec.training.augmentation
    )
    curve = train(task, batches, spec.training, context)
    finish_run(spec, task.network, clips, curve, context)


if __name__ == "__main__":
    run_training(PretrainSpec, main)
