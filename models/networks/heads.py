"""The heads that turn an embedding into logits."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

LINEAR_STD = 0.02
CLASS_DROPOUT = 0.5
MAX_HIDDEN = 256
INITIAL_TEMPERATURE = 0.07
MAX_LOGIT_SCALE = 100
INITIAL_ADAPTER_GAIN = 1e-3


def initialise_linear_layers(module: nn.Module) -> None:
    """Give all linear layers in a module the authors' first weights: N(0, 0.02), and no bias."""
    for layer in module.modules():
        if isinstance(layer, nn.Linear):
            nn.init.normal_(layer.weight, std=LINEAR_STD)
            nn.init.zeros_(layer.bias)


def build_class_head(features: int, n_classes: int) -> nn.Sequential:
    """Return the class head: dropout, and a linear layer."""
    head = nn.Sequential(nn.Dropout(CLASS_DROPOUT), nn.Linear(features, n_classes))
    initialise_linear_layers(head)
    return head


def build_mlp(inputs: int, outputs: int) -> nn.Sequential:
    """Return the two layers of a domain or attribute head: 512 -> 256 -> outputs at full size."""
    hidden = min(inputs, MAX_HIDDEN)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Adapter(nn.Module):
    """Shifts frozen text vectors towards motion, starting from next to no shift."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.tensor(INITIAL_ADAPTER_GAIN))
        down = nn.Linear(width, width // 2)
        up = nn.Linear(width // 2, width)
        nn.init.xavier_uniform_(down.weight, gain=0.5)
        nn.init.zeros_(down.bias)
        nn.init.xavier_uniform_(up.weight, gain=0.02)
        nn.init.zeros_(up.bias)
        self.shift = nn.Sequential(nn.LayerNorm(width), down, nn.GELU(), up)

    def forward(self, vectors: Tensor) -> Tensor:
        """Return the shifted `vectors` [N, width], at unit length."""
        return normalize(vectors + self.gain * self.shift(vectors), dim=-1)


class TextHead(nn.Module):
    """Projects an embedding into the space of a text bank, and compares it with the texts there.

    Args:
        features: The embedding's width.
        bank: The `vectors` and `shares` of `models.text.bank.build_bank`. They are saved with the
            head's weights.
        adapter: Whether the texts pass through an `Adapter`.
    """

    vectors: Tensor
    shares: Tensor

    def __init__(self, features: int, bank: dict[str, Tensor], adapter: bool) -> None:
        super().__init__()
        self.width = bank["vectors"].shape[1]
        self.project = nn.Sequential(nn.LayerNorm(features), nn.Linear(features, self.width))
        initialise_linear_layers(self.project)
        self.adapter = Adapter(self.width) if adapter else nn.Identity()
        self.log_scale = nn.Parameter(torch.tensor(math.log(1 / INITIAL_TEMPERATURE)))
        self.register_buffer("vectors", bank["vectors"])
        self.register_buffer("shares", bank["shares"])

    def texts(self) -> Tensor:
        """Return every text of the bank, adapted, as [texts, width]."""
        return self.adapter(self.vectors)

    def prototypes(self, texts: Tensor | None = None) -> Tensor:
        """Return the weighted mean of each class's texts at unit length, as [classes, width].

        Args:
            texts: The result of `texts`, if it is at hand.
        """
        if texts is None:
            texts = self.texts()
        return normalize(self.shares @ texts, dim=-1)

    def logits(self, projected: Tensor, texts: Tensor) -> Tensor:
        """Return the scaled cosines between clips and texts (Eq. 6-7), as [B, N].

        Args:
            projected: Embeddings that have passed through `project`, [B, width].
            texts: Unit vectors [N, width], from `texts` or `prototypes`.
        """
        scale = self.log_scale.exp().clamp(max=MAX_LOGIT_SCALE)
        with torch.autocast(projected.device.type, enabled=False):  # 8 bits of cosine are too few
            return scale * normalize(projected.float(), dim=-1) @ texts.float().T
