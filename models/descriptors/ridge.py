"""A ridge classifier on long vectors, which chooses its settings and calibrates itself.

A clip's vector has a part for each stream, int8 [2, D]: its even and its odd half. With the odd
halves weighted by 0, the fit is the one that the clips and their mirror images would give.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.special import log_softmax

from motion.descriptors.classifier import Ridge, column_blocks
from motion.descriptors.fisher import LEVEL

BLOCK = 1024  # clips whose equations are solved at once
# The choices. Of those that do equally well, the first is taken.
ODD_WEIGHTS = (1.0, 0.3, 0.0)
LATER_STREAM_WEIGHTS = (0.5, 0.15, 1.5)
PENALTIES = (0.03, 1.0)
SHARPNESSES = np.geomspace(0.1, 300, 100)

BIAS = 1.0  # the square of a constant feature
TOLERANCE, MOST_STEPS = 0.01, 100

# Gives the vectors of the clips with these numbers: [N, 2, D] for each stream.
Vectors = Callable[[np.ndarray], list[np.ndarray]]


class Tuning(NamedTuple):
    """`weights` [streams, 2] scale each half's inner products, and `sharpness` the logits."""

    weights: np.ndarray
    penalty: float
    sharpness: float


def fit_ridge(vectors: Vectors, labels: np.ndarray, folds: np.ndarray) -> tuple[Ridge, Tuning]:
    """Fit to `labels` [N], which count from 0. `folds` [N] say which clips are held out together.

    Past one `BLOCK` of clips, settings are chosen on a block, and calibration holds one fold out.
    """
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    order = np.random.default_rng(0).permutation(len(labels))
    first = order[:BLOCK]
    products = _inner_products(vectors(first))
    tuning = _choose(products, targets[first], folds[first])
    held = (folds[order] == folds[order[0]]) & testable(labels, folds)[order]
    if len(labels) > BLOCK and held.any():
        partial = _solve(vectors, order[~held], targets, tuning)
        logits = np.concatenate([partial.logits(vectors(each)) for each in blocks(order[held])])
        tuning = tuning._replace(sharpness=_calibrate(logits, targets[order[held]])[1])
    weights, bias = _solve(
        vectors, order, targets, tuning, None if len(order) > BLOCK else products
    )
    for each in (*weights, bias):
        each *= tuning.sharpness
    return Ridge(weights, bias), tuning


def blind_to(groups: np.ndarray, vectors: Vectors) -> Vectors:
    """Project out the span of the groups' mean vectors. `groups` [N] count from 0.

    A fit's weights lie in the span of its vectors, so they too ignore what was removed.
    """
    members = np.eye(groups.max() + 1, dtype=np.float32)[groups]
    shapes = [(*part.shape[1:], members.shape[1]) for part in vectors(np.arange(1))]
    sums = [np.zeros(shape, np.float32) for shape in shapes]
    for batch in blocks(np.arange(len(groups))):
        for stream, place, values in column_blocks(vectors(batch)):
            sums[stream][place] += values.T @ members[batch]
    bases = [[linalg.orth(half, rcond=1e-4) for half in halves] for halves in sums]

    def projected(numbers: np.ndarray) -> list[np.ndarray]:
        parts = [part.astype(np.float32) for part in vectors(numbers)]
        for part, halves in zip(parts, bases, strict=True):
            for half, basis in enumerate(halves):
                part[:, half] -= part[:, half] @ basis @ basis.T
        return parts

    return projected


def testable(labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Tell which clips have their class in another fold too. No fit could get the others right."""
    present = np.zeros((labels.max() + 1, folds.max() + 1), bool)
    present[labels, folds] = True
    return present.sum(axis=1)[labels] > 1


def blocks(numbers: np.ndarray) -> list[np.ndarray]:
    return np.array_split(numbers, -(-len(numbers) // BLOCK))


def _unit(part: np.ndarray) -> float:
    """Return what makes a vector's inner product with itself about 1."""
    return 1 / (LEVEL**2 * part[0].size)


def _inner_products(vectors: Sequence[np.ndarray]) -> np.ndarray:
    """Return [streams, 2, N, N]."""
    products = np.zeros((len(vectors), 2, len(vectors[0]), len(vectors[0])), np.float32)
    for stream, (half, _), values in column_blocks(vectors):
        products[stream, half] += values @ values.T * _unit(vectors[stream])
    return products


def _system(products: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    return np.tensordot(weights, products, 2) + BIAS + penalty * np.eye(products.shape[-1])


def _choose(products: np.ndarray, targets: np.ndarray, folds: np.ndarray) -> Tuning:
    """Return the settings with the least held-out log loss. One inverse gives every fold's fit."""
    later = LATER_STREAM_WEIGHTS if len(products) > 1 else [0.0]
    tried, judged = [], testable(targets.argmax(axis=1), folds)
    for odd, weight, penalty in product(ODD_WEIGHTS, later, PENALTIES):
        weights = np.outer([1, *[weight] * (len(products) - 1)], [1, odd])
        weights *= 2 / weights.sum()
        inverse = linalg.inv(_system(products, weights, penalty))
        duals, logits = inverse @ targets, targets.astype(np.float64)
        for fold in np.unique(folds):
            held = folds == fold
            logits[held] -= linalg.solve(inverse[np.ix_(held, held)], duals[held])
        loss, sharpness = _calibrate(logits[judged], targets[judged])
        tried.append((round(loss, 4), Tuning(weights, penalty, sharpness)))
    return min(tried, key=lambda pair: pair[0])[1]


def _calibrate(logits: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    """Return the least log loss that a factor on held-out `logits` gives, and that factor.

    As in Platt 1999, N clips vouch for no more than N + 1 in N + 2, even if all are right.
    """
    count, classes = targets.shape
    softened = (targets * count + 2 / classes) / (count + 2)
    losses = [-np.sum(softened * log_softmax(x * logits, axis=1)) for x in SHARPNESSES]
    return float(min(losses)), float(SHARPNESSES[np.argmin(losses)])


def _solve(
    vectors: Vectors,
    numbers: np.ndarray,
    targets: np.ndarray,
    tuning: Tuning,
    products: np.ndarray | None = None,
) -> Ridge:
    """Solve the dual by conjugate gradients, with each block's exact solution as preconditioner.

    One block therefore takes one step. Its `products` may be known already.
    """
    batches, places = blocks(numbers), blocks(np.arange(len(numbers)))
    own = (_inner_products(vectors(x)) if products is None else products for x in batches)
    factors = [linalg.cho_factor(_system(x, tuning.weights, tuning.penalty)) for x in own]
    residuals = targets[numbers].astype(np.float64)
    duals, direction, size = np.zeros_like(residuals), np.zeros_like(residuals), np.inf
    for _ in range(MOST_STEPS):
        pairs = zip(factors, places, strict=True)
        guess = np.concatenate([linalg.cho_solve(factor, residuals[at]) for factor, at in pairs])
        if len(batches) == 1:
            return _primal(vectors, numbers, guess, tuning)
        last, size = size, np.sum(residuals * guess, axis=0) + 1e-30
        direction = guess + size / last * direction
        along = _primal(vectors, numbers, direction, tuning)
        change = np.concatenate([along.logits(vectors(batch)) for batch in batches])
        change = change + tuning.penalty * direction
        length = size / (np.sum(direction * change, axis=0) + 1e-30)
        duals, residuals = duals + length * direction, residuals - length * change
        if (error := np.linalg.norm(residuals) / len(numbers) ** 0.5) < TOLERANCE:
            break
    else:
        print(f"stopped after {MOST_STEPS} steps, with a residual of {error:.2g}")
    return _primal(vectors, numbers, duals, tuning)


def _primal(vectors: Vectors, numbers: np.ndarray, duals: np.ndarray, tuning: Tuning) -> Ridge:
    """Return the classifier that weighs these clips by their `duals` [N, classes]."""
    shapes = [(*part.shape[1:], duals.shape[1]) for part in vectors(numbers[:1])]
    weights = [np.zeros(shape, np.float32) for shape in shapes]
    for batch, shares in zip(blocks(numbers), blocks(duals), strict=True):
        parts = vectors(batch)
        for stream, place, values in column_blocks(parts):
            gain = tuning.weights[stream, place[0]] * _unit(parts[stream])
            weights[stream][place] += values.T @ (gain * shares).astype(np.float32)
    return Ridge(weights, (BIAS * duals.sum(axis=0)).astype(np.float32))
