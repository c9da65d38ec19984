"""Pool a clip's patches into a Fisher vector (Perronnin et al. 2010).

Each word of a vocabulary has its mirror image beside it. So a clip's vector falls into a half that
a mirror leaves alone and a half that it negates, and a classifier can learn from mirrored clips
without their being described.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from motion.descriptors.patches import BINS, PLACES, Patches
from motion.kernels.mixtures import MAX_WORDS, sum_moments

WORDS = 2 * MAX_WORDS  # with their mirror images
WIDTH = 48  # of a projected patch: its first half is even under a mirror, and its second odd
SAMPLED_PATCHES = 64_000  # to learn a vocabulary from
EM_ROUNDS = 10
MIN_VARIANCE = 0.03  # of a word, where that of all patches is 1
LEVEL = 24  # the root mean square of a vector's int8 entries, at most


class Words(NamedTuple):
    """Half of a Gaussian mixture: `weights` [K, 1], `means` and `variances` [K, width]."""

    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    @classmethod
    def fit(cls, points: np.ndarray, rng: np.random.Generator) -> Self:
        """Run expectation-maximisation on `points` [N, width] and their mirror images."""
        means = points[rng.choice(len(points), WORDS // 2, replace=False)]
        words = cls(np.full_like(means[:, :1], 1 / WORDS), means, np.ones_like(means))
        for _ in range(EM_ROUNDS):
            counts, first, second = (both.sum(axis=0) for both in words.moments(points))
            counts += 1e-3
            means = first / counts
            variances = np.maximum(second / counts - means**2, MIN_VARIANCE)
            words = cls(counts / counts.sum() / 2, means, variances)
        return words

    def moments(self, points: np.ndarray) -> list[np.ndarray]:
        """Return the sums of 1, x and x² [2, K, ...]: by these words, and by their mirror images.

        The latter are mirrored back, so that both halves go with the same words.
        """
        precisions = 1 / self.variances
        exponents = self.means**2 * precisions + np.log(self.variances)
        constants = np.log(self.weights[:, 0]) - exponents.sum(axis=1) / 2
        forms = np.concatenate([-precisions / 2, self.means * precisions], axis=1)
        counts, sums = sum_moments(points, forms.T, constants)
        second, first = np.split(sums, 2, axis=2)
        first[1, :, first.shape[2] // 2 :] *= -1
        return [counts[..., None], first, second]

    def gradients(self, points: np.ndarray) -> np.ndarray:
        """Return the even and the odd half of a Fisher vector, [2, K * 2 * width], of length 1."""
        counts, first, second = self.moments(points)
        by_mean = (first - counts * self.means) / np.sqrt(self.variances)
        squares = second - self.means * (2 * first - counts * self.means)
        by_variance = (squares / self.variances - counts) / 2**0.5
        vector = np.concatenate([by_mean, by_variance], axis=2)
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
        """Learn a vocabulary from some patches of each of many clips."""
        clips = list(clips)
        rng = np.random.default_rng(seed)
        places = np.concatenate([patches.places for patches in clips])
        projections = []
        offsets = []
        mixtures = []
        for field, mirror in enumerate(clips[0].mirrors):
            histograms = np.concatenate([patches.histograms[field] for patches in clips])
            projection, offset = _fit_projection(histograms, mirror)
            projections.append(projection)
            offsets.append(offset)
            mixtures.append(Words.fit(_project(histograms, places, projection, offset), rng))
        return cls(
            projections=np.stack(projections),
            offsets=np.stack(offsets),
            weights=np.stack([words.weights for words in mixtures]),
            means=np.stack([words.means for words in mixtures]),
            variances=np.stack([words.variances for words in mixtures]),
        )

    def encode(self, patches: Patches) -> np.ndarray:
        """Return a clip's vector, int8 [2, D]: what a mirror keeps, and what it negates."""
        parts = []
        for field, histograms in enumerate(patches.histograms):
            words = Words(self.weights[field], self.means[field], self.variances[field])
            projection = self.projections[field]
            points = _project(histograms, patches.places, projection, self.offsets[field])
            parts.append(words.gradients(points))
        scaled = np.concatenate(parts, axis=1) * (LEVEL * parts[0].size ** 0.5)
        return np.rint(scaled).clip(-127, 127).astype(np.int8)


def _project(
    histograms: np.ndarray, places: np.ndarray, projection: np.ndarray, offset: np.ndarray
) -> np.ndarray:
    points = histograms @ projection[:BINS]
    points += places @ projection[BINS:]
    points += offset
    return points


def _fit_projection(histograms: np.ndarray, mirror: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whiten the leading even and odd components of histograms, and set the places beside them.

    Returns:
        The projection [BINS + PLACES, WIDTH], and its offset.
    """
    mean = histograms.mean(axis=0, dtype=np.float64)
    mean = ((mean + mean[mirror]) / 2).astype(np.float32)
    centred = histograms - mean
    covariance = (centred.T @ centred).astype(np.float64) / len(histograms)

    identity = np.eye(BINS + PLACES)
    odd_places = identity[:, BINS : BINS + 1]  # only x
    even_places = identity[:, BINS + 1 :]
    one_of_each_pair = mirror > np.arange(BINS)
    columns = []
    for sign, places in ((1, even_places), (-1, odd_places)):
        basis = (np.eye(BINS) + sign * np.eye(BINS)[mirror])[:, one_of_each_pair] / 2**0.5
        variances, axes = np.linalg.eigh(basis.T @ covariance @ basis)
        n_kept = WIDTH // 2 - places.shape[1]
        whitening = basis @ axes[:, -n_kept:] / np.sqrt(variances[-n_kept:] + 1e-6)
        columns += [np.pad(whitening, ((0, PLACES), (0, 0))), places]
    projection = np.concatenate(columns, axis=1, dtype=np.float32)
    return projection, -mean @ projection[:BINS]
