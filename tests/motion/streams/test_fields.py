"""What the descriptors see of a stream."""

import numpy as np
import pytest

from motion.streams.fields import shrink, without_camera


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.float32])
def test_shrinking_takes_the_means_of_whole_blocks(dtype):
    planes = np.random.default_rng(0).integers(-100, 100, (2, 3, 14, 19)).astype(dtype)
    expected = planes[..., :12, :18].reshape(2, 3, 4, 3, 6, 3).mean(axis=(3, 5)) / 2
    np.testing.assert_allclose(shrink(planes, 6, 0.5), expected, atol=1e-4)


def test_a_pan_is_removed_and_padding_is_not_given_its_opposite():
    flow = np.zeros((4, 2, 56, 56), np.float32)
    flow[:, 0, 13:43] = np.arange(1, 5)[:, None, None]  # a 16:9 picture
    body = np.zeros_like(flow)
    body[:, 1, 20:30, 20:30] = 2
    np.testing.assert_array_equal(without_camera(flow + body, 0.01), body)
    np.testing.assert_array_equal(without_camera(body, 0.01), body)
