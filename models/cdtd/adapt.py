"""The gradient steps of the second phase, for many episodes at once.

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

# Some of a module's parameters, by name. In a stack, each has a first axis of episodes.
Weights = dict[str, Tensor]


def adapted_names(representation: Representation, parts: Sequence[str]) -> list[str]:
    """Return the names of the parameters in these modules of the representation."""
    names = [name for name, _ in representation.named_parameters()]
    return [name for name in names if name.partition(".")[0] in parts]


def adapt_representation(
    representation: Representation, support: Tensor, noise: Tensor, settings: FewShot
) -> Weights:
    """Lower the negative ELBO of each episode's support clips.

    Args:
        representation: Where every episode starts. It is left as it is.
        support: Each episode's N clips, [E, N, T, F].
        noise: The posterior's draws, [steps, E, N, T, d]. One step is taken for each.
        settings: The modules that adapt, and the optimiser's settings.

    Returns:
        The stack of adapted weights.
    """
    loss_weights = representation.settings.loss_weights

    def episode_loss(weights: Weights, clips: Tensor, draws: Tensor) -> Tensor:
        terms = functional_call(representation, weights, (clips, draws))
        return torch.stack([loss_weights[name] * term for name, term in terms.items()]).sum()

    def losses(stack: Weights, step: int) -> Tensor:
        return vmap(episode_loss)(stack, support, noise[step])

    names = adapted_names(representation, settings.adapts)
    start = _stack_copies(representation, names, n_episodes=len(support))
    return _minimise(losses, start, len(noise), settings)


def fit_classifier(
    classifier: Classifier,
    latents: Tensor,
    labels: Tensor,
    texts: Tensor,
    n_steps: int,
    settings: FewShot,
) -> Weights:
    """Lower the cross-entropy of each episode's support clips.

    Args:
        classifier: Where every episode starts. It is left as it is.
        latents: Those of each episode's N clips, [E, N, T, d].
        labels: Their classes, [E, N].
        texts: The vectors of each episode's classes, [E, ways, width].
        n_steps: The number of steps.
        settings: The optimiser's settings.

    Returns:
        The stack of fitted weights.
    """

    def episode_logits(weights: Weights, clips: Tensor, class_texts: Tensor) -> Tensor:
        return functional_call(classifier, weights, (clips, class_texts))

    def losses(stack: Weights, step: int) -> Tensor:
        logits = vmap(episode_logits)(stack, latents, texts)
        return cross_entropy(logits.mT, labels, reduction="none").mean(1)

    names = [name for name, _ in classifier.named_parameters()]
    start = _stack_copies(classifier, names, n_episodes=len(latents))
    return _minimise(losses, start, n_steps, settings)


def episode_weights(stack: Weights, index: int) -> Weights:
    """Return one episode's weights from a stack."""
    return {name: weights[index] for name, weights in stack.items()}


def _stack_copies(module: nn.Module, names: list[str], n_episodes: int) -> Weights:
    stack = {}
    for name in names:
        weights = module.get_parameter(name).detach()
        stack[name] = weights.expand(n_episodes, *weights.shape)
    return stack


def _transpose_matrices(stack: Weights) -> Weights:
    return {name: weights.mT if weights.ndim == 3 else weights for name, weights in stack.items()}


def _minimise(
    losses: Callable[[Weights, int], Tensor], start: Weights, n_steps: int, settings: FewShot
) -> Weights:
    """Take AdamW steps with cosine decay. `losses` gives each episode's, from a stack and step."""
    if n_steps == 0 or not start:
        return start
    # A linear layer's gradient comes transposed. Holding the matrices so saves copying it.
    transposed = {
        name: weights.clone(memory_format=torch.contiguous_format).requires_grad_()
        for name, weights in _transpose_matrices(start).items()
    }
    optimiser = torch.optim.AdamW(
        transposed.values(), weight_decay=settings.weight_decay, fused=True
    )
    for step in range(n_steps):
        rate = settings.learning_rate * (1 + math.cos(math.pi * step / n_steps)) / 2
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        losses(_transpose_matrices(transposed), step).sum().backward()
        optimiser.step()
    return _transpose_matrices({name: weights.detach() for name, weights in transposed.items()})
