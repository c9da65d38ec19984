"""Scenes become bouts, which cover all footage."""

import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motion.timeline.following import Follower, predict_recording
from motion.timeline.recording import RecordingMotion
from motion.timeline.tracking import Tracker
from tests.stage import (
    CLASSES,
    PAUSE,
    SIZE,
    bouts_of,
    drawn_steps,
    plain_classifier,
    scenes_of,
)


def timeline(*scripts):
    return [(bout.label, bout.start, bout.end) for bout in bouts_of(scenes_of(*scripts))]


def test_each_step_gets_its_own_label_in_spite_of_the_lags():
    assert timeline("absent 2, walk 9, fall 2, floor 10, walk 1.5") == [
        ("idle", 0, 2),
        ("walk", 2, 11),
        ("fall", 11, 13),
        ("floor", 13, 23),
        ("walk", 23, 24.5),
    ]


def test_a_state_lasts_through_an_hour_of_stillness():
    assert timeline("sit 3, still 3600, walk 3") == [("sit", 0, 3603), ("walk", 3603, 3606)]


def test_an_action_gives_way_to_its_usual_state():
    assert timeline("fall 2, still 30") == [("fall", 0, 3.5), ("floor", 3.5, 32)]
    assert timeline("walk 2, still 30") == [("walk", 0, 3.5), ("sit", 3.5, 32)]


def test_a_walker_who_leaves_gives_idle():
    assert timeline("walk 4, edge 30") == [("walk", 0, 5.5), ("idle", 5.5, 34)]


@pytest.mark.parametrize(("last", "state"), [("fall", "floor"), ("sit", "sit")])
def test_whoever_falls_or_sits_at_the_edge_is_still_there(last, state):
    label, _, end = timeline(f"walk 4, {last} 2, edge 30")[-1]
    assert (label, end) == (state, 36)


def test_idle_time_is_not_lost_if_another_comes_before_a_pause_is_noticed():
    bouts = timeline("walk 4, edge 16", "absent 7, walk 13")
    assert sorted(bouts) == [("idle", 5.5, 7), ("walk", 0, 5.5), ("walk", 7, 20)]


def test_idle_time_is_given_out_as_soon_as_someone_has_a_label():
    follower = Follower(plain_classifier())
    updates = [follower.add(scene) for scene in scenes_of("absent 2, walk 8.25")]
    assert [(bout.label, bout.end) for bout in updates[-1].bouts] == [("idle", 2)]


def test_whoever_gets_a_free_number_inherits_no_state():
    bouts = timeline("floor 2, still 10, absent 0.25, hidden 2")
    assert bouts == [("floor", 0, 12), ("idle", 12, 14.25)]


def test_a_score_is_known_at_once_and_only_a_state_has_one_in_a_pause():
    motion = RecordingMotion.from_scenes(scenes_of("walk 5, fall 2, still 20"))
    predicted = predict_recording(plain_classifier(), "a", motion)
    falls = predicted.alert_scores[:, CLASSES.index("fall")]
    assert predicted.alert_times[falls > 0.5][0] == 5.25
    assert predicted.alert_scores[-1] == pytest.approx([0, 1, 0, 0], abs=0.01)
    assert [segment.label for segment in predicted.segments] == ["walk", "fall", "floor"]


def test_what_was_seen_seconds_ago_still_has_a_score_but_no_probability():
    follower = Follower(plain_classifier())
    *_, last = (follower.add(scene) for scene in scenes_of("fall 5, walk 1"))
    (status,) = last.statuses
    assert status.probabilities == pytest.approx([0, 0, 0, 1], abs=0.01)
    assert status.scores == pytest.approx([1, 0, 0, 1], abs=0.01)


PARTS = st.tuples(
    st.sampled_from([*CLASSES, "still", "edge", "edge", "hidden", "absent"]),
    st.sampled_from([0.25, 1, 3, PAUSE, PAUSE + 1]),
)


@settings(max_examples=60)
@given(
    people=st.lists(st.lists(PARTS, max_size=5), min_size=1, max_size=3),
    gaps=st.sets(st.integers(0, 80), max_size=3),
)
def test_bouts_cover_all_footage_but_its_gaps_and_one_persons_never_overlap(people, gaps):
    lengths = [sum(seconds for _, seconds in parts) for parts in people]
    scripts = [
        ",".join(f"{word} {time}" for word, time in [*parts, ("absent", max(lengths) - length)])
        for parts, length in zip(people, lengths, strict=True)
    ]
    scenes = [scene for number, scene in enumerate(scenes_of(*scripts)) if number not in gaps]
    bouts = bouts_of(scenes)

    covered = {start: [] for start, _, _ in scenes}
    for bout in bouts:
        assert bout.end > bout.start
        assert 0 < bout.score <= 1 + 1e-9
        for number in range(round(4 * bout.start), round(4 * bout.end)):
            covered[number / 4].append(bout.person)
    for persons in covered.values():
        assert persons == [None] or (None not in persons and len(set(persons)) == len(persons) > 0)
    idle = [bout for bout in bouts if bout.person is None]
    assert all(one.end < other.start for one, other in pairwise(idle))


def test_memory_stays_flat():
    visit = [[(x, 24, 8)] for x in range(60, 0, -2)] + [[]] * 30
    tracker = Tracker(SIZE)
    follower = Follower(plain_classifier())
    sizes = []
    for number, step in enumerate(drawn_steps(6 * visit), 1):
        follower.add(tracker.follow(step))
        if number % len(visit) == 0:
            sizes.append(len(pickle.dumps((tracker, follower))))
    assert sizes[-1] <= sizes[1] + 64


@pytest.mark.parametrize("stirring", ["sit 1.5", "walk 0.5"])
def test_a_moment_of_motion_ends_no_state(stirring):
    assert timeline(f"floor 3, still 20, {stirring}, still 20")[-1][:2] == ("floor", 0)


def test_a_quick_action_or_a_longer_change_does_end_a_state():
    assert timeline("sit 3, still 20, fall 1.25, still 20")[-1][0] == "floor"
    assert timeline("floor 3, still 20, sit 3, still 20")[-1][0] == "sit"


@pytest.mark.parametrize("stirring", ["floor 1.5", "fall 0.5"])
def test_a_moment_of_motion_puts_nobody_on_the_floor_of_an_empty_room(stirring):
    bouts = timeline(f"walk 4, edge 20, {stirring}, still 100")
    assert [label for label, _, _ in bouts] == ["walk", "idle"]
