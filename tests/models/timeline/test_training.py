"""Training on made-up scenes, whose features show the class through noise."""

import numpy as np
import pytest
import torch

from models.timeline import training
from models.timeline.examples import LabelledRecording
from models.timeline.training import train_timeline
from motion.core.errors import InputError
from motion.timeline.features import N_FEATURES
from motion.timeline.following import predict_recording
from motion.timeline.recording import RecordingMotion
from motion.timeline.scoring.truth import true_segments
from motion.timeline.segments import Segment
from tests.stage import CLASSES, scenes_of

pytestmark = pytest.mark.slow  # networks are trained

SCRIPT = "walk 6, fall 3, walk 5, fall 2, walk 4"
TRUTH = [(0, 6, "walk"), (6, 9, "fall"), (9, 14, "walk"), (14, 16, "fall"), (16, 20, "walk")]


@pytest.fixture(autouse=True)
def _short_training(monkeypatch):
    monkeypatch.setattr(training, "N_MEMBERS", 1)
    monkeypatch.setattr(training, "MAX_UPDATES", 4)
    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(n_threads)


def recording(script=SCRIPT, truth=TRUTH, background=None, seed=0):
    motion = RecordingMotion.from_scenes(scenes_of(script))
    signs = motion.features[:, np.arange(N_FEATURES) % len(CLASSES)] / 12
    noise = np.random.default_rng(seed).standard_normal(signs.shape, np.float32)
    segments = true_segments([Segment(*row) for row in truth], motion.seconds, background)
    return LabelledRecording(motion._replace(features=signs + noise), segments)


def predicted(classifier, script):
    return predict_recording(classifier, "a", recording(script, seed=9).motion).segments


def test_a_seed_decides_the_weights():
    first, again, other = (train_timeline([recording()], seed).weights for seed in (0, 0, 1))
    np.testing.assert_equal(first, again)
    assert not np.allclose(first.entry, other.entry)


def test_a_made_up_task_is_learnt(monkeypatch):
    monkeypatch.setattr(training, "MAX_UPDATES", 60)
    classifier = train_timeline([recording(seed=seed) for seed in range(4)], seed=0)
    segments = predicted(classifier, "fall 3, walk 8, fall 4, walk 5")
    assert [segment.label for segment in segments] == ["fall", "walk", "fall", "walk"]
    assert [segment.end for segment in segments] == pytest.approx([3, 11, 15, 20], abs=0.5)


def test_a_class_and_a_recording_without_any_motion_do_no_harm():
    empty = recording("absent 10", [(0, 10, "away")])
    classifier = train_timeline([empty, recording()], seed=0)
    assert classifier.classes == ["away", "fall", "walk"]
    assert all(np.isfinite(array).all() for array in (*classifier.weights, *classifier.grammar))
    assert predicted(classifier, "absent 10") == [(0, 10, "idle")]


def test_a_background_called_idle_is_one_with_the_time_without_people(monkeypatch):
    monkeypatch.setattr(training, "MAX_UPDATES", 60)
    falls = [row for row in TRUTH if row[2] == "fall"]
    examples = [recording(truth=falls, background="idle", seed=seed) for seed in range(4)]
    segments = predicted(train_timeline(examples, seed=0), "absent 3, walk 5, fall 3, walk 5")
    assert [segment.label for segment in segments] == ["idle", "fall", "idle"]


@pytest.mark.parametrize(
    ("script", "found"), [("absent 20", "none"), ("walk 5, absent 15", "only walk")]
)
def test_motion_of_fewer_than_two_classes_is_refused(script, found):
    with pytest.raises(InputError, match=f"the training recordings have {found}"):
        train_timeline([recording(script)], seed=0)
