"""Resampling is a product of matrices, and blending is OpenCV's."""

import cv2
import numpy as np
import pytest

from motion.kernels.filters import area_matrix
from motion.kernels.resample import as_source, blend, resample_each, resampler


@pytest.mark.parametrize(("rows", "offset"), [(50, 0), (21, -14), (32, -1), (1, -49), (70, 10)])
def test_each_image_is_resampled_by_the_matrices_wherever_padding_lies(rows, offset):
    images = np.random.default_rng(0).integers(0, 256, (11, 90, 70), np.uint8)
    down = area_matrix(90, rows, offset, 50)
    across = area_matrix(70, 30, -3, 37)
    out = np.full((11, 50, 37), 99, np.uint8)
    resample_each(list(as_source(images)), resampler(down, across), out, 0.5, 7.0)
    assert np.abs(out - (down @ images @ across.T * 0.5 + 7)).max() < 0.501


@pytest.mark.parametrize("share", [0.5, 0.2, 1 / 3, 0.1988, 0.9])
def test_a_blend_of_any_two_levels_is_opencvs(share):
    one, other = np.mgrid[:256, :256].astype(np.uint8).reshape(2, -1)[:, 3:]  # no whole vectors
    blended = np.empty_like(one)
    blend(one, other, share, blended)
    expected = cv2.addWeighted(one[None], 1 - share, other[None], share, 0)[0]
    exact = one * (1 - share) + other * share
    is_a_tie = np.abs(exact % 1 - 0.5) < 1e-4  # which CPUs that fuse no product round otherwise
    np.testing.assert_array_equal(blended[~is_a_tie], expected[~is_a_tie])
    assert np.abs(blended - exact).max() < 0.5001
