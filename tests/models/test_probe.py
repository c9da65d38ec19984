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
ACTIONS, TALL = np.array(list("abc") * 8), np.array(list("0001") * 6)


def source(folder, name, rows):
    save_features(folder / "x", {str(n): clip for n, clip in enumerate(FEATURES)}, {})
    (folder / name).write_text(json.dumps(rows))
    return FeatureSource(listing=folder / name, sets=[[folder / "x"]])


def scores_of(folder, **settings):
    """Train on 18 clips, of which the first two have no `tall`, and test on the other six."""
    known = [
        (str(n), "", ACTIONS[n], {"hat": "0"} | ({"tall": TALL[n]} if n > 1 else {}))
        for n in range(18)
    ]
    queries = source(folder, "test", [(str(n), "") for n in range(18, 24)])
    problem = {"pool": source(folder, "train", known), "queries": queries, "classes": []}
    probe.main(ProbeSpec(problem=problem, seed=0, **settings), Context(folder / "scores"))
    return Scores.load(folder / "scores")


def plain(rows, labels):
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    return model.fit(rows, labels).predict_proba


@pytest.mark.parametrize(("pooling", "pool"), [("max", np.max), ("mean", np.mean)])
def test_each_target_gets_scikit_learns_scores_from_the_clips_that_have_it(tmp_path, pooling, pool):
    scores = scores_of(tmp_path, targets=["label", "tall", "hat"], pooling=pooling)
    rows = pool(FEATURES, axis=1)
    assert scores.classes == {"label": list("abc"), "tall": list("01"), "hat": ["0"]}
    expected = {
        "label": plain(rows[:18], ACTIONS[:18])(rows[18:]),
        "tall": plain(rows[2:18], TALL[2:18])(rows[18:]),
        "hat": np.ones((6, 1)),
    }
    for target, probabilities in expected.items():
        np.testing.assert_allclose(scores.probabilities[target], probabilities, atol=1e-4)


def test_a_single_frame_attacker_learns_from_all_frames_and_is_tested_on_those_it_is_given(
    tmp_path,
):
    by_frame = plain(FEATURES[:18].reshape(-1, 5), ACTIONS[:18].repeat(4))
    each = np.stack([by_frame(FEATURES[18:, step]) for step in range(4)], axis=1)
    one, two = (
        scores_of(tmp_path, pooling="none", frames=n).probabilities["label"] for n in (1, 2)
    )
    np.testing.assert_allclose(two, each[:, [1, 3]].mean(axis=1), atol=1e-4)
    distances = np.abs(each - one[:, None]).max(axis=2)
    assert distances.min(axis=1).max() < 1e-4
    assert len(set(distances.argmin(axis=1))) > 1


def test_an_episodes_probe_learns_from_its_support_alone(tmp_path):
    pool = source(tmp_path, "pool", [(str(n), "", ACTIONS[n]) for n in range(24)])
    problem = {"pool": pool, "classes": list("abc"), "ways": 2, "shots": 3, "episodes": 4}
    probe.main(ProbeSpec(problem=problem, pooling="mean", seed=0), Context(tmp_path / "scores"))
    scores, rows = EpisodeScores.load(tmp_path / "scores"), FEATURES.mean(axis=1)
    for number, ways in enumerate(scores.ways):
        own = scores.rows[:, 0] == number
        queries = scores.rows[own, 1]
        support = [n for n in range(24) if n % 3 in ways and n not in queries]
        assert len(support) == 6
        expected = plain(rows[support], [list(ways).index(n % 3) for n in support])(rows[queries])
        np.testing.assert_allclose(scores.probabilities[own], expected, atol=1e-4)


@pytest.mark.parametrize("blind", [False, True])
def test_an_action_blind_probe_gives_no_weight_to_what_tells_actions_apart(blind):
    # The first feature is the action, and the second the person, who mostly does one of them.
    people, actions = np.array([[0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 0, 1, 1, 1]])
    rows = np.array([actions, people], np.float32).T
    fitted = probe.fit_probe(rows[:, None], people, actions if blind else None)
    means = [rows[actions == action].mean(axis=0) for action in (0, 1)]
    assert (abs(fitted.weight[1] @ (means[1] - means[0])) < 1e-4) == blind
    assert fitted.weight[1, 1] > 0
