"""The job behind Figures 6 and 7: what a base model and a novel model make of their own clips."""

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

MOST_CLIPS = 500


def likeliest(model: Representation, latents: Tensor, domains: Tensor) -> Tensor:
    """Return the median of each next latent under the prior, [B, T - lag, d], by bisection."""
    context = model.context(latents, domains).flatten(0, 1)
    low = torch.full((len(context), latents.shape[2]), -64.0)
    for width in 64.0 / 2 ** torch.arange(20):
        low += width * (model.transition(low + width, context)[0] < 0)
    return low.unflatten(0, (len(latents), -1))


def matching(base: np.ndarray, novel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the order and signs that line two models' latents [N, d] of the same frames up."""
    count = base.shape[1]
    correlations = np.nan_to_num(np.corrcoef(base.T, novel.T)[:count, count:])
    rows, order = linear_sum_assignment(-np.abs(correlations))
    return order, np.where(correlations[rows, order] < 0, -1, 1)


@torch.no_grad()
def main(spec: ComparisonSpec, context: Context) -> None:
    def some(source: FeatureSource) -> Tensor:
        clips = Features(source)
        numbers = np.random.default_rng(spec.seed).permutation(len(clips))[:MOST_CLIPS]
        return torch.from_numpy(clips.array(numbers.tolist()))

    torch.set_num_threads(context.threads)
    clips = {"base": some(spec.base), "novel": some(spec.novel)}
    folders = {"base": spec.base_model, "novel": spec.novel_model}
    models = {name: Cdtd.load(folder).representation for name, folder in folders.items()}
    both = torch.cat(list(clips.values()))
    pairing = matching(*(model.latents(both).flatten(0, 1).numpy() for model in models.values()))
    # The two models' z^u share no axes. What they can share is no domain: each one's own mean.
    arrays = {}
    for name, model in models.items():
        latents, domains = model.latents(clips[name]), model.domains(clips[name])
        shared = model.domains(both).mean((0, 1)).expand_as(domains)
        order, signs = pairing if name == "novel" else (slice(None), 1)
        found = {
            "latents": latents,
            "next_own": likeliest(model, latents, domains),
            "next_shared": likeliest(model, latents, shared),
        }
        std, mean = torch.std_mean(latents, (0, 1))
        for key, values in found.items():
            arrays[f"{name}_{key}"] = ((values - mean) / std).numpy()[..., order] * signs
        arrays[f"{name}_features"] = clips[name].mean(1).numpy()
    with atomic(context.output) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


if __name__ == "__main__":
    run_job(ComparisonSpec, main)
