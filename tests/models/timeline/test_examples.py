"""Steps get their labels, a grammar is counted on them, and a file keeps them."""

import numpy as np
import pytest

from models.timeline.examples import UNLABELLED, LabelledRecording, label_tracks
from models.timeline.files import load_motion, save_motion
from models.timeline.grammar import count_grammar
from motion.timeline.recording import RecordingMotion
from motion.timeline.segments import Segment
from tests.stage import CLASSES, scenes_of

FALL, FLOOR, SIT, WALK = range(4)


def tracks_of(scripts, truth):
    motion = RecordingMotion.from_scenes(scenes_of(*scripts))
    return label_tracks(LabelledRecording(motion, [Segment(*row) for row in truth]), CLASSES)


@pytest.mark.parametrize(
    "scripts", [["absent 1, walk 2, edge 8, hidden 1", "fall 1, absent 10, sit 1"], ["absent 2"]]
)
def test_cached_motion_replays_to_the_same_scenes(tmp_path, scripts):
    scenes = list(scenes_of(*scripts))
    save_motion(tmp_path / "motion", "a", RecordingMotion.from_scenes(scenes))
    np.testing.assert_equal(list(load_motion(tmp_path / "motion", "a").scenes()), scenes)


def test_a_step_has_the_label_of_its_middle():
    (track,) = tracks_of(["walk 1.5"], [(0.2, 0.7, "walk"), (0.7, 1.1, "fall")])
    assert track.classes.tolist() == [UNLABELLED, WALK, WALK, FALL, UNLABELLED, UNLABELLED]


def test_a_label_goes_to_who_moves_and_stays_with_them_in_stillness():
    truth = [(0, 1, "sit"), (1, 2, "fall"), (2, 3, "floor")]
    first, second = tracks_of(["sit 1, still 2", "absent 1, fall 1, still 1"], truth)
    assert first.classes.tolist() == [SIT] * 4 + [UNLABELLED] * 8
    assert second.classes.tolist() == [FALL] * 4 + [FLOOR] * 4


def test_a_grammar_has_the_lengths_orders_states_and_exits_of_training():
    script = "walk 8, fall 2, still 5, walk 12, fall 2, still 5, walk 10, edge 20"
    bounds = [0, 8, 10, 15, 27, 29, 34, 44]
    labels = ["walk", "fall", "floor"] * 2 + ["walk"]
    grammar = count_grammar(tracks_of([script], zip(bounds, bounds[1:], labels, strict=False)), 4)
    assert grammar.mean_steps[[FALL, FLOOR, WALK]] == pytest.approx([8, 20, 40], abs=0.5)
    assert grammar.shares == pytest.approx(np.array([4, 10, 0, 30]) / 44, abs=0.02)
    assert grammar.successors.argmax(axis=1)[[FALL, FLOOR, WALK]].tolist() == [FLOOR, WALK, FALL]
    assert grammar.successors.sum(axis=1) == pytest.approx(1)
    assert np.flatnonzero(grammar.lasting).tolist() == [FLOOR]
    assert np.flatnonzero(grammar.leaving).tolist() == [WALK]


@pytest.mark.parametrize("script", ["walk 4, still 20", "walk 4, edge 2, absent 18"])
def test_only_a_pause_at_the_edge_is_an_exit(script):
    assert not count_grammar(tracks_of([script], [(0, 4, "walk")]), 4).leaving.any()
