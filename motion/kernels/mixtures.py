"""The inner loop of a Gaussian mixture: share each point out among the words that are near it."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from motion.kernels.jit import kernel, step
from motion.kernels.vectors import aligned, maximum, of_width, store

LANES = 16
MAX_WORDS = 4 * LANES  # each has a bit in one integer. Their mirror images come on top
# A word whose log-likelihood is this far below the best one's gets no share of a point.
MAX_LOG_GAP = 7.0
load, splat = of_width(LANES)


@intrinsic
def _largest_lane(_: Any, vector: Any) -> Any:
    """Return the largest of a vector's lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [vector.floats])
        name = f"llvm.vector.reduce.fmax.v{LANES}f32"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, values, fastmath=["nnan"])

    return types.float32(vector), generate


@intrinsic
def _lanes_above(_: Any, vector: Any, bounds: Any) -> Any:
    """Return an integer with a bit set for each lane that is greater than its bound."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *values), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.uint64(vector, bounds), generate


@step
def _add_two_rows(total: Any, forms: Any, row: int, word: int, factors: Any) -> Any:
    """Add two rows' products at once, so that each sum need not wait for the last."""
    first, second = factors
    return total + (load(forms, (row, word)) * first + load(forms, (row + 1, word)) * second)


@step
def _apply_forms(powers: Any, forms: Any, start: int, stop: int, out: Any) -> None:
    """Write `powers[start:stop] @ forms[start:stop]`, with all the words held in registers."""
    a = b = c = d = splat(0)
    for row in range(start, stop, 2):
        factors = splat(powers[np.uint64(row)]), splat(powers[np.uint64(row + 1)])
        a = _add_two_rows(a, forms, row, 0, factors)
        b = _add_two_rows(b, forms, row, LANES, factors)
        c = _add_two_rows(c, forms, row, 2 * LANES, factors)
        d = _add_two_rows(d, forms, row, 3 * LANES, factors)
    store(out, (0,), a)
    store(out, (LANES,), b)
    store(out, (2 * LANES,), c)
    store(out, (3 * LANES,), d)


@step
def _score_words(powers: Any, forms: Any, constants: Any, scores: Any) -> Any:
    """Write a point's log-likelihoods to `scores` [2, MAX_WORDS], and return the greatest.

    A mirror negates only the last quarter of the powers. So one product with those, and one with
    the rest, serve both a word and its mirror image.
    """
    first_odd = len(powers) * 3 // 4
    _apply_forms(powers, forms, 0, first_odd, scores[0])
    _apply_forms(powers, forms, first_odd, len(powers), scores[1])
    best = splat(-np.inf)
    for k in range(0, MAX_WORDS, LANES):
        even = load(scores, (0, k)) + load(constants, (k,))
        odd = load(scores, (1, k))
        store(scores, (0, k), even + odd)
        store(scores, (1, k), even - odd)
        best = maximum(best, maximum(even + odd, even - odd))
    return _largest_lane(best)


@step
def _find_near_words(scores: Any, best: Any, near: Any, shares: Any) -> int:
    """List the words near a point, with their likelihoods over the best. Return how many."""
    threshold = splat(best - np.float32(MAX_LOG_GAP))
    count = 0
    for half in range(2):
        bits = np.uint64(0)
        for k in range(0, MAX_WORDS, LANES):
            bits |= _lanes_above(load(scores, (half, k)), threshold) << np.uint64(k)
        while bits:
            word = np.int64(trailing_zeros(bits))
            near[count] = half * MAX_WORDS + word
            shares[count] = math.exp(scores[half, word] - best)
            count += 1
            bits &= bits - np.uint64(1)
    return count


@kernel
def _add_moments(
    points: Any, forms: Any, constants: Any, scratch: Any, counts: Any, sums: Any
) -> None:
    """Few words are near a point, so only those get an exponential and a sum."""
    powers, scores, near, shares = scratch
    width = points.shape[1]
    for n in range(len(points)):
        for d in range(width):
            powers[d] = points[n, d] * points[n, d]
            powers[np.uint64(width + d)] = points[n, d]
        best = _score_words(powers, forms, constants, scores)
        count = _find_near_words(scores, best, near, shares)
        total = np.float32(0)
        for i in range(count):
            total += shares[i]
        for i in range(count):
            word = np.uint64(near[i])
            share = shares[i] / total
            counts[word] += share
            for p in range(0, len(powers), LANES):
                store(sums, (word, p), load(sums, (word, p)) + share * load(powers, (p,)))


def sum_moments(
    points: np.ndarray, forms: np.ndarray, constants: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sum the powers (x², x) of some points for each word, weighted by the word's posterior.

    Args:
        points: Float32 [N, width]. A mirror leaves the first half of a point, and negates the rest.
        forms: What turns a point's powers into each word's log-likelihood, [2 width, K].
        constants: What each word adds to that, [K].

    Returns:
        The sums of the posteriors, [2, K], and of the weighted powers, [2, K, 2 width]. The first
        axis has the words, and then their mirror images.

    Raises:
        ValueError: There are too many words, or the powers do not fill whole vectors.
    """
    n_powers, n_words = forms.shape
    if n_words > MAX_WORDS or n_powers % LANES or n_powers != 2 * points.shape[1]:
        raise ValueError(f"cannot take {n_words} words of width {n_powers // 2}")
    all_forms = aligned(n_powers, MAX_WORDS)
    all_forms[:, :n_words] = forms
    all_constants = np.full(MAX_WORDS, -np.inf, np.float32)  # the spare words are never near
    all_constants[:n_words] = constants

    near = aligned(2 * MAX_WORDS, dtype=np.int32)
    scratch = aligned(n_powers), aligned(2, MAX_WORDS), near, aligned(2 * MAX_WORDS)
    counts = aligned(2 * MAX_WORDS)
    sums = aligned(2 * MAX_WORDS, n_powers)
    _add_moments(np.ascontiguousarray(points), all_forms, all_constants, scratch, counts, sums)
    return counts.reshape(2, -1)[:, :n_words], sums.reshape(2, -1, n_powers)[:, :n_words]
