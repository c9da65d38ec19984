"""Motion is measured against time, whatever the camera's rate."""

import numpy as np
import pytest

import motion
from motion import InputError
from motion.video import interpolation
from motion.video.picture import Picture
from motion.video.retiming import interpolate
from tests.footage import sliding, texture

SIZES = {"flow": {"frames": 6, "size": (96, 128)}, "mhi": {"frames": 6, "size": (96, 128)}}
AT_20 = SIZES | {"footage": {"fps": 20}}


def crossing(fps, seconds=1.0):
    """Return a textured square that moves right by 60 pixels a second, over a dark ground."""
    frames = np.full((round(seconds * fps) + 1, 96, 128), 10, np.uint8)
    for number, frame in enumerate(frames):
        left = 10 + round(60 * number / fps)
        frame[28:68, left : left + 40] = texture(40, 40, channels=1) // 2 + 110
    return frames


def ticks(times, duration, fps):
    """Bring frames at these times to a rate. Each frame's pixels are its number."""
    first, *rest = (Picture(np.full((2, 2), n), time, duration) for n, time in enumerate(times))
    return list(interpolate(first, iter(rest), fps))


def test_a_frame_that_is_stamped_early_is_not_taken_for_a_dropped_one():
    pictures = ticks([0, 0.1, 0.2, 0.3, 0.302, 0.5, 0.6, 0.8], 0.1, 10)
    numbers = [None if picture.between else picture.frame[0, 0] for picture in pictures]
    assert numbers == [0, 1, 2, 3, 4, 5, 6, None, 7]


def speeds_of_the_square(flow):
    """Return the pixels a frame by which each field has the `crossing` square move."""
    middle_rows = flow[:, 0, 38:58]
    return [np.median(across[across > 0.5]) for across in middle_rows]


@pytest.mark.parametrize("fps", [10, 12, 30, 60])
def test_flow_and_the_mhi_are_those_of_a_camera_at_the_rate(fps):
    _, wanted = motion.extract(crossing(20), SIZES)
    flow, mhi = motion.extract(crossing(fps), AT_20, fps=fps)
    speeds = speeds_of_the_square(flow)
    assert speeds == pytest.approx([60 / 20] * 6, rel=0.15)
    assert np.abs(mhi - wanted).sum() < 0.12 * wanted.sum()


def test_a_recipe_that_names_a_higher_rate_repeats_no_frame_unless_it_is_the_papers(recwarn):
    def count_stills(**recipe):
        flow, _ = motion.extract(crossing(10), SIZES | {"fps": 20} | recipe, fps=10)
        return int((np.abs(flow[:, :, 20:76]).max(axis=(1, 2, 3)) < 0.5).sum())

    with pytest.warns(UserWarning, match="repeated frames"):
        assert count_stills(footage=None) >= 2
    assert count_stills() == 0


@pytest.mark.parametrize(
    ("filmed_fps", "fps", "step"),
    [(30_000 / 1001, 30, 1), (24, 25, 1), (59.94, 30, 2), (50, 25, 2)],
)
def test_nearly_equal_rates_take_real_frames_evenly(filmed_fps, fps, step):
    found = ticks([round(n / filmed_fps, 3) for n in range(3000)], 1 / filmed_fps, fps)
    assert [picture.frame[0, 0] for picture in found] == list(range(0, 3000, step))
    assert not any(picture.between for picture in found)


@pytest.mark.parametrize(("filmed_fps", "fps"), [(25, 30), (30, 25), (24, 30), (60, 25)])
def test_the_usual_rates_are_brought_together_without_the_cost_of_flow(
    filmed_fps, fps, monkeypatch
):
    monkeypatch.delattr(interpolation, "dis_flow")
    recipe = {"flow": {"frames": 24, "size": (96, 128)}, "mhi": None, "footage": {"fps": fps}}
    flow, _ = motion.extract(crossing(filmed_fps), recipe, fps=filmed_fps)
    speeds = speeds_of_the_square(flow)
    assert np.mean(speeds) == pytest.approx(60 / fps, rel=0.05)


def test_a_dropped_frame_is_filled_in_but_not_a_long_gap():
    found = ticks([0, 0.1, 0.2, 0.4, 0.51, 9.0, 9.1], 0.1, 10)
    assert [picture.time for picture in found] == pytest.approx(
        [0, 0.1, 0.2, 0.3, 0.4, 0.51, 9.0, 9.1]
    )
    assert [number for number, picture in enumerate(found) if picture.between] == [3]


def test_the_frames_own_times_count_where_the_header_is_wrong():
    found = ticks(np.arange(11) / 10, 1 / 1000, 20)
    assert [picture.time for picture in found] == pytest.approx(np.arange(21) / 20)


def test_footage_that_is_too_slow_to_follow_is_refused():
    with pytest.raises(InputError, match="2 frames a second, too few to tell its motion at 20"):
        motion.extract(crossing(2), AT_20, fps=2)


@pytest.mark.parametrize("size", [8, (11, 60)])
def test_the_smallest_streams_can_be_interpolated(size, recwarn):
    recipe = AT_20 | {"flow": None, "mhi": {"size": size}}
    _, mhi = motion.extract(crossing(10), recipe, fps=10)
    assert mhi.any()


def test_a_wide_picture_loses_no_more_to_a_crop_than_the_usual_one():
    wide = np.full((12, 48, 128), 10, np.uint8)
    wide[:, 10:38, 4:20] = sliding(12, 28, 16, dx=2, channels=1)
    recipe = {"fit": "crop", "flow": None, "mhi": {"size": (48, 64)}}
    _, mhi = motion.extract(wide, recipe | {"footage": {"aspect": 1.33}})
    assert mhi.any()
    with pytest.warns(UserWarning, match="blank MHI"):
        _, mhi = motion.extract(wide, recipe)
    assert not mhi.any()
