"""The job that learns actions from labelled clips, and aligns motion with a text bank (Eq. 8).

It serves pretraining, few-shot training and studies. A network with no text head has only the
class loss.
"""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from models.core.device import claim_device, send
from models.networks.heads import TextHead
from models.networks.inputs import evaluation_inputs
from models.networks.network import Network
from models.training import losses
from models.training.batches import Batch, Batches, evaluation_batches
from models.training.clips import InMemoryClips, Loadable, StoredClips
from models.training.labels import LabelledAugmenter
from models.training.loop import train
from models.training.objective import Objective, count_hits
from models.training.runs import finish_run, initial_network, run_training
from models.training.settings import PretrainSpec
from motion.core.job import Context


class SupervisedObjective(Objective):
    """The losses `class`, `text`, `mixing` and `adapter`.

    Attributes:
        precomputed: Whether its batches hold embeddings in place of clips. Nothing changes a frozen
            encoder's embedding of a clip that is not augmented, so that is computed only once.
    """

    def __init__(self, spec: PretrainSpec, clips: StoredClips) -> None:
        super().__init__()
        settings = spec.training
        self.settings = settings
        self.network = initial_network(spec)
        self.augmenter = LabelledAugmenter(spec, clips, settings.augmentation)
        self.precomputed = settings.frozen and settings.augmentation.changes_nothing
        if settings.frozen:
            self.network.encoder.freeze()
        elif self.network.text_head:
            self.network.text_head.log_scale.requires_grad_(False)
        self.loss_weights = {
            "class": settings.class_weight,
            "text": settings.text_weight,
            "mixing": settings.mixing_weight,
            "adapter": settings.adapter_weight,
        }

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the losses of one batch, and the hits of the head that predicts."""
        (batch,) = batches
        if self.precomputed:
            embedding = batch.stored["embeddings"]
            labels = self.augmenter.one_hot(batch)
        else:
            inputs, labels = self.augmenter(batch, progress)
            embedding = self.network(inputs)
        smoothing = self.settings.label_smoothing
        smoothed = labels * (1 - smoothing) + smoothing / labels.shape[1]

        terms = {"class": cross_entropy(self.network.class_head(embedding), smoothed)}
        head = self.network.text_head
        if head:
            text_terms, text_logits = self._text_losses(head, embedding, labels, smoothed)
            terms |= text_terms
        if head and self.network.config.predicting_head == "text":
            logits = text_logits
        else:
            # Dropout draws again here, so the curve's accuracy is not that of the loss's logits.
            with torch.no_grad():
                logits = self.network.class_head(embedding)
        return terms | count_hits(logits.argmax(1), labels.argmax(1))

    def _text_losses(
        self, head: TextHead, embedding: Tensor, labels: Tensor, smoothed: Tensor
    ) -> tuple[dict[str, Tensor], Tensor]:
        """Return the text head's losses, and its logits [B, classes]."""
        projected = head.project(embedding)
        texts = head.texts()
        prototypes = head.prototypes(texts)
        logits = head.logits(projected, prototypes)
        terms = {}
        if self.settings.text_mode == "multi_positive":
            bank_logits = head.logits(projected, texts)
            terms["text"] = losses.multi_positive_loss(bank_logits, smoothed, head.shares)
        else:
            terms["text"] = cross_entropy(logits, smoothed)
        if self.settings.mixing != "none":
            videos = normalize(projected.float())
            label_texts = normalize((labels @ prototypes).float())
            semantic = self.settings.mixing == "semantic"
            partners = losses.draw_mixing_partners(label_texts, semantic)
            shares = send(losses.draw_mixing_shares(len(videos)), videos.device)
            terms["mixing"] = losses.mixing_loss(videos, label_texts, partners, shares)
        if self.settings.adapter:
            terms["adapter"] = losses.adapter_penalty(texts, head.vectors)
        return terms, logits


@torch.no_grad()
def embed_clips(network: Network, clips: StoredClips, context: Context) -> InMemoryClips:
    """Return each clip's embedding by a network's frozen encoder, under the name `embeddings`."""
    device = claim_device(context)
    encoder = network.encoder.to(device)
    parts = []
    for stored in evaluation_batches(clips, device, context):
        parts.append(encoder(evaluation_inputs(stored, network.config)))
    return InMemoryClips({"embeddings": torch.cat(parts).cpu()})


def main(spec: PretrainSpec, context: Context) -> None:
    """Train a network on labelled clips, and save the run."""
    training = spec.training
    clips = StoredClips(spec.source, spec.network)
    objective = SupervisedObjective(spec, clips)
    source: Loadable = (
        embed_clips(objective.network, clips, context) if objective.precomputed else clips
    )
    batches = Batches([source], training.batch, spec.seed, augmentation=training.augmentation)
    curve = train(objective, batches, training, context)
    finish_run(spec, objective.network, clips, curve, context)


if __name__ == "__main__":
    run_training(PretrainSpec, main)
