"""Histograms of direction in small boxes of space and time, as in Wang et al. 2013."""

from typing import NamedTuple

import numpy as np

from motion.kernels.histograms import (
    DIRECTIONS,
    LANES,
    direction_bins,
    integrate,
    patch_histograms,
)
from motion.kernels.jit import working_memory
from motion.kernels.vectors import aligned
from motion.streams.body import smooth_centroids
from motion.streams.fields import GRID, Fields, block_size, shrink

PATCHES = 3000  # of a clip
PARTS = 3  # of a patch in time. Each has 2 x 2 cells, and lasts an eighth of the clip
BINS = PARTS * 4 * DIRECTIONS
PLACES = 5
# A histogram is divided by its sum plus this share of the clip's mean sum, so faint ones stay so.
FAINT_SHARE = 0.1
# Energy below this share of its root mean square is taken for noise, and draws no patch.
NOISE_SHARE = 0.4
_FORMS = direction_bins()
_reused_array = working_memory(aligned)  # for the integral images, which are written whole
# Steps of these, modulo 1, fill the unit square evenly (Roberts 2018), and need no seed.
_STRIDES = np.array([0.7548776662466927, 0.5698402909980532])


class Patches(NamedTuple):
    """A clip's patches.

    Attributes:
        histograms: Each field's, [F, N, BINS].
        places: [N, PLACES]: x and y from the middle of the motion, y in the picture, time, and log
            strength.
        mirrors: [F, BINS]: the order in which a mirrored patch has its bins.
    """

    histograms: np.ndarray
    places: np.ndarray
    mirrors: np.ndarray


class _Sites(NamedTuple):
    """Each patch's step and cell, and the side of its own cells."""

    times: np.ndarray
    ys: np.ndarray
    xs: np.ndarray
    sides: np.ndarray


def describe_patches(fields: Fields, count: int = PATCHES) -> Patches:
    """Describe `count` patches, spread over the clip by its energy."""
    energy = shrink(fields.energy, GRID)
    noise = NOISE_SHARE * np.sqrt(np.mean(energy**2))
    energy = np.maximum(energy - noise, 0) + np.float32(1e-9)
    sites = _choose_sites(fields, energy, count)

    histograms = _histograms(fields, energy.shape, sites)
    sums = histograms @ np.ones(BINS, np.float32)
    histograms *= 1 / (sums + FAINT_SHARE * sums.mean(axis=1, keepdims=True) + 1e-6)[..., None]
    np.sqrt(histograms, out=histograms)

    n_steps, height, _ = energy.shape
    strength = sums.sum(axis=0)
    places = [
        *_offsets_from_body(energy**2, sites),
        4.5 * ((sites.ys + 0.5) / height - 0.5),
        5 * ((sites.times + 0.5) / n_steps - 0.5),
        np.log(strength + 0.02 * strength.mean() + 1e-4),
    ]
    mirrors = [_mirrored_bins(field.sided) for pair in fields.pairs for field in pair]
    return Patches(histograms, np.stack(places, 1, dtype=np.float32), np.stack(mirrors))


def _choose_sites(fields: Fields, energy: np.ndarray, count: int) -> _Sites:
    """Draw patches evenly by `energy` [T, H, W], each with a size of its own."""
    jitter, scale = ((np.arange(count) + 0.5) * _STRIDES[:, None]) % 1
    cumulative = np.cumsum(energy**fields.focus, dtype=np.float64)
    chosen = np.searchsorted(cumulative, (np.arange(count) + jitter) / count * cumulative[-1])
    times, ys, xs = map(np.ascontiguousarray, np.unravel_index(chosen, energy.shape))
    smallest, largest = np.multiply(fields.cells, max(energy.shape[1:]) / GRID)
    sides = np.rint(smallest * (largest / smallest) ** scale).clip(1).astype(np.int64)
    return _Sites(times, ys, xs, sides)


def _histograms(fields: Fields, grid_shape: tuple[int, ...], sites: _Sites) -> np.ndarray:
    """Return each field's raw histograms, [F, N, BINS]."""
    n_steps, height, width = grid_shape
    count = len(sites.times)
    span = max(round(n_steps / 8), 1)
    starts = sites.times[:, None] + span * np.arange(PARTS) - span * PARTS // 2
    starts = starts.clip(0, n_steps - span)
    # A patch's middle is a corner of the chosen cell. Taking both sides in turn favours neither.
    middle_ys = sites.ys + np.arange(count) // 2 % 2
    middle_xs = sites.xs + np.arange(count) % 2

    block = (0,) * block_size(fields.energy.shape, GRID)
    integrals = _reused_array(n_steps, height + 1, width + 1, LANES)
    scratch = aligned(LANES)
    cells = np.empty((len(fields.pairs), 2, count, PARTS, 2, 2, DIRECTIONS), np.float32)
    for (first, second), out in zip(fields.pairs, cells, strict=True):
        integrate((first.x, first.y, second.x, second.y), _FORMS, block, span, integrals)
        patch_histograms(integrals, starts, middle_ys, middle_xs, sites.sides, scratch, out)
    return cells.reshape(-1, count, BINS)


def _offsets_from_body(mass: np.ndarray, sites: _Sites) -> list[np.ndarray]:
    """Return x and y from where the motion is at about that time, in units of its spread."""
    x = sites.xs - smooth_centroids(mass, axis=1)[sites.times]
    y = sites.ys - smooth_centroids(mass, axis=0)[sites.times]
    spread = np.sqrt(np.mean(x**2 + y**2)) + 1
    return [2 * x / spread, 2 * y / spread]


def _mirrored_bins(sided: bool) -> np.ndarray:
    directions = np.arange(DIRECTIONS)
    mirrored = (DIRECTIONS // 2 - directions) % DIRECTIONS if sided else directions
    return np.arange(BINS).reshape(-1, 2, DIRECTIONS)[:, ::-1, mirrored].ravel()
