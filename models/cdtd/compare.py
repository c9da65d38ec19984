"""The job behind Figures 6 and 7: what a base model and a novel model make of their own clips.

It saves these arrays, each with the prefix `base_` and with `novel_`:

- `latents`: z of each frame, [clips, T, d].
- `next_own`: the prior's median for each frame from `lag` on, given the clip's own z^u.
- `next_shared`: the same, given the model's mean z^u over the clips of both datasets.
- `features`: each clip's mean feature, [clips, F].

The first three are standardised by the latents, and the novel model's axes match the base model's.
"""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from models.cdtd.model import Cdtd, Representation
from models.cdtd.settings import ComparisonSpec
from models.features.files import Features
from models.features.settings import FeatureSource
from motion.core.files import atomic
from motion.core.job import Context, run_job

MAX_CLIPS = 500  # of each dataset
MAX_LATENT = 64.0  # a median is sought between this and its negative
N_BISECTIONS = 20


def prior_medians(model: Representation, latents: Tensor, domains: Tensor) -> Tensor:
    """Return the median of each next latent under the prior, [B, T - lag, d].

    That is the value which the prior maps to a noise of zero. It is found by bisection.

    Args:
        model: The representation whose prior is asked.
        latents: z, [B, T, d].
        domains: z^u, [B, T, d].
    """
    n_clips, _, n_latents = latents.shape
    context = model.context(latents, domains).flatten(0, 1)
    lower = torch.full((len(context), n_latents), -MAX_LATENT)
    for halvings in range(N_BISECTIONS):
        middle = lower + MAX_LATENT / 2**halvings
        noise, _ = model.transition(middle, context)
        lower = torch.where(noise < 0, middle, lower)
    return lower.unflatten(0, (n_clips, -1))


def match_latents(base: np.ndarray, novel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair two models' latents [N, d] of the same frames, by their correlations.

    Returns:
        The order and the signs with which `novel[:, order] * signs` lines up with `base`.
    """
    n_latents = base.shape[1]
    correlations = np.nan_to_num(np.corrcoef(base.T, novel.T)[:n_latents, n_latents:])
    rows, order = linear_sum_assignment(-np.abs(correlations))
    signs = np.where(correlations[rows, order] < 0, -1, 1)
    return order, signs


def _sample_clips(source: FeatureSource, seed: int) -> Tensor:
    clips = Features(source)
    indices = np.random.default_rng(seed).permutation(len(clips))[:MAX_CLIPS]
    return torch.from_numpy(clips.array(indices.tolist()))


def _latent_arrays(
    model: Representation, clips: Tensor, all_clips: Tensor
) -> dict[str, np.ndarray]:
    """Return a model's `latents`, `next_own` and `next_shared` of some clips, standardised."""
    latents = model.latents(clips)
    domains = model.domains(clips)
    # The two models' domain codes z^u have unrelated axes, so no one code can be given to both.
    # Each gets its own mean code over both datasets, which tells nothing of a clip's domain.
    mean_domain = model.domains(all_clips).mean((0, 1)).expand_as(domains)
    arrays = {
        "latents": latents,
        "next_own": prior_medians(model, latents, domains),
        "next_shared": prior_medians(model, latents, mean_domain),
    }
    std, mean = torch.std_mean(latents, dim=(0, 1))
    return {name: ((values - mean) / std).numpy() for name, values in arrays.items()}


@torch.no_grad()
def main(spec: ComparisonSpec, context: Context) -> None:
    """Run each model on a sample of its own clips, and save the arrays."""
    torch.set_num_threads(context.threads)
    base_clips = _sample_clips(spec.base, spec.seed)
    novel_clips = _sample_clips(spec.novel, spec.seed)
    all_clips = torch.cat([base_clips, novel_clips])
    base_model = Cdtd.load(spec.base_model).representation
    novel_model = Cdtd.load(spec.novel_model).representation
    order, signs = match_latents(
        base=base_model.latents(all_clips).flatten(0, 1).numpy(),
        novel=novel_model.latents(all_clips).flatten(0, 1).numpy(),
    )

    arrays = {}
    for name, values in _latent_arrays(base_model, base_clips, all_clips).items():
        arrays[f"base_{name}"] = values
    arrays["base_features"] = base_clips.mean(1).numpy()
    for name, values in _latent_arrays(novel_model, novel_clips, all_clips).items():
        arrays[f"novel_{name}"] = values[..., order] * signs
    arrays["novel_features"] = novel_clips.mean(1).numpy()
    with atomic(context.output) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


if __name__ == "__main__":
    run_job(ComparisonSpec, main)
