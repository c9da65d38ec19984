"""The second phase, for many episodes at once.

Each episode has its own copy of the weights that adapt, stacked on a first axis. AdamW treats every
number alone, so stepping the stack on the summed loss equals stepping each episode on its own.
Nothing here is given a query.
"""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap
from torch.nn.functional import cross_entropy

from models.cdtd.model import Classifier, Representation
from models.cdtd.settings import FewShot

Weights = dict[str, Tensor]


def adapted_names(representation: Representation, parts: Sequence[str]) -> list[str]:
    return [name for name, _ in representation.named_parameters() if name.split(".")[0] in parts]


def adapt_representation(
    representation: Representation, support: Tensor, noise: Tensor, settings: FewShot
) -> Weights:
    """Lower the negative ELBO of `support` [E, N, T, F], for a step per row of `noise`.

    `noise` is [steps, E, N, T, d].
    """
    weights = representation.settings.loss_weights

    def loss(own: Weights, clips: Tensor, draw: Tensor) -> Tensor:
        terms = functional_call(representation, own, (clips, draw))
        return torch.stack([weights[name] * term for name, term in terms.items()]).sum()

    stack = _copies(representation, adapted_names(representation, settings.adapts), len(support))
    return _descend(stack, lambda own, k: vmap(loss)(own, support, noise[k]), len(noise), settings)


def fit_classifier(
    classifier: Classifier,
    summaries: Tensor,
    labels: Tensor,
    texts: Tensor,
    steps: int,
    settings: FewShot,
) -> Weights:
    """Fit to `summaries` [E, N, ...] and `labels` [E, N]. `texts` is [E, ways, W]."""

    def logits(own: Weights, clips: Tensor, own_texts: Tensor) -> Tensor:
        return functional_call(classifier, own, (clips, own_texts))

    def losses(own: Weights, _: int) -> Tensor:
        scores = vmap(logits)(own, summaries, texts)
        return cross_entropy(scores.mT, labels, reduction="none").mean(1)

    stack = _copies(classifier, list(dict(classifier.named_parameters())), len(summaries))
    return _descend(stack, losses, steps, settings)


def _copies(module: nn.Module, names: list[str], count: int) -> Weights:
    starts = {name: module.get_parameter(name).detach() for name in names}
    return {name: start.expand(count, *start.shape) for name, start in starts.items()}


def _turned(stack: Weights) -> Weights:
    return {name: weights.mT if weights.ndim == 3 else weights for name, weights in stack.items()}


def _descend(
    start: Weights, losses: Callable[[Weights, int], Tensor], steps: int, settings: FewShot
) -> Weights:
    if not (steps and start):
        return start
    # A linear layer's gradient comes transposed. Holding the matrices so saves copying it.
    held = {
        name: weights.clone(memory_format=torch.contiguous_format).requires_grad_()
        for name, weights in _turned(start).items()
    }
    optimiser = torch.optim.AdamW(held.values(), weight_decay=settings.weight_decay, fused=True)
    for step in range(steps):
        rate = settings.learning_rate * (1 + math.cos(math.pi * step / steps)) / 2
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        losses(_turned(held), step).sum().backward()
        optimiser.step()
    return _turned({name: weights.detach() for name, weights in held.items()})
