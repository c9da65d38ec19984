"""Frames become steps by their times, whatever their rate and their clock."""

from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motion.core.errors import ClipError
from motion.timeline.frames import grid_shape
from motion.timeline.settings import StepSettings
from motion.video.framing import FootageStats
from tests.footage import sliding
from tests.stage import ROOM, frame_with, steps_of

SPEED = 24  # pixels a second, in a picture whose shorter side has 96


def walk(times):
    return [frame_with((10 + SPEED * time, 40)) for time in times]


def spans(steps):
    return [(step.start, step.end) for step in steps]


def uneven_times():
    return np.cumsum([0, *np.random.default_rng(0).uniform(0.03, 0.11, 42)])


@pytest.mark.parametrize(
    ("times", "fps"),
    [*((np.arange(3 * fps) / fps, fps) for fps in (10, 25, 30)), (uneven_times(), 14)],
)
def test_steps_are_alike_at_any_rate(times, fps):
    steps = steps_of(walk(times), times, fps)[:11]
    lateness = [step.start for step in steps] - np.arange(11) / 4
    assert -0.002 <= lateness.min() <= lateness.max() < np.diff(times).max()
    assert all(one.end == other.start for one, other in pairwise(steps))

    reference = steps_of(walk(np.arange(24) / 8))[:11]
    for measure in (lambda s: s.change.sum(), lambda s: np.average(s.flow[0], weights=s.change)):
        expected = np.mean([measure(step) for step in reference])
        assert np.mean([measure(step) for step in steps]) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("fps", [8, 12, 24])
def test_flow_is_in_shorter_sides_a_second(fps):
    frames = sliding(fps, 96, 128, dx=24 // fps, dy=-24 // fps, channels=1)
    flow = np.stack([step.flow for step in steps_of(frames, fps=fps)])
    assert np.median(flow, axis=(0, 2, 3)) == pytest.approx([24 / 96, -24 / 96], rel=0.1)


def test_the_last_step_ends_with_the_last_frame():
    assert spans(steps_of([ROOM] * 6)) == [(0, 0.25), (0.25, 0.5), (0.5, 0.75)]


def test_no_step_covers_a_gap_or_compares_its_two_sides():
    frames = [frame_with((10, 40))] * 5 + [frame_with((80, 40))] * 3
    steps = steps_of(frames, [0, 0.125, 0.25, 0.375, 0.5, 9, 9.125, 9.25])
    assert spans(steps) == [(0, 0.25), (0.25, 0.5), (9, 9.25)]
    assert not any(step.change.any() or step.slow_change.any() for step in steps)


def test_time_goes_on_where_a_clock_starts_again():
    times = np.arange(48) / 8
    assert spans(steps_of(walk(times / 2), times % 3)) == spans(steps_of(walk(times / 2), times))


def test_frames_that_are_stamped_in_a_burst_give_no_wild_speed():
    frames = walk(np.arange(6) / 8)
    steps = steps_of(frames, [0.247, 0.249, 0.375, 0.497, 0.499, 0.625])
    assert max(np.abs(step.flow).max() for step in steps) < 4 * SPEED / 96


@settings(max_examples=30)
@given(st.lists(st.sampled_from([-5, -0.3, -0.01, 0, 0.001, 0.04, 0.125, 0.3, 3]), max_size=16))
def test_steps_have_a_length_and_never_overlap_whatever_the_times(gaps):
    times = np.cumsum([0, *gaps])
    steps = steps_of(walk(np.arange(len(times)) / 8), times)
    assert all(step.end > step.start and np.isfinite(step.flow).all() for step in steps)
    assert all(one.end <= other.start for one, other in pairwise(steps))


def test_another_resolution_of_the_same_picture_is_no_motion():
    steps = steps_of([ROOM] * 4 + [cv2.resize(ROOM, (256, 192))] * 4)
    assert spans(steps) == spans(steps_of([ROOM] * 8))
    assert not any(step.change.any() for step in steps)


def test_a_picture_that_changes_its_shape_is_not_cropped_to_the_old_one():
    steps = steps_of([ROOM] * 5 + [np.hstack([ROOM, ROOM])] * 5)
    assert [steps[0].change.shape, steps[-1].change.shape] == [(48, 64), (48, 128)]


@pytest.mark.parametrize(
    ("aspect", "shape"), [(4 / 3, (48, 64)), (8 / 3, (48, 128)), (2 / 3, (96, 64))]
)
def test_bodies_keep_their_size_in_pictures_that_are_put_together(aspect, shape):
    assert grid_shape(aspect, StepSettings(size=48, footage=FootageStats(aspect=4 / 3))) == shape


def test_too_few_frames_a_second_are_refused():
    with pytest.raises(ClipError, match="it has 2 frames a second, and a timeline needs 3"):
        steps_of([ROOM] * 4, fps=2)
