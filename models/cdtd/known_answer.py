"""The job that trains CDTD on data whose true latents are known, and saves what it recovers."""

import numpy as np
import torch

from models.cdtd.dynamics import learn_dynamics
from models.cdtd.settings import KnownAnswerSpec
from models.data import Held
from motion.files import atomic
from motion.job import Context, run_job

LATENTS, LAG = 8, 2
SLOPE, NOISE = 0.2, 0.1


def generate(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return latents and their observations, each [count, 3, 8], as in TDRL (Yao et al. 2022)."""
    rng = np.random.default_rng(seed)

    def bent(x: np.ndarray) -> np.ndarray:
        return np.maximum(x, SLOPE * x)

    matrices = rng.uniform(-1, 1, (1000, LATENTS, LATENTS))
    matrices /= np.linalg.norm(matrices, axis=1, keepdims=True)
    conditions = np.linalg.cond(matrices)
    transitions = matrices[conditions <= np.percentile(conditions, 25)][:LAG]
    mixings = np.linalg.qr(rng.normal(size=(2, LATENTS, LATENTS))).Q
    history = rng.normal(size=(count, LAG, LATENTS))
    drift = sum(bent(history[:, lag] @ transitions[lag]) for lag in range(LAG))
    present = bent(rng.normal(0, NOISE, (count, LATENTS)) * history.mean(1) + drift)
    latents = np.concatenate([history, present[:, None]], axis=1)
    return latents, bent(bent(latents) @ mixings[0]) @ mixings[1]


def main(spec: KnownAnswerSpec, context: Context) -> None:
    latents, observed = generate(spec.sequences + spec.held_out, spec.seed)
    train, test = torch.from_numpy(observed).float().split([spec.sequences, spec.held_out])
    apart = context._replace(output=context.output.with_suffix(""))
    model, _ = learn_dynamics(
        Held({"features": train}), spec.dynamics, spec.training, spec.seed, apart
    )
    with torch.no_grad(), atomic(context.output) as partial, partial.open("wb") as file:
        found = model.cpu().representation.latents(test)
        np.savez(file, true=latents[spec.sequences :], found=found.numpy())


if __name__ == "__main__":
    run_job(KnownAnswerSpec, main)
