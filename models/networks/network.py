"""The model: an encoder of one or two streams, and its heads."""

import math
from pathlib import Path
from typing import Self, cast

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import interpolate, normalize

from models.backbones import Backbone, build_backbone
from models.core.saving import Portable
from models.core.settings import Architecture, NetworkConfig
from models.training.data import Inputs
from motion.core.clips import is_binary
from motion.core.scores import CLASS_HEAD, LABEL

MOST_LOGIT_SCALE = 100


def start_small(*modules: nn.Module) -> None:
    """Give all linear layers in these the authors' first weights: N(0, 0.02), and no bias."""
    for layer in (each for module in modules for each in module.modules()):
        if isinstance(layer, nn.Linear):
            nn.init.normal_(layer.weight, std=0.02)
            nn.init.zeros_(layer.bias)


def two_layers(inputs: int, outputs: int) -> nn.Sequential:
    """The shape of the domain and attribute heads: 512 -> 256 -> outputs at full size."""
    hidden = min(inputs, 256)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Encoder(nn.Module):
    """Maps clips to v (Eq. 4-5): each stream is projected, and their mean is projected again."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        backbones = {kind: build_backbone(architecture, kind) for kind in architecture.streams}
        fused, width = architecture.text_aligned, architecture.embedding
        self.features = width if fused else backbones[architecture.streams[0]].features
        self.backbones = nn.ModuleDict({str(kind): module for kind, module in backbones.items()})
        self.projections = nn.ModuleDict(
            {
                k: nn.Linear(b.features, width) if fused else nn.Identity()
                for k, b in backbones.items()
            }
        )
        self.fusion = nn.Linear(width, width) if fused else nn.Identity()
        self._halved = fused and architecture.absent_stream == "zeros" and len(backbones) == 1
        self._frozen = False
        start_small(self.projections, self.fusion)

    def forward(self, inputs: Inputs) -> Tensor:
        return self.fuse({kind: self._backbone(kind).pooled(x) for kind, x in inputs.items()})

    def fuse(self, features: Inputs) -> Tensor:
        streams = [self.projections[kind](x) for kind, x in features.items()]
        mean = torch.stack(streams).mean(0)
        return self.fusion(mean / 2 if self._halved else mean)

    def steps(self, inputs: Inputs) -> Tensor:
        """Return v for each step, [B, steps, features]. A shorter stream is stretched in time."""
        streams = {kind: self.backbones[kind](clips).mT for kind, clips in inputs.items()}
        steps = max(x.shape[2] for x in streams.values())
        return self.fuse({k: interpolate(x, steps, mode="linear").mT for k, x in streams.items()})

    def load_published(self, weights: Path) -> None:
        for backbone in self.backbones.values():
            backbone.get_submodule("model").load_state_dict(load_file(weights))

    def freeze(self) -> None:
        """Fix all weights, and the BatchNorm statistics."""
        self._frozen = True
        self.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> Self:
        return super().train(mode and not self._frozen)

    def _backbone(self, kind: str) -> Backbone:
        return cast(Backbone, self.backbones[kind])


class Adapter(nn.Module):
    """Shifts frozen text vectors towards motion, starting from next to no shift."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.tensor(1e-3))
        narrow = nn.Linear(width, width // 2)
        widen = nn.Linear(width // 2, width)
        for layer, gain in ((narrow, 0.5), (widen, 0.02)):
            nn.init.xavier_uniform_(layer.weight, gain)
            nn.init.zeros_(layer.bias)
        self.shift = nn.Sequential(nn.LayerNorm(width), narrow, nn.GELU(), widen)

    def forward(self, vectors: Tensor) -> Tensor:
        return normalize(vectors + self.gain * self.shift(vectors), dim=-1)


class TextHead(nn.Module):
    """Projects v into the space of a text bank, which it carries."""

    vectors: Tensor
    shares: Tensor

    def __init__(self, features: int, bank: dict[str, Tensor], adapter: bool) -> None:
        super().__init__()
        self.width = bank["vectors"].shape[1]
        self.project = nn.Sequential(nn.LayerNorm(features), nn.Linear(features, self.width))
        start_small(self.project)
        self.adapter = Adapter(self.width) if adapter else nn.Identity()
        self.log_scale = nn.Parameter(torch.tensor(math.log(1 / 0.07)))
        self.register_buffer("vectors", bank["vectors"])
        self.register_buffer("shares", bank["shares"])

    def texts(self) -> Tensor:
        """Return every entry of the bank, adapted: [N, W]."""
        return self.adapter(self.vectors)

    def prototypes(self) -> Tensor:
        """Return each class's averaged text: [C, W]."""
        return normalize(self.shares @ self.texts(), dim=-1)

    def logits(self, projected: Tensor, texts: Tensor) -> Tensor:
        """Return the scaled cosines between projected clips and unit texts (Eq. 6-7)."""
        scale = self.log_scale.exp().clamp(max=MOST_LOGIT_SCALE)
        with torch.autocast(projected.device.type, enabled=False):  # 8 bits of cosine are too few
            return scale * normalize(projected.float(), dim=-1) @ texts.float().T


class Network(Portable):
    """An encoder, with the heads that its config asks for."""

    described_by = NetworkConfig
    config: NetworkConfig

    def __init__(self, config: NetworkConfig, bank: dict[str, Tensor] | None = None) -> None:
        super().__init__()
        self.config, self.encoder = config, Encoder(config.architecture)
        features = self.encoder.features
        self.text_head = TextHead(features, bank, config.adapter) if bank else None
        if config.classes:
            linear = nn.Linear(features, len(config.classes))
            self.class_head = nn.Sequential(nn.Dropout(0.5), linear)
            start_small(self.class_head)
        self._sizes = [1 if is_binary(v) else len(v) for v in config.attributes.values()]
        if config.attributes:
            self.attribute_head = two_layers(features, sum(self._sizes))

    def forward(self, inputs: Inputs) -> Tensor:
        """Return v [B, features], for clips that are each [B, C, T, H, W]."""
        if repeats := self.config.frame_repeats:
            inputs = {kind: x.expand(-1, -1, repeats, -1, -1) for kind, x in inputs.items()}
        return self.encoder(inputs)

    def attribute_logits(self, embedding: Tensor) -> dict[str, Tensor]:
        """Return [B, values] for each attribute.

        A yes-or-no attribute has one output, set beside a zero. Its softmax is then a sigmoid,
        and its cross-entropy the binary one.
        """
        parts = self.attribute_head(embedding).float().split(self._sizes, dim=1)
        return {
            name: nn.functional.pad(logits, (len(values) - logits.shape[1], 0))
            for (name, values), logits in zip(self.config.attributes.items(), parts, strict=True)
        }

    def action_logits(self, embedding: Tensor) -> dict[str, Tensor]:
        """Return [B, classes] of the head that predicts, and of the class head beside it.

        The text head takes the nearest prototype (Eq. 9).
        """
        logits = dict.fromkeys([LABEL, CLASS_HEAD], self.class_head(embedding))
        head = self.text_head
        if head and self.config.predicting_head == "text":
            logits[LABEL] = head.logits(head.project(embedding), head.prototypes())
        return logits

    def predict(self, inputs: Inputs) -> dict[str, Tensor]:
        """Return the probabilities of each attribute's values, or of the classes."""
        heads = self.attribute_logits if self.config.attributes else self.action_logits
        logits = heads(self(inputs))
        return {target: values.float().softmax(1) for target, values in logits.items()}

    def use_classes(self, classes: list[str], bank: dict[str, Tensor]) -> None:
        """Have the text head predict other classes than those that it was trained on."""
        assert self.text_head is not None
        self.text_head.vectors, self.text_head.shares = bank["vectors"], bank["shares"]
        self.config = self.config.model_copy(update={"classes": classes, "predicting_head": "text"})

    def start_from(self, pretrained: "Network") -> None:
        """Take a pretrained encoder, text projection and adapter. The other heads stay fresh."""
        self.encoder.load_state_dict(pretrained.encoder.state_dict())
        if self.text_head and pretrained.text_head:
            self.text_head.project.load_state_dict(pretrained.text_head.project.state_dict())
            if self.config.adapter and pretrained.config.adapter:
                self.text_head.adapter.load_state_dict(pretrained.text_head.adapter.state_dict())

    @staticmethod
    def saved_arguments(weights: dict[str, Tensor]) -> dict[str, object]:
        names = [name for name in ("vectors", "shares") if f"text_head.{name}" in weights]
        return {"bank": {name: weights[f"text_head.{name}"] for name in names}}
