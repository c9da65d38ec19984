"""Train both stages of the first phase once, and run the second phase from there."""

import copy

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.episodes import solve_plainly
from models.cdtd import choose, classify, dynamics, episodes
from models.cdtd.adapt import adapt_representation, episode_weights
from models.cdtd.model import Cdtd
from models.cdtd.settings import ClassifierSpec, DynamicsSpec
from models.cdtd.solver import EpisodeSolver
from motion.core.job import Context
from motion.core.scores import EpisodeScores, Scores
from tests.cdtd import FEW_SHOT, SMALL_DYNAMICS, episodes_spec
from tests.feature_files import CLASSES, write_features
from tests.runs import SCHEDULE

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A folder with the runs of both stages, as `episodes_spec` takes it."""
    folder = tmp_path_factory.mktemp("base")
    save_file({"vectors": torch.eye(4, 8), "shares": torch.eye(4)}, folder / "bank")
    common = {
        "training": SCHEDULE | {"epochs": 15, "batch": 12, "learning_rate": 0.01},
        "source": write_features(folder, "base"),
        "seed": 0,
    }
    dynamics.main(DynamicsSpec(dynamics=SMALL_DYNAMICS, **common), Context(folder / "first"))
    second = ClassifierSpec(
        start=folder / "first/model",
        head="nce",
        classes=CLASSES,
        text_bank=folder / "bank",
        **common,
    )
    classify.main(second, Context(folder / "nce"))
    return folder


@pytest.fixture
def novel(tmp_path):
    return write_features(tmp_path, "novel", seed=1)


def test_the_second_stage_leaves_the_representation_alone(base):
    first = load_file(base / "first/model/model.safetensors")
    second = load_file(base / "nce/model/model.safetensors")
    assert all(torch.equal(weight, second[name]) for name, weight in first.items())


@pytest.mark.parametrize(
    "parts", [["encoder", "estimator"], ["encoder", "estimator", "decoder", "transition"]]
)
def test_adaptation_changes_the_named_modules_and_no_other(base, parts):
    model = Cdtd.load(base / "first/model").representation.requires_grad_(False)
    before = copy.deepcopy(model.state_dict())
    settings = FEW_SHOT.model_copy(update={"adapts": parts, "weight_decay": 0})
    support = torch.randn(2, 6, 5, 8)
    noise = torch.randn(3, 2, 6, 5, 3)
    adapted = adapt_representation(model, support, noise, settings)
    assert {name.split(".")[0] for name in adapted} == set(parts)
    assert not any(torch.equal(weights[0], before[name]) for name, weights in adapted.items())
    assert all(torch.equal(weight, before[name]) for name, weight in model.state_dict().items())


@pytest.mark.parametrize("head", ["ce", "nce"])
def test_batched_episodes_equal_a_plain_loop(base, novel, head):
    solver = EpisodeSolver(episodes_spec(base, novel, head), CPU)
    solved = solver.solve(4, [{"classifier_steps": 5}])
    for episode, (scores,) in zip(solver.episodes, solved, strict=True):
        np.testing.assert_allclose(scores, solve_plainly(solver, episode, 4, 5), atol=1e-3)


def test_the_u_head_is_the_linear_probe_on_the_mean_feature_and_the_adapted_domain(base, novel):
    solver = EpisodeSolver(episodes_spec(base, novel, "linear_u"), CPU)
    for episode, (scores,) in zip(solver.episodes, solver.solve(4, [{}]), strict=True):
        model = copy.deepcopy(solver.representation)
        support = solver.pool[episode.support]
        noise = solver.noise(episode, 4)
        adapted = adapt_representation(model, support[None], noise[:, None], FEW_SHOT)
        model.load_state_dict(episode_weights(adapted, 0), strict=False)
        rows = torch.cat([solver.pool, model.domains(solver.pool)], dim=2).mean(1).numpy()
        probe = make_pipeline(StandardScaler(), LogisticRegression())
        probe.fit(rows[episode.support], episode.labels)
        np.testing.assert_allclose(scores, probe.predict_proba(rows[episode.queries]), atol=1e-3)


def test_the_two_heads_of_the_paper_give_scores_of_their_own(base, novel):
    def scores(head):
        solver = EpisodeSolver(episodes_spec(base, novel, head), CPU)
        return np.array(solver.solve(4, [{"classifier_steps": 5}]))

    assert np.abs(scores("ce") - scores("nce")).max() > 0.1


@pytest.mark.parametrize("head", ["ce", "clip"])
def test_no_query_reaches_adaptation(base, tmp_path, head):
    """Spoiling one query moves its own scores, and nobody else's."""
    shots = write_features(tmp_path, "shots", per_class=2, seed=1)

    def score(spoilt):
        queries = write_features(tmp_path, "queries", seed=2, spoilt=spoilt)
        spec = episodes_spec(base, shots, head, queries=queries)
        episodes.main(spec, Context(tmp_path / "scores"))
        return Scores.load(tmp_path / "scores")

    clean = score(spoilt=[])
    spoilt = score(spoilt=["a0"])
    assert clean.guesses() == [clip_id[0] for clip_id in clean.ids]
    moved = (clean.probabilities["label"] != spoilt.probabilities["label"]).any(axis=1)
    assert np.array(clean.ids)[moved].tolist() == ["a0"]


def test_the_length_that_does_best_on_held_out_classes_is_used(base, novel, tmp_path):
    settings = FEW_SHOT.model_copy(update={"classifier_steps": [0, 40]})
    spec = episodes_spec(base, novel, few_shot=settings)
    choose.main(spec, Context(tmp_path / "choice"))
    chosen = spec.model_copy(update={"choice": tmp_path / "choice"})
    episodes.main(chosen, Context(tmp_path / "scores"))
    scores = EpisodeScores.load(tmp_path / "scores")
    assert scores.facts["classifier_steps"] == 40
    # Four episodes of three classes, each with four clips beside its two shots.
    assert scores.probabilities.shape == (4 * 3 * 4, 3)
