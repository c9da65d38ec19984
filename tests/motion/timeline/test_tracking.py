"""Each moving region is given to a person, and people who cannot be told apart are hidden."""

from itertools import pairwise

import numpy as np
import pytest

from motion.timeline.person import PAUSE_STEPS
from motion.timeline.tracking import MAX_PEOPLE
from tests.stage import SIZE, bouts_of, drawn_steps, looks_like, numbers_in, track

PAUSE = [[]] * (PAUSE_STEPS + 4)


def stays(x, y=24, side=8, n_steps=16):
    return [[(x, y, side)]] * n_steps


def walks(first, last, y=24, pace=2):
    stride = pace if last > first else -pace
    return [[(x, y, 8, stride / 12, 0)] for x in range(first, last, stride)]


def together(*people):
    return [[patch for patches in now for patch in patches] for now in zip(*people, strict=True)]


def steps_of_person(scenes, person):
    return [seen for scene in scenes for seen in scene.people if seen.person == person]


def labels_of(scenes, person, looks="floor"):
    """Return the labels of someone who, like everyone else, always looks alike."""
    for scene in scenes:
        for number, seen in enumerate(scene.people):
            if seen.features is not None:
                scene.people[number] = seen._replace(features=looks_like(looks))
    return [bout.label for bout in bouts_of(scenes) if bout.person == person]


def test_two_movers_far_apart_are_two_people_with_their_own_boxes():
    scenes = track(drawn_steps(together(stays(20, side=10), stays(72, y=12))))
    left, right = scenes[-1].people
    assert [left.person, right.person] == [1, 2]
    assert left.box == pytest.approx([15 / 96, 19 / 48, 25 / 96, 29 / 48])
    assert right.box == pytest.approx([68 / 96, 8 / 48, 76 / 96, 16 / 48])
    assert not any(seen.hidden for scene in scenes for seen in scene.people)


def test_one_persons_features_do_not_depend_on_another():
    alone = track(drawn_steps(walks(10, 34)))
    both = track(drawn_steps(together(walks(10, 34), walks(90, 66))))
    assert numbers_in(both) == {1, 2}
    for one, other in zip(steps_of_person(alone, 1), steps_of_person(both, 1), strict=True):
        np.testing.assert_array_equal(one.features, other.features)


def test_a_small_region_that_moves_with_someone_is_their_shadow():
    assert numbers_in(track(drawn_steps(together(stays(20, side=12), stays(70, side=4))))) == {1}


def test_a_small_person_is_followed_while_a_large_one_lies_still():
    assert numbers_in(track(drawn_steps(stays(20, side=12) + PAUSE + stays(70, side=4)))) == {1, 2}


@pytest.mark.parametrize("pace", [2, 5])
@pytest.mark.parametrize("bed", [20, 3], ids=["in the room", "at the edge"])
def test_a_visitor_hides_a_sleeper_whose_state_comes_back(bed, pace):
    visit = walks(80, bed, pace=pace) + stays(bed, n_steps=8) + walks(bed, 80, pace=pace)
    scenes = track(drawn_steps(stays(bed) + PAUSE + visit))
    assert labels_of(scenes, 1) == ["floor", "crowded", "floor"]
    assert scenes[-1].people[0].box.right < 0.3 < 0.7 < scenes[-1].people[1].box.left


def test_people_who_leave_by_one_door_are_no_crowd_and_do_not_pile_up():
    scenes = track(drawn_steps(3 * (walks(60, -4, pace=3) + PAUSE)))
    assert numbers_in(scenes) == {1, 2}
    assert len(scenes[-1].people) == 1
    assert labels_of(scenes, 1, looks="walk") == ["walk", "walk"]


def test_whoever_left_and_comes_back_is_the_same_person():
    assert numbers_in(track(drawn_steps(walks(40, 0) + PAUSE + walks(2, 40)))) == {1}


@pytest.mark.parametrize("x", [10, 18], ids=["within reach", "beyond it"])
def test_a_flash_draws_nobody_back_into_the_room(x):
    flash = stays(x, side=16, n_steps=2)
    (seen,) = track(drawn_steps(walks(40, 0) + PAUSE + flash + PAUSE))[-1].people
    assert seen.may_have_left


def test_two_people_who_come_in_as_one_are_crowded_and_then_followed_apart():
    pair = together(stays(36, n_steps=24), stays(60, n_steps=24))
    scenes = track(drawn_steps(stays(48, side=32) + pair))
    (crowded,) = [bout for bout in bouts_of(scenes) if bout.label == "crowded"]
    assert 4 < crowded.start < crowded.end < 8
    assert [seen.box.left for seen in scenes[-1].people] == pytest.approx([32 / 96, 56 / 96])


def test_a_body_that_shows_as_two_regions_for_a_second_is_no_crowd():
    halves = together(stays(39, n_steps=4), stays(56, n_steps=4))
    assert numbers_in(track(drawn_steps(stays(48, side=24) + halves + stays(48, side=24)))) == {1}


def many(n_people, n_steps=16):
    return together(*(stays(16 + 26 * number, n_steps=n_steps) for number in range(n_people)))


def test_people_beyond_the_limit_are_crowded():
    scenes = track(drawn_steps(many(MAX_PEOPLE + 2), width=6 * SIZE))
    assert sum(seen.features is not None for seen in scenes[-1].people) == MAX_PEOPLE
    (crowded,) = [bout for bout in bouts_of(scenes) if bout.label == "crowded"]
    assert crowded.start < 2
    assert crowded.end == 4


def test_a_newcomer_to_a_full_room_displaces_who_paused_longest_and_that_is_said():
    all_but_the_first = [patches[1:] for patches in many(MAX_PEOPLE, n_steps=2)]
    moments = many(MAX_PEOPLE) + all_but_the_first + PAUSE + stays(270)
    scenes = track(drawn_steps(moments, width=6 * SIZE))
    assert numbers_in(scenes[-1:]) == set(range(2, MAX_PEOPLE + 2))
    assert labels_of(scenes, 1) == ["floor", "crowded"]


@pytest.mark.parametrize("n_still", range(PAUSE_STEPS - 2, PAUSE_STEPS + 3))
def test_a_number_is_missing_from_a_scene_before_it_passes_on(n_still):
    scenes = track(drawn_steps(stays(20, n_steps=4) + [[]] * n_still + stays(80, n_steps=6)))
    sides = [[seen.box.left > 0.5 for seen in s.people if seen.person == 1] for s in scenes]
    assert ([False], [True]) not in pairwise(sides)
    assert len(scenes[-1].people) == 1


def test_people_are_found_anew_in_a_picture_of_another_shape():
    scenes = track(drawn_steps(stays(20)) + drawn_steps(stays(20), width=SIZE))
    assert [len(scene.people) for scene in scenes[15:18]] == [1, 0, 1]


def test_a_visitor_who_enters_within_a_sleepers_reach_is_another_person():
    sleeper = stays(48, y=22, side=32)
    visitor = [[(48 + step, 42, 16)] for step in range(12)]
    scenes = track(drawn_steps(sleeper + PAUSE + visitor))
    assert numbers_in(scenes) == {1, 2}
    assert labels_of(scenes, 1) == ["floor"]
    assert not any(seen.moves for seen in steps_of_person(scenes, 1)[-len(visitor) :])
