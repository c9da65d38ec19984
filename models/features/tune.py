"""The job that trains an image model on the base classes, before its features are taken."""

import re

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from models.features.nearest_text import LOGIT_SCALE
from models.features.settings import TuneSpec
from models.training.common import Labelled, initial_network, run_training, save_run
from models.training.data import Batch, Batches, Clips
from models.training.loop import Task, batch_hits, train
from motion.core.errors import InputError
from motion.core.job import Context

# An outermost numbered module, such as `blocks.11` or `layer4.1`.
BLOCK = re.compile(r"([^\d.]\w*\.)+\d+")


def keep_last_blocks(backbone: nn.Module, count: int) -> None:
    blocks = [name for name, _ in backbone.named_modules() if BLOCK.fullmatch(name)]
    if count > len(blocks):
        raise InputError(f"cdtd.backbone.blocks is {count}, but the model has {len(blocks)}")
    backbone.requires_grad_(False)
    for name in blocks[-count:]:
        backbone.get_submodule(name).requires_grad_()


class Tune(Task):
    """A clip's feature is its frames' mean. CLIP's is drawn to its class's frozen text.

    That is ViFi-CLIP's loss (Rasheed et al. 2023). Any other model gets a class head that starts
    at zero. CLIP's logit scale lets that head learn at the backbone's low rate.
    """

    def __init__(self, spec: TuneSpec, clips: Clips) -> None:
        super().__init__()
        self.spec, self.network = spec, initial_network(spec)
        self.labelled = Labelled(spec, clips, spec.training.augmentation)
        if spec.training.blocks:
            keep_last_blocks(self.network.encoder, spec.training.blocks)
        head = self.network.class_head[1].requires_grad_(not spec.texts)
        start = {name: torch.zeros_like(x) for name, x in head.state_dict().items()}
        if spec.texts:
            start["weight"] = load_file(spec.texts)["vectors"]
        head.load_state_dict(start)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        (numbers, stored), settings = batches[0], self.spec.training
        self.network.encoder.train(not settings.blocks)  # frozen blocks keep their statistics
        some = {k: x[:, torch.randperm(x.shape[1])[: settings.frames]] for k, x in stored.items()}
        inputs, labels = self.labelled(Batch(numbers, some), progress)
        features, head = self.network(inputs).float(), self.network.class_head[1]
        with torch.autocast(features.device.type, enabled=False):
            logits = LOGIT_SCALE * head(normalize(features) if self.spec.texts else features)
        hits = batch_hits(logits.argmax(1), labels.argmax(1))
        return {"class": cross_entropy(logits, labels)} | hits


def main(spec: TuneSpec, context: Context) -> None:
    clips = Clips(spec.source, spec.network)
    task, batches = Tune(spec, clips), Batches([clips], spec.training.batch, spec.seed)
    save_run(context.output, spec, task.network, train(task, batches, spec.training, context))


if __name__ == "__main__":
    run_training(TuneSpec, main)
