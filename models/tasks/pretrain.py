"""Pretraining: align motion with a text bank (Eq. 8)."""

from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from models import losses
from models.data import Batch, Batches, Clips
from models.loop import Task, train
from models.settings import PretrainSpec
from models.tasks.common import Labelled, initial_network, save_run
from motion.job import Context, run_job


class Pretrain(Task):
    def __init__(self, spec: PretrainSpec, clips: Clips) -> None:
        super().__init__()
        self.settings, self.network = spec.training, initial_network(spec)
        self.labelled = Labelled(spec, clips, spec.training.augmentation)
        self.network.get_parameter("text_head.log_scale").requires_grad_(False)
        terms = ("text", "class", "mixing", "adapter")
        self.loss_weights = {term: getattr(spec.training, f"{term}_weight") for term in terms}

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        inputs, labels = self.labelled(batches[0])
        embedding, head = self.network(inputs), self.network.text_head
        assert head is not None
        projected, texts, prototypes = head.project(embedding), head.texts(), head.prototypes()
        if self.settings.text_mode == "multi_positive":
            text = losses.multi_positive(head.logits(projected, texts), labels, head.shares)
        else:
            text = cross_entropy(head.logits(projected, prototypes), labels)
        terms = {"text": text, "class": cross_entropy(self.network.class_head(embedding), labels)}
        if self.settings.mixing != "none":
            videos, wanted = normalize(projected.float()), normalize((labels @ prototypes).float())
            partners = losses.mixing_partners(wanted, self.settings.mixing == "semantic")
            shares = losses.mixing_shares(len(videos)).to(videos)
            terms["mixing"] = losses.mixing(videos, wanted, partners, shares)
        if self.settings.adapter:
            terms["adapter"] = losses.adapter_penalty(texts, head.vectors)
        return terms


def main(spec: PretrainSpec, context: Context) -> None:
    clips = Clips(spec.source, spec.blueprint)
    task, batches = Pretrain(spec, clips), Batches([clips], spec.training.batch, spec.seed)
    save_run(context.output, spec, task.network, train(task, batches, spec.training, context))


if __name__ == "__main__":
    run_job(PretrainSpec, main)
