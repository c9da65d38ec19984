import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from models.features import probe
from models.features.files import save_features
from models.features.settings import FeatureSource, ProbeSpec
from motion.core.job import Context
from motion.core.scores import EpisodeScores, Scores

FEATURES = np.random.default_rng(0).normal(size=(24, 4, 5)).astype(np.float32)
ACTIONS = np.array(list("abc") * 8)
TALL = np.array(list("0001") * 6)


def write_source(folder, name, examples):
    features = {str(index): clip for index, clip in enumerate(FEATURES)}
    save_features(folder / "features", features, skipped={})
    (folder / name).write_text(json.dumps(examples))
    return FeatureSource(listing=folder / name, sets=[[folder / "features"]])


def run_probe(folder, **settings):
    """Train on 18 clips, of which the first two have no `tall`, and test on the other six."""
    train = []
    for index in range(18):
        attributes = {"hat": "0"} if index < 2 else {"hat": "0", "tall": TALL[index]}
        train.append((str(index), "", ACTIONS[index], attributes))
    test = [(str(index), "") for index in range(18, 24)]
    problem = {
        "pool": write_source(folder, "train", train),
        "queries": write_source(folder, "test", test),
        "classes": [],
    }
    probe.main(ProbeSpec(problem=problem, seed=0, **settings), Context(folder / "scores"))
    return Scores.load(folder / "scores")


def fit_sklearn(rows, labels):
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    return model.fit(rows, labels)


@pytest.mark.parametrize(("pooling", "pool"), [("max", np.max), ("mean", np.mean)])
def test_each_target_gets_scikit_learns_scores_from_the_clips_that_have_it(tmp_path, pooling, pool):
    scores = run_probe(tmp_path, targets=["label", "tall", "hat"], pooling=pooling)
    rows = pool(FEATURES, axis=1)
    assert scores.classes == {"label": list("abc"), "tall": list("01"), "hat": ["0"]}
    expected = {
        "label": fit_sklearn(rows[:18], ACTIONS[:18]).predict_proba(rows[18:]),
        "tall": fit_sklearn(rows[2:18], TALL[2:18]).predict_proba(rows[18:]),
        "hat": np.ones((6, 1)),
    }
    for target, probabilities in expected.items():
        np.testing.assert_allclose(scores.probabilities[target], probabilities, atol=1e-4)


@pytest.fixture
def by_frame():
    """The test clips' probabilities [clips, frames, classes], from a fit to all training frames."""
    model = fit_sklearn(FEATURES[:18].reshape(-1, 5), ACTIONS[:18].repeat(4))
    return np.stack([model.predict_proba(clip) for clip in FEATURES[18:]])


def test_an_attacker_of_several_frames_averages_evenly_spaced_ones(tmp_path, by_frame):
    scores = run_probe(tmp_path, pooling="none", frames=2).probabilities["label"]
    np.testing.assert_allclose(scores, by_frame[:, [1, 3]].mean(axis=1), atol=1e-4)


def test_an_attacker_of_one_frame_is_tested_on_a_frame_of_each_clips_own(tmp_path, by_frame):
    scores = run_probe(tmp_path, pooling="none", frames=1).probabilities["label"]
    distances = np.abs(by_frame - scores[:, None]).max(axis=2)
    assert distances.min(axis=1).max() < 1e-4
    assert len(set(distances.argmin(axis=1))) > 1


def test_an_episodes_probe_learns_from_its_support_alone(tmp_path):
    examples = [(str(index), "", action) for index, action in enumerate(ACTIONS)]
    pool = write_source(tmp_path, "pool", examples)
    problem = {"pool": pool, "classes": list("abc"), "ways": 2, "shots": 3, "episodes": 4}
    probe.main(ProbeSpec(problem=problem, pooling="mean", seed=0), Context(tmp_path / "scores"))
    scores = EpisodeScores.load(tmp_path / "scores")
    rows = FEATURES.mean(axis=1)
    for number, ways in enumerate(scores.ways.tolist()):
        in_episode = scores.rows[:, 0] == number
        queries = scores.rows[in_episode, 1]
        support = [clip for clip in range(24) if clip % 3 in ways and clip not in queries]
        assert len(support) == 6
        model = fit_sklearn(rows[support], [ways.index(clip % 3) for clip in support])
        expected = model.predict_proba(rows[queries])
        np.testing.assert_allclose(scores.probabilities[in_episode], expected, atol=1e-4)
