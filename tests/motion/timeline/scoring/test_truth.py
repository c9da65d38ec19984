import math

from motion.core.clips import Clip
from motion.timeline.scoring.truth import intervals_by_video, true_segments
from motion.timeline.segments import Segment


def segments(*values):
    return [Segment(*value) for value in values]


def test_the_shorter_of_two_intervals_wins_where_they_overlap():
    marked = segments((4, 6, "fall"), (0, 10, "walk"), (9.5, 12, "sit"))
    expected = segments((0, 4, "walk"), (4, 6, "fall"), (6, 9.5, "walk"), (9.5, 12, "sit"))
    assert true_segments(marked, 20) == expected
    assert true_segments(marked[::-1], 20) == expected


def test_an_interval_that_runs_to_the_end_is_as_long_as_the_recording_lets_it_be():
    marked = segments((8, math.inf, "fall"), (0, 10, "walk"))
    assert true_segments(marked, 10) == segments((0, 8, "walk"), (8, 10, "fall"))


def test_neighbours_of_one_label_are_one_segment_and_ends_are_clipped():
    marked = segments((-1, 3, "walk"), (3.001, 5, "walk"), (7, math.inf, "walk"), (30, 40, "sit"))
    assert true_segments(marked, 10) == segments((0, 5, "walk"), (7, 10, "walk"))


def test_time_with_no_label_is_the_background_if_one_is_named():
    marked = segments((2, 3, "fall"), (5, 6, "other"))
    assert true_segments(marked, 10, "other") == segments(
        (0, 2, "other"), (2, 3, "fall"), (3, 10, "other")
    )
    assert true_segments([], 10) == []


def test_a_clip_without_times_covers_its_video():
    clips = [Clip("a@1-2", "fall", start=1, end=2), Clip("b", "walk"), Clip("c")]
    assert intervals_by_video(clips) == {"a": [(1, 2, "fall")], "b": [(0, math.inf, "walk")]}
