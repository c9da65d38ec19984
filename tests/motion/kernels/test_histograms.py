"""Histograms of direction, against sums by hand."""

import numpy as np

from motion.kernels import histograms
from motion.kernels.vectors import aligned


def test_a_cells_histogram_shares_each_vector_between_its_two_nearest_directions():
    planes = np.random.default_rng(0).normal(size=(4, 3, 12, 16)).astype(np.float32)
    integrals = aligned(3, 7, 9, 16)
    histograms.integrate(tuple(planes), histograms.direction_bins(), (0, 0), 2, integrals)
    starts = np.array([[1]])
    ys = np.array([2])
    xs = np.array([6])
    sides = np.array([3])
    out = np.empty((2, 1, 1, 2, 2, 8), np.float32)
    histograms.patch_histograms(integrals, starts, ys, xs, sides, aligned(16), out)

    expected = np.zeros((2, 2, 2, 8))
    angles = np.arange(9) * np.pi / 4
    units = np.stack([np.cos(angles), np.sin(angles)])
    # The patch reaches past the top and the right of the picture.
    for field, t, y, x in np.ndindex(2, 2, 10, 10):
        vector = planes[2 * field : 2 * field + 2, 1 + t, y, 6 + x]
        k = int(np.arctan2(vector[1], vector[0]) % (2 * np.pi) // (np.pi / 4))
        shares = np.linalg.solve(units[:, k : k + 2], vector)
        expected[field, int(y >= 4), int(x >= 6), [k, (k + 1) % 8]] += shares / 9
    np.testing.assert_allclose(out[:, 0, 0], expected, atol=1e-4)
