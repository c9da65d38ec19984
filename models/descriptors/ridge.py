"""A ridge classifier on long vectors, which chooses its settings and calibrates itself.

A clip's vector has a part for each stream, int8 [2, D]. Mirroring the clip leaves the first, even
half as it is, and negates the second, odd half. With the odd halves weighted by 0, the fit is the
one that the clips and their mirror images would give.

There are far fewer clips than dimensions, so the regression is solved in its dual form, from the
clips' inner products. Vectors are read a block of clips at a time, which bounds the memory.
"""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.special import log_softmax

from models.descriptors.folds import is_testable
from motion.audit.panel.ridge import predict_held_out
from motion.core.messages import log
from motion.descriptors.classifier import Ridge, column_blocks
from motion.descriptors.fisher import LEVEL

BLOCK_SIZE = 1024  # clips whose equations are solved at once
BIAS = 1.0  # the square of a constant feature, which gives each class an intercept

# The settings to choose from. Of those whose losses agree to `LOSS_DECIMALS`, the first is taken.
ODD_WEIGHTS = (1.0, 0.3, 0.0)  # of the odd halves, beside the even ones
LATER_STREAM_WEIGHTS = (0.5, 0.15, 1.5)  # of each other stream, beside the first
PENALTIES = (0.03, 1.0)
SHARPNESSES = np.geomspace(0.1, 300, 100)
LOSS_DECIMALS = 4

# Conjugate gradients stop at this residual for each clip, or after so many steps.
TOLERANCE = 0.01
MAX_STEPS = 100
EPSILON = 1e-30  # keeps a class that is solved already from dividing by zero

# Takes the indices of N clips, and returns their vectors: [N, 2, D] for each stream.
VectorReader = Callable[[np.ndarray], list[np.ndarray]]


class Tuning(NamedTuple):
    """The settings that a fit has chosen.

    Attributes:
        weights: [streams, 2]. The weight of each half's inner products in the kernel.
        penalty: The ridge's penalty.
        sharpness: The factor that turns the regression's outputs into calibrated logits.
    """

    weights: np.ndarray
    penalty: float
    sharpness: float


def fit_ridge(read: VectorReader, labels: np.ndarray, folds: np.ndarray) -> tuple[Ridge, Tuning]:
    """Choose the settings by cross-validation, and fit a classifier to all clips.

    Past one block of clips, the settings are chosen on a random block. The sharpness is then set
    anew on one held-out fold, for a fit to all the others.

    Args:
        read: Reads the clips' vectors. It is never asked for more than `BLOCK_SIZE`.
        labels: Each clip's class, [N], counting from 0.
        folds: Each clip's fold, [N]. The clips of a fold are held out together.

    Returns:
        The classifier, whose logits are calibrated, and its settings.
    """
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    shuffled = np.random.default_rng(0).permutation(len(labels))
    first_block = shuffled[:BLOCK_SIZE]
    products = _inner_products(read(first_block))
    tuning = _choose_settings(products, targets[first_block], folds[first_block])

    if len(labels) <= BLOCK_SIZE:  # `products` are those of all clips
        factor = _factorise(products, tuning)
        duals = linalg.cho_solve(factor, targets[shuffled].astype(np.float64))
        ridge = _to_primal(read, shuffled, duals, tuning)
    else:
        is_held_out = (folds == folds[shuffled[0]]) & is_testable(labels, folds)
        held_out = shuffled[is_held_out[shuffled]]
        if len(held_out) > 0:
            others = shuffled[~is_held_out[shuffled]]
            logits = _logits(_solve(read, others, targets, tuning), read, held_out)
            _, sharpness = _calibrate(logits, targets[held_out])
            tuning = tuning._replace(sharpness=sharpness)
        ridge = _solve(read, shuffled, targets, tuning)

    for parameters in (*ridge.weights, ridge.bias):
        parameters *= tuning.sharpness
    return ridge, tuning


def split_into_blocks(rows: np.ndarray) -> list[np.ndarray]:
    """Split an array's first axis into nearly equal parts of at most `BLOCK_SIZE`."""
    return np.array_split(rows, math.ceil(len(rows) / BLOCK_SIZE))


def _inner_products(vectors: Sequence[np.ndarray]) -> np.ndarray:
    """Return the inner products of N clips for each half of each stream: [streams, 2, N, N]."""
    n_clips = len(vectors[0])
    products = np.zeros((len(vectors), 2, n_clips, n_clips), np.float32)
    for stream, (half, _), values in column_blocks(vectors):
        products[stream, half] += values @ values.T * _product_scale(vectors[stream])
    return products


def _product_scale(vectors: np.ndarray) -> float:
    """Return the factor that makes the inner product of a stream's vector with itself about 1."""
    return 1 / (LEVEL**2 * vectors[0].size)


def _dual_system(products: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """Return the kernel plus the penalty on its diagonal, [N, N]."""
    kernel = np.tensordot(weights, products, 2) + BIAS
    return kernel + penalty * np.eye(len(kernel))


def _factorise(products: np.ndarray, tuning: Tuning) -> tuple[np.ndarray, bool]:
    """Return the Cholesky factor of a block's dual system, as `cho_solve` takes it."""
    return linalg.cho_factor(_dual_system(products, tuning.weights, tuning.penalty))


def _choose_settings(products: np.ndarray, targets: np.ndarray, folds: np.ndarray) -> Tuning:
    """Return the settings with the least log loss on held-out folds."""
    n_later_streams = len(products) - 1
    later_weights = LATER_STREAM_WEIGHTS if n_later_streams else [0.0]
    testable = is_testable(targets.argmax(axis=1), folds)
    candidates = []
    losses = []
    for odd_weight, later_weight, penalty in product(ODD_WEIGHTS, later_weights, PENALTIES):
        stream_weights = [1] + [later_weight] * n_later_streams
        weights = np.outer(stream_weights, [1, odd_weight])
        weights *= 2 / weights.sum()
        logits = _held_out_logits(_dual_system(products, weights, penalty), targets, folds)
        loss, sharpness = _calibrate(logits[testable], targets[testable])
        candidates.append(Tuning(weights, penalty, sharpness))
        losses.append(round(loss, LOSS_DECIMALS))
    return candidates[losses.index(min(losses))]


def _held_out_logits(system: np.ndarray, targets: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return each clip's outputs from a fit to the other folds. One inverse gives all the fits."""
    inverse = linalg.inv(system)
    return predict_held_out(inverse, inverse @ targets, targets, folds)


def _calibrate(logits: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    """Return the least log loss that a factor on held-out `logits` gives, and that factor.

    The targets are softened as in Platt 1999: even if all of N clips are right, they support a
    probability of no more than (N + 1) / (N + 2).
    """
    n_clips, n_classes = targets.shape
    softened = (targets * n_clips + 2 / n_classes) / (n_clips + 2)
    losses = [-np.sum(softened * log_softmax(factor * logits, axis=1)) for factor in SHARPNESSES]
    best = np.argmin(losses)
    return float(losses[best]), float(SHARPNESSES[best])


def _solve(read: VectorReader, indices: np.ndarray, targets: np.ndarray, tuning: Tuning) -> Ridge:
    """Fit to some clips by conjugate gradients, for all classes at once.

    The exact solution of each block's own equations is the preconditioner. `indices` should be
    shuffled: blocks of neighbours in a list take half as many steps again.
    """
    blocks = split_into_blocks(indices)
    factors = [_factorise(_inner_products(read(block)), tuning) for block in blocks]

    def solve_each_block(values: np.ndarray) -> np.ndarray:
        pairs = zip(factors, split_into_blocks(values), strict=True)
        return np.concatenate([linalg.cho_solve(factor, block) for factor, block in pairs])

    residuals = targets[indices].astype(np.float64)
    if len(blocks) == 1:
        return _to_primal(read, indices, solve_each_block(residuals), tuning)

    duals = np.zeros_like(residuals)
    direction = np.zeros_like(residuals)
    previous_norm = np.inf
    for _ in range(MAX_STEPS):
        preconditioned = solve_each_block(residuals)
        norm = np.sum(residuals * preconditioned, axis=0) + EPSILON
        direction = preconditioned + norm / previous_norm * direction
        previous_norm = norm

        # Multiply the direction by the dual system, which is too large to be held.
        by_kernel = _logits(_to_primal(read, indices, direction, tuning), read, indices)
        by_system = by_kernel + tuning.penalty * direction

        step_size = norm / (np.sum(direction * by_system, axis=0) + EPSILON)
        duals = duals + step_size * direction
        residuals = residuals - step_size * by_system
        error = np.linalg.norm(residuals) / len(indices) ** 0.5
        if error < TOLERANCE:
            break
    else:
        log.info(f"stopped after {MAX_STEPS} steps, with a residual of {error:.2g}")
    return _to_primal(read, indices, duals, tuning)


def _to_primal(read: VectorReader, indices: np.ndarray, duals: np.ndarray, tuning: Tuning) -> Ridge:
    """Return the classifier whose weights sum these clips' vectors, by `duals` [N, classes]."""
    n_classes = duals.shape[1]
    weights = [np.zeros((*part.shape[1:], n_classes), np.float32) for part in read(indices[:1])]
    blocks = zip(split_into_blocks(indices), split_into_blocks(duals), strict=True)
    for block, block_duals in blocks:
        vectors = read(block)
        for stream, (half, columns), values in column_blocks(vectors, tuning.weights > 0):
            scale = tuning.weights[stream, half] * _product_scale(vectors[stream])
            weights[stream][half, columns] += values.T @ (scale * block_duals).astype(np.float32)
    bias = (BIAS * duals.sum(axis=0)).astype(np.float32)
    return Ridge(weights, bias)


def _logits(ridge: Ridge, read: VectorReader, indices: np.ndarray) -> np.ndarray:
    return np.concatenate([ridge.logits(read(block)) for block in split_into_blocks(indices)])
