"""The job that trains an image model on the base classes, before its features are taken."""

import re

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from models.core.device import send
from models.features.nearest_text import LOGIT_SCALE
from models.features.settings import TuneSpec
from models.training.batches import Batch, Batches
from models.training.clips import StoredClips
from models.training.labels import LabelledAugmenter
from models.training.loop import train
from models.training.objective import Objective, count_hits
from models.training.runs import initial_network, run_training, save_run
from motion.core.errors import InputError
from motion.core.job import Context

# The name of an outermost numbered module, such as `blocks.11` or `layer4.1`.
BLOCK_NAME = re.compile(r"([^\d.]\w*\.)+\d+")


def freeze_all_but_last_blocks(backbone: nn.Module, n_blocks: int) -> None:
    """Let only the last `n_blocks` blocks of a backbone learn.

    Raises:
        InputError: It has fewer blocks.
    """
    blocks = [name for name, _ in backbone.named_modules() if BLOCK_NAME.fullmatch(name)]
    if n_blocks > len(blocks):
        raise InputError(f"cdtd.backbone.blocks is {n_blocks}, but the model has {len(blocks)}")
    backbone.requires_grad_(False)
    for name in blocks[-n_blocks:]:
        backbone.get_submodule(name).requires_grad_()


class TuneObjective(Objective):
    """Trains an image model to classify a clip by the mean of its frames' features.

    A CLIP model's features are drawn to their class's frozen text, which is ViFi-CLIP's loss
    (Rasheed et al. 2023). Any other model gets a class head that starts at zero. CLIP's logit
    scale lets that head learn at the backbone's low rate.
    """

    def __init__(self, spec: TuneSpec, clips: StoredClips) -> None:
        super().__init__()
        self.spec = spec
        self.network = initial_network(spec)
        self.labelled = LabelledAugmenter(spec, clips, spec.training.augmentation)
        if spec.training.blocks:
            freeze_all_but_last_blocks(self.network.encoder, spec.training.blocks)

        head = self._linear_head()
        state = {name: torch.zeros_like(values) for name, values in head.state_dict().items()}
        if spec.texts:
            state["weight"] = load_file(spec.texts)["vectors"]
        head.load_state_dict(state)
        head.requires_grad_(not spec.texts)

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Return the cross-entropy of a batch, and how many of its clips were right."""
        training = self.spec.training
        self.network.encoder.train(not training.blocks)  # frozen blocks keep their statistics
        indices, stored = batches[0]
        frames = {kind: _random_frames(clips, training.frames) for kind, clips in stored.items()}
        inputs, labels = self.labelled(Batch(indices, frames), progress)

        features = self.network(inputs).float()
        with torch.autocast(features.device.type, enabled=False):
            if self.spec.texts:
                features = normalize(features)
            logits = LOGIT_SCALE * self._linear_head()(features)
        hits = count_hits(logits.argmax(1), labels.argmax(1))
        return {"class": cross_entropy(logits, labels)} | hits

    def _linear_head(self) -> nn.Module:
        """Return the class head's linear layer, without the dropout before it."""
        return self.network.class_head[1]


def _random_frames(clips: Tensor, n_frames: int) -> Tensor:
    frames = torch.randperm(clips.shape[1])[:n_frames]
    return clips[:, send(frames, clips.device)]


def main(spec: TuneSpec, context: Context) -> None:
    """Tune the model, and save the run."""
    clips = StoredClips(spec.source, spec.network)
    objective = TuneObjective(spec, clips)
    batches = Batches([clips], spec.training.batch, spec.seed)
    curve = train(objective, batches, spec.training, context)
    save_run(context.output, spec, objective.network, curve)


if __name__ == "__main__":
    run_training(TuneSpec, main)
