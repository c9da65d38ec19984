"""Generate sequences whose true latents are known."""

import numpy as np

from models.cdtd.settings import Process

N_LATENTS = 8
LAG = 2
LEAKY_SLOPE = 0.2
NOISE_STD = 0.1  # in `tdrl`

# The transitions are taken from the best-conditioned of many random matrices.
N_CANDIDATES = 1000
MAX_CONDITION_PERCENTILE = 25

N_DOMAINS = 20
LOG2_STD_RANGE = (-4, 1)  # of a domain's noise for each latent


def generate_sequences(
    n_sequences: int, seed: int, process: Process = "tdrl"
) -> tuple[np.ndarray, np.ndarray]:
    """Generate sequences of `LAG` random frames, and one more that follows from them.

    Args:
        n_sequences: How many to generate.
        seed: Sets the process's matrices and the sequences.
        process: `tdrl` is the benchmark of Yao et al. 2022. In `changing_domain`, each sequence
            has a hidden domain. It moves the first frames, as a scene would, and sets the spread
            of each latent's noise.

    Returns:
        The latents, and a nonlinear mixture of them. Each is [n_sequences, LAG + 1, N_LATENTS].
    """
    rng = np.random.default_rng(seed)
    transitions = _draw_transitions(rng)
    first_mixing, second_mixing = np.linalg.qr(rng.normal(size=(2, N_LATENTS, N_LATENTS))).Q
    history = rng.normal(size=(n_sequences, LAG, N_LATENTS))
    noise = rng.normal(0, NOISE_STD, (n_sequences, N_LATENTS)) * history.mean(1)
    if process == "changing_domain":
        domains = rng.integers(N_DOMAINS, size=n_sequences)
        offsets = rng.normal(size=(N_DOMAINS, 1, N_LATENTS))
        history = (history + offsets[domains]) / np.sqrt(2)  # its variance stays 1
        stds = 2 ** rng.uniform(*LOG2_STD_RANGE, size=(N_DOMAINS, N_LATENTS))
        noise = rng.normal(0, stds[domains])

    drift = sum(_leaky_relu(history[:, lag] @ transitions[lag]) for lag in range(LAG))
    present = _leaky_relu(noise + drift)
    latents = np.concatenate([history, present[:, None]], axis=1)

    hidden = _leaky_relu(latents) @ first_mixing
    observed = _leaky_relu(hidden) @ second_mixing
    return latents, observed


def _draw_transitions(rng: np.random.Generator) -> np.ndarray:
    """Return a well-conditioned matrix for each lag, with columns of length 1."""
    candidates = rng.uniform(-1, 1, (N_CANDIDATES, N_LATENTS, N_LATENTS))
    candidates /= np.linalg.norm(candidates, axis=1, keepdims=True)
    conditions = np.linalg.cond(candidates)
    max_condition = np.percentile(conditions, MAX_CONDITION_PERCENTILE)
    return candidates[conditions <= max_condition][:LAG]


def _leaky_relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, LEAKY_SLOPE * values)
