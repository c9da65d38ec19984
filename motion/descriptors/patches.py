"""Histograms of direction in small boxes of space and time, as in Wang et al. 2013."""

from typing import NamedTuple

import numpy as np

from motion.descriptors.fields import GRID, Fields, block_of, shrunk
from motion.descriptors.kernels import DIRECTIONS, LANES, direction_bins, histograms, integrate
from motion.kernels.vectors import aligned

PATCHES = 3000  # of a clip
PARTS = 3  # of a patch in time. Each has 2 x 2 cells, and lasts an eighth of the clip
BINS = PARTS * 4 * DIRECTIONS
PLACES = 5
# A histogram is divided by its sum plus this share of the clip's mean sum, so faint ones stay so.
FAINT = 0.1
# Energy below this share of its root mean square is taken for noise, and draws no patch.
QUIET = 0.4
_FORMS = direction_bins()
# Steps of these, modulo 1, fill the unit square evenly (Roberts 2018), and need no seed.
_STRIDES = np.array([0.7548776662466927, 0.5698402909980532])


class Patches(NamedTuple):
    """Each field's `histograms` [F, N, BINS], and the patches' `places` [N, PLACES].

    A place is x and y from the middle of the motion, y in the picture, time, and log strength.
    `mirrors` [F, BINS] is the order in which a mirrored patch has its bins.
    """

    histograms: np.ndarray
    places: np.ndarray
    mirrors: np.ndarray


def patches_of(fields: Fields, count: int = PATCHES) -> Patches:
    """Describe `count` patches, spread over the clip by its energy."""
    energy, block = shrunk(fields.energy, GRID), block_of(fields.energy.shape, GRID)
    steps, height, width = energy.shape
    energy = np.maximum(energy - QUIET * np.sqrt(np.mean(energy**2)), 0) + np.float32(1e-9)
    jitter, scale = ((np.arange(count) + 0.5) * _STRIDES[:, None]) % 1
    weights = np.cumsum(energy**fields.focus, dtype=np.float64)
    chosen = np.searchsorted(weights, (np.arange(count) + jitter) / count * weights[-1])
    times, ys, xs = map(np.ascontiguousarray, np.unravel_index(chosen, energy.shape))
    least, most = np.multiply(fields.cells, max(height, width) / GRID)
    sides = np.rint(least * (most / least) ** scale).clip(1).astype(np.int64)
    span = max(round(steps / 8), 1)
    starts = (times[:, None] + span * np.arange(PARTS) - span * PARTS // 2).clip(0, steps - span)
    # A patch's middle is a corner of the chosen cell. Taking both sides in turn favours neither.
    middles = ys + np.arange(count) // 2 % 2, xs + np.arange(count) % 2

    integrals, bins = aligned(steps, height + 1, width + 1, LANES), aligned(LANES)
    cells = np.empty((len(fields.pairs), 2, count, PARTS, 2, 2, DIRECTIONS), np.float32)
    for (first, second), out in zip(fields.pairs, cells, strict=True):
        integrate((first.x, first.y, second.x, second.y), _FORMS, (0,) * block, span, integrals)
        histograms(integrals, starts, *middles, sides, bins, out)

    found = cells.reshape(-1, count, BINS)
    sums = found @ np.ones(BINS, np.float32)
    found *= 1 / (sums + FAINT * sums.mean(axis=1, keepdims=True) + 1e-6)[..., None]
    strength = sums.sum(axis=0)
    places = [
        *_from_the_middle(energy**2, times, ys, xs),
        4.5 * ((ys + 0.5) / height - 0.5),
        5 * ((times + 0.5) / steps - 0.5),
        np.log(strength + 0.02 * strength.mean() + 1e-4),
    ]
    mirrors = [_mirror(field.sided) for pair in fields.pairs for field in pair]
    return Patches(np.sqrt(found, out=found), np.stack(places, 1, dtype="f4"), np.stack(mirrors))


def _from_the_middle(
    mass: np.ndarray, times: np.ndarray, ys: np.ndarray, xs: np.ndarray
) -> list[np.ndarray]:
    """Return x and y from where the motion is at about that time, in units of its spread."""
    steps = np.arange(len(mass)) / len(mass)
    nearby, offsets = np.exp(-0.5 * ((steps[:, None] - steps) / 0.1) ** 2), []
    for places, axis in ((xs, 1), (ys, 2)):
        profiles = nearby @ mass.sum(axis=axis)
        middles = profiles @ np.arange(profiles.shape[1]) / profiles.sum(axis=1)
        offsets.append(places - middles[times])
    spread = np.sqrt(np.mean(offsets[0] ** 2 + offsets[1] ** 2)) + 1
    return [2 * offset / spread for offset in offsets]


def _mirror(sided: bool) -> np.ndarray:
    directions = np.arange(DIRECTIONS)
    turned = (DIRECTIONS // 2 - directions) % DIRECTIONS if sided else directions
    return np.arange(BINS).reshape(-1, 2, DIRECTIONS)[:, ::-1, turned].ravel()
