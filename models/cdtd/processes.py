"""Sequences whose true latents are known."""

import numpy as np

from models.cdtd.settings import Process

LATENTS, LAG = 8, 2
SLOPE, NOISE = 0.2, 0.1
DOMAINS = 20


def _bent(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, SLOPE * x)


def generate(count: int, seed: int, process: Process = "tdrl") -> tuple[np.ndarray, np.ndarray]:
    """Return latents and their observations, each [count, 3, 8].

    `tdrl` is the benchmark of Yao et al. 2022. In `changing_domain`, each sequence has a domain
    that is never shown. It moves the first frames, as a scene would, and sets each noise's spread.
    """
    rng = np.random.default_rng(seed)
    matrices = rng.uniform(-1, 1, (1000, LATENTS, LATENTS))
    matrices /= np.linalg.norm(matrices, axis=1, keepdims=True)
    conditions = np.linalg.cond(matrices)
    transitions = matrices[conditions <= np.percentile(conditions, 25)][:LAG]
    mixings = np.linalg.qr(rng.normal(size=(2, LATENTS, LATENTS))).Q
    history = rng.normal(size=(count, LAG, LATENTS))
    noise = rng.normal(0, NOISE, (count, LATENTS)) * history.mean(1)
    if process == "changing_domain":
        domains = rng.integers(DOMAINS, size=count)
        history = (history + rng.normal(size=(DOMAINS, 1, LATENTS))[domains]) / np.sqrt(2)
        noise = rng.normal(0, 2 ** rng.uniform(-4, 1, (DOMAINS, LATENTS))[domains])
    drift = sum(_bent(history[:, lag] @ transitions[lag]) for lag in range(LAG))
    present = _bent(noise + drift)
    latents = np.concatenate([history, present[:, None]], axis=1)
    return latents, _bent(_bent(latents) @ mixings[0]) @ mixings[1]
