"""Pool a clip's patches into a Fisher vector (Perronnin et al. 2010).

Each word of a vocabulary has its mirror image beside it. So a clip's vector falls into a half that
a mirror leaves alone and a half that it negates, and a classifier can learn from mirrored clips
without their being described.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from motion.descriptors.kernels import LANES, add_moments
from motion.descriptors.patches import BINS, PLACES, Patches
from motion.kernels.vectors import aligned, whole

WORDS = 128
WIDTH = 48  # of a projected patch: its first half is even under a mirror, and its second odd
SAMPLE = 64_000  # patches to learn a vocabulary from
ROUNDS = 10
LEAST_VARIANCE = 0.03  # of a word, where that of all patches is 1
# The root mean square of a vector's int8 entries, at most.
LEVEL = 24
_CHUNK = 1024  # patches, whose scores then stay in the cache


class Words(NamedTuple):
    """Half of a Gaussian mixture: `weights` [K, 1], `means` and `variances` [K, width]."""

    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    def moments(self, points: np.ndarray) -> list[np.ndarray]:
        """Return the sums of 1, x and x² [2, K, ...]: by these words, and by their mirror images.

        The latter are mirrored back, so that both halves go with the same words.
        """
        count, width = self.means.shape
        signs, precisions = np.repeat(np.array([1, -1], "f4"), width // 2), 1 / self.variances
        exponents = self.means**2 * precisions + np.log(self.variances)
        constants = np.log(self.weights) - exponents.sum(axis=1, keepdims=True) / 2
        linear = self.means * precisions
        forms = np.block([[x, -precisions / 2, constants] for x in (linear, linear * signs)]).T
        powers, sums = (aligned(rows, whole(len(forms), LANES)) for rows in (_CHUNK, 2 * count))
        powers[:, 2 * width] = 1
        scratch = np.empty(2 * count, np.uint32), aligned(2 * count)
        for start in range(0, len(points), _CHUNK):
            chunk = points[start : start + _CHUNK]
            rows = powers[: len(chunk)]
            rows[:, :width], rows[:, width : 2 * width] = chunk, chunk * chunk
            add_moments(rows[:, : len(forms)] @ forms, rows, *scratch, sums)
        first, second, zeroth, _ = np.split(
            sums.reshape(2, count, -1), [width, 2 * width, 2 * width + 1], axis=2
        )
        first[1] *= signs
        return [zeroth, first, second]

    @classmethod
    def fit(cls, points: np.ndarray, rng: np.random.Generator) -> Self:
        """Expectation-maximisation, on `points` [N, width] and their mirror images."""
        means = points[rng.choice(len(points), WORDS // 2, replace=False)]
        words = cls(np.full_like(means[:, :1], 1 / WORDS), means, np.ones_like(means))
        for _ in range(ROUNDS):
            counts, first, second = (both.sum(axis=0) for both in words.moments(points))
            counts += 1e-3
            means = first / counts
            variances = np.maximum(second / counts - means**2, LEAST_VARIANCE)
            words = cls(counts / counts.sum() / 2, means, variances)
        return words

    def gradients(self, points: np.ndarray) -> np.ndarray:
        """Return the even and the odd half of a Fisher vector, [2, K * 2 * width], of length 1."""
        counts, first, second = self.moments(points)
        by_mean = (first - counts * self.means) / np.sqrt(self.variances)
        squares = second - self.means * (2 * first - counts * self.means)
        vector = np.concatenate([by_mean, (squares / self.variances - counts) / 2**0.5], axis=2)
        vector = np.copysign(np.sqrt(np.abs(vector)), vector)
        # Each word counts alike however often it is met (Arandjelović and Zisserman 2013), unless
        # it is hardly met at all.
        vector /= np.sqrt(np.sum(vector**2, axis=2, keepdims=True) + 4 * points.shape[1])
        halves = np.stack([vector[0] + vector[1], vector[0] - vector[1]]).reshape(2, -1)
        return halves / max(np.linalg.norm(halves), np.float32(1e-9))


class Vocabulary(NamedTuple):
    """For each field: a projection [BINS + PLACES, width], its offset, and the `Words` there."""

    projections: np.ndarray
    offsets: np.ndarray
    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    @classmethod
    def fit(cls, clips: Iterable[Patches], seed: int) -> Self:
        histograms, places, mirrors = zip(*clips, strict=True)
        rng, joined, parts = np.random.default_rng(seed), np.concatenate(places), []
        for field, mirror in enumerate(mirrors[0]):
            sample = np.concatenate([each[field] for each in histograms])
            projection, offset = _projection(sample, mirror)
            points = _projected(sample, joined, projection, offset)
            parts.append((projection, offset, *Words.fit(points, rng)))
        return cls(*map(np.stack, zip(*parts, strict=True)))

    def encode(self, patches: Patches) -> np.ndarray:
        """Return a clip's vector, int8 [2, D]: what a mirror keeps, and what it negates."""
        parts = [
            Words(*words).gradients(_projected(histograms, patches.places, projection, offset))
            for histograms, projection, offset, *words in zip(
                patches.histograms, *self, strict=True
            )
        ]
        scaled = np.concatenate(parts, axis=1) * (LEVEL * parts[0].size ** 0.5)
        return np.rint(scaled).clip(-127, 127).astype(np.int8)


def _projected(
    histograms: np.ndarray, places: np.ndarray, projection: np.ndarray, offset: np.ndarray
) -> np.ndarray:
    return histograms @ projection[:BINS] + places @ projection[BINS:] + offset


def _projection(sample: np.ndarray, mirror: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whiten the leading even and odd components of histograms, and set the places beside them."""
    mean = sample.mean(axis=0, dtype=np.float64)
    mean = ((mean + mean[mirror]) / 2).astype(np.float32)
    centred, identity, halves = sample - mean, np.eye(BINS + PLACES), []
    covariance = (centred.T @ centred).astype(np.float64) / len(sample)
    # Of the places, only the first is odd.
    for sign, places in ((1, identity[:, BINS + 1 :]), (-1, identity[:, BINS : BINS + 1])):
        basis = (np.eye(BINS) + sign * np.eye(BINS)[mirror])[:, mirror > np.arange(BINS)] / 2**0.5
        variances, axes = np.linalg.eigh(basis.T @ covariance @ basis)
        kept = WIDTH // 2 - places.shape[1]
        whitening = basis @ axes[:, -kept:] / np.sqrt(variances[-kept:] + 1e-6)
        halves += [np.pad(whitening, ((0, PLACES), (0, 0))), places]
    projection = np.concatenate(halves, axis=1, dtype=np.float32)
    return projection, -mean @ projection[:BINS]
