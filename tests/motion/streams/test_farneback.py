"""What `motion.farneback` takes and gives."""

import numpy as np
import pytest

import motion
from tests.footage import sliding
from tests.motion.references import swirling


@pytest.mark.parametrize("backend", ["numba", "torch", "opencv"])
def test_flow_is_x_then_y_in_pixels(backend):
    frames = sliding(2, 96, 96, dx=3, dy=-2, channels=1)
    (field,) = motion.farneback(frames[:1], frames[1:], backend=backend)
    assert np.median(field, axis=(1, 2)) == pytest.approx([3, -2], abs=0.05)


def test_strided_frames_give_the_flow_of_their_copies():
    before, after = (frames[..., ::-1] for frames in swirling(50, 70))
    expected = motion.farneback(before.copy(), after.copy())
    np.testing.assert_array_equal(motion.farneback(before, after), expected)


def test_no_frames_give_no_flow():
    frames = np.empty((0, 50, 70), np.uint8)
    assert motion.farneback(frames, frames).shape == (0, 2, 50, 70)


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (np.zeros((1, 8, 8)), np.zeros((1, 8, 8)), "uint8"),
        (np.zeros((8, 8), np.uint8), np.zeros((8, 8), np.uint8), "share a shape"),
        (np.zeros((1, 8, 8), np.uint8), np.zeros((2, 8, 8), np.uint8), "share a shape"),
        (np.zeros((1, 1, 8), np.uint8), np.zeros((1, 1, 8), np.uint8), "from 2x2"),
    ],
)
def test_wrong_frames_are_refused(before, after, message):
    with pytest.raises(ValueError, match=message) as error:
        motion.farneback(before, after)
    assert isinstance(error.value, motion.InputError)
