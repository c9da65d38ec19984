import copy
import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch._subclasses import FakeTensorMode
from torch.nn.functional import normalize
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.episodes import one_episode_plainly
from models.cdtd import choose, classify, dynamics, episodes, processes
from models.cdtd.adapt import adapt_representation
from models.cdtd.compare import likeliest, matching
from models.cdtd.layers import DomainEstimator, sparsemax
from models.cdtd.model import Cdtd, Representation
from models.cdtd.prior import Transition
from models.cdtd.residual import SHARPNESS, Residual, clip_summary
from models.cdtd.settings import (
    ClassifierSpec,
    Dynamics,
    DynamicsSpec,
    EpisodesSpec,
    FewShot,
)
from models.features.episodes import draw_episodes
from models.features.files import Features, save_features
from models.features.settings import FeatureSource, Problem
from motion import InputError
from motion.core.job import Context
from motion.core.scores import EpisodeScores, Scores
from tests.runs import SCHEDULE
from workflow.config.layers import load_config

SMALL = Dynamics(latents=3, lag=2, experts=4, hidden=16, prior_hidden=8)
FEW_SHOT = FewShot(
    representation_steps=[4],
    classifier_steps=[40],
    learning_rate=0.01,
    weight_decay=0.01,
    text_weight=[1],
    penalty=[0.5],
    latent_weight=[0.3],
)
CLASSES, CPU = list("abcd"), torch.device("cpu")


def shaken(module):
    torch.manual_seed(0)
    for weight in module.parameters():
        weight.data += 0.3 * torch.randn_like(weight)
    return module.double()


def test_the_log_determinant_equals_autograds():
    prior = shaken(Transition(3, 5, 8))
    values, context = torch.randn(6, 3).double(), torch.randn(6, 5).double()
    _, log_slopes = prior(values, context)
    for value, given, ours in zip(values, context, log_slopes, strict=True):
        jacobian = torch.autograd.functional.jacobian(
            lambda z, c=given: prior(z[None], c[None])[0][0], value
        )
        torch.testing.assert_close(
            ours.sum(), torch.linalg.slogdet(jacobian).logabsdet, atol=1e-8, rtol=0
        )


def test_the_prior_integrates_to_one():
    prior, line = shaken(Transition(3, 5, 8)), torch.linspace(-60, 60, 60_001).double()
    for context in torch.randn(3, 5).double():
        density = prior.log_density(
            line[:, None].expand(-1, 3), context.expand(len(line), -1)
        ).exp()
        torch.testing.assert_close(
            torch.trapezoid(density, line, dim=0), torch.ones(3).double(), atol=1e-4, rtol=0
        )


def test_the_priors_cost_is_linear_in_the_batch():
    def work(count):
        with FlopCounterMode(display=False) as counter:
            Transition(3, 5, 8).log_density(
                torch.randn(count, 3), torch.randn(count, 5)
            ).sum().backward()
        return counter.get_total_flops()

    assert work(100) == 10 * work(10)


def test_sparsemax_is_the_projection_onto_the_simplex():
    assert sparsemax(torch.tensor([1.0, 0.6, -1.0])).tolist() == pytest.approx([0.7, 0.3, 0])
    assert torch.autograd.gradcheck(
        sparsemax, torch.randn(4, 6, dtype=torch.double, requires_grad=True)
    )


def test_the_estimators_cell_is_torchs_gru():
    estimator = DomainEstimator(6, 3, 1)
    gru = torch.nn.GRU(3, 3, batch_first=True)
    features = torch.randn(2, 5, 6)
    for ours, theirs in ((estimator.from_input, "ih"), (estimator.from_state, "hh")):
        ours.load_state_dict(
            {name: gru.get_parameter(f"{name}_{theirs}_l0") for name in ("weight", "bias")}
        )
    torch.testing.assert_close(estimator(features), gru(estimator.experts(features))[0])


@pytest.mark.parametrize("prior", ["history_and_domain", "history", "domain", "normal"])
def test_the_elbo_is_float32_under_cudas_autocast(prior):
    """CUDA's autocast, unlike the CPU's, sums in float32. Fake tensors follow it without a GPU."""
    with FakeTensorMode(), torch.device("cuda"), torch.no_grad():
        model = Representation(SMALL.model_copy(update={"prior": prior}), 6)
        torch.set_autocast_enabled("cuda", True)
        try:
            terms = model(torch.randn(2, 5, 6), torch.randn(2, 5, 3))
        finally:
            torch.set_autocast_enabled("cuda", False)
            torch.clear_autocast_cache()
    assert {term.dtype for term in terms.values()} == {torch.float32}


@pytest.mark.parametrize("lag", [1, 2, 3])
def test_the_prior_of_a_frame_is_given_nothing_of_that_frame(lag):
    model, features = Representation(SMALL.model_copy(update={"lag": lag}), 6), torch.randn(1, 6, 6)
    changed = features.clone()
    changed[:, 4] += 1
    one, other = (model.context(model.latents(x), model.domains(x))[0] for x in (features, changed))
    assert (one != other).any(dim=1).tolist() == [frame > 4 for frame in range(lag, 6)]


def test_with_no_transition_the_kl_term_is_the_closed_form():
    torch.manual_seed(0)
    model = Representation(SMALL.model_copy(update={"prior": "normal"}), 6)
    clip = 5 * torch.randn(1, 4, 6)
    terms = model(clip.expand(20_000, -1, -1), torch.randn(20_000, 4, 3))
    mean, log_variance = model.encoder(clip).chunk(2, dim=-1)
    exact = (mean.square() + log_variance.exp() - 1 - log_variance).sum() / 2 / 4
    assert (terms["kl"] + terms["first_kl"]).item() == pytest.approx(exact.item(), rel=0.05)


def test_the_likeliest_next_latent_is_where_the_noise_is_zero():
    model, features = Representation(SMALL, 6).requires_grad_(False), torch.randn(2, 5, 6)
    latents, domains = model.latents(features), model.domains(features)
    found = likeliest(model, latents, domains).flatten(0, 1)
    assert (
        model.transition(found, model.context(latents, domains).flatten(0, 1))[0].abs().max() < 1e-3
    )


def test_matching_undoes_a_shuffle_and_signs():
    base = np.random.default_rng(0).normal(size=(50, 3))
    order, signs = matching(base, novel := base[:, [2, 0, 1]] * [1, -1, 1])
    np.testing.assert_array_equal(novel[:, order] * signs, base)


def features_of(folder, name, count=6, seed=0, spoilt=()):
    """Each class's features lie around a point of its own."""
    centres = np.random.default_rng(0).normal(size=(4, 1, 8)) * 2
    rng = np.random.default_rng(seed + 1)
    clips = {
        f"{c}{n}": centres[k] + 0.3 * rng.normal(size=(5, 8))
        for k, c in enumerate(CLASSES)
        for n in range(count)
    }
    save_features(
        folder / name,
        {k: (x + 50 * (k in spoilt)).astype(np.float32) for k, x in clips.items()},
        {},
    )
    (folder / f"{name}.json").write_text(json.dumps([(clip, "", clip[0]) for clip in clips]))
    return FeatureSource(listing=folder / f"{name}.json", sets=[[folder / name]])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """Both stages of the first phase."""
    folder = tmp_path_factory.mktemp("base")
    training = SCHEDULE | {"epochs": 30, "learning_rate": 0.01}
    source = features_of(folder, "base")
    save_file({"vectors": torch.eye(4, 8), "shares": torch.eye(4)}, folder / "bank")
    dynamics.main(
        DynamicsSpec(dynamics=SMALL, training=training, source=source, seed=0),
        Context(folder / "first"),
    )
    common = {
        "start": folder / "first/model",
        "training": training,
        "source": source,
        "classes": CLASSES,
        "seed": 0,
    }
    classify.main(
        ClassifierSpec(head="nce", text_bank=folder / "bank", **common), Context(folder / "nce")
    )
    return folder


def spec_of(base, pool, head="ce", few_shot=FEW_SHOT, **problem):
    problem = Problem(
        pool=pool,
        classes=CLASSES,
        text_bank=base / "bank",
        **{"ways": 3, "shots": 2, "episodes": 4} | problem,
    )
    model = base / ("nce" if head == "nce" else "first") / "model"
    return EpisodesSpec(
        model=model,
        head=head,
        few_shot=few_shot,
        problem=problem,
        seed=0,
    )


def test_the_second_stage_leaves_the_representation_alone(base):
    first, second = (
        load_file(base / name / "model/model.safetensors") for name in ("first", "nce")
    )
    assert all(torch.equal(weight, second[name]) for name, weight in first.items())


@pytest.mark.parametrize(
    "parts", [["encoder", "estimator"], ["encoder", "estimator", "decoder", "transition"]]
)
def test_adaptation_changes_the_named_modules_and_no_other(base, parts):
    model = Cdtd.load(base / "first/model").representation.requires_grad_(False)
    before = copy.deepcopy(model.state_dict())
    settings = FEW_SHOT.model_copy(update={"adapts": parts, "weight_decay": 0})
    adapted = adapt_representation(
        model, torch.randn(2, 6, 5, 8), torch.randn(3, 2, 6, 5, 3), settings
    )
    assert {name.split(".")[0] for name in adapted} == set(parts)
    assert not any(torch.equal(weights[0], before[name]) for name, weights in adapted.items())
    assert all(torch.equal(weight, before[name]) for name, weight in model.state_dict().items())


@pytest.mark.parametrize("head", ["ce", "nce"])
def test_batched_episodes_equal_a_plain_loop(base, tmp_path, head):
    spec = spec_of(base, features_of(tmp_path, "novel", seed=1), head)
    solver = episodes.Solver(spec, CPU)
    solved = solver.solve(4, [{"classifier_steps": 5}])
    for episode, (scores,) in zip(solver.episodes, solved, strict=True):
        np.testing.assert_allclose(scores, one_episode_plainly(solver, episode, 4, 5), atol=1e-3)


def test_the_u_head_is_the_linear_probe_on_the_mean_feature_and_the_adapted_domain(base, tmp_path):
    spec = spec_of(base, features_of(tmp_path, "novel", seed=1), "linear_u")
    solver = episodes.Solver(spec, CPU)
    for episode, (scores,) in zip(solver.episodes, solver.solve(4, [{}]), strict=True):
        model, support = copy.deepcopy(solver.representation), solver.pool[episode.support]
        noise = solver.noise(episode, 4)[:, None]
        adapted = adapt_representation(model, support[None], noise, FEW_SHOT)
        model.load_state_dict({name: x[0] for name, x in adapted.items()}, strict=False)
        rows = torch.cat([solver.pool, model.domains(solver.pool)], dim=2).mean(1).numpy()
        plain = make_pipeline(StandardScaler(), LogisticRegression())
        plain.fit(rows[episode.support], episode.labels)
        np.testing.assert_allclose(scores, plain.predict_proba(rows[episode.queries]), atol=1e-3)


def test_the_clip_head_is_the_zero_shot_answer_plus_a_kernel_ridge_of_its_errors():
    torch.manual_seed(0)
    texts, labels = normalize(torch.randn(3, 8)), torch.arange(6) % 3
    clips, latents, domains = torch.randn(10, 5, 8), torch.randn(10, 5, 2), torch.randn(10, 5, 2)
    seen = clip_summary(clips, 2 * clips + 1, latents, domains)
    ours = Residual.of(seen[:6], seen[6:], texts).logits(labels, 5, 0.5, 0.3) / SHARPNESS

    cosines = normalize(normalize(clips, dim=2).mean(1)) @ texts.T
    start = 5 * (cosines - cosines.mean(1, keepdim=True))
    own = torch.tensor(StandardScaler().fit(seen[:6, 16:]).transform(seen[:, 16:]))
    parts = [torch.ones(10, 1), normalize((2 * clips + 1).mean(1)), 0.3**0.5 * normalize(own)]
    rows = torch.cat(parts, dim=1)
    ridge = Ridge(0.5, fit_intercept=False).fit(rows[:6], torch.eye(3)[labels] - 1 / 3 - start[:6])
    np.testing.assert_allclose(ours, start[6:].numpy() + ridge.predict(rows[6:]), atol=1e-4)


@pytest.mark.parametrize(("weight", "told_apart"), [(1, True), (0, False)])
def test_the_clip_head_reads_order_and_domain_and_its_control_neither(weight, told_apart):
    torch.manual_seed(0)
    still, rising = torch.ones(3, 4, 8), torch.arange(4.0)[:, None].expand(4, 2)
    # The second clip is the first played backwards, and the third is it in another domain.
    latents = torch.stack([rising, rising.flip(0), rising])
    seen = clip_summary(
        still, still, latents, torch.tensor([0.0, 0, 1]).expand(2, 4, 3).permute(2, 1, 0)
    )
    logits = Residual.of(seen, seen, torch.eye(3, 8)).logits(torch.arange(3), 5, 0.5, weight)
    assert (logits.argmax(1).tolist() == [0, 1, 2]) == told_apart
    assert (logits.abs().max() > 0.1) == told_apart


def test_the_two_heads_of_the_paper_give_scores_of_their_own(base, tmp_path):
    pool = features_of(tmp_path, "novel", seed=1)
    solvers = (episodes.Solver(spec_of(base, pool, head), CPU) for head in ("ce", "nce"))
    ce, nce = (np.array(each.solve(4, [{"classifier_steps": 5}])) for each in solvers)
    assert np.abs(ce - nce).max() > 0.1


def test_averaged_errors_leave_the_priors_weight_the_same_at_any_width():
    clips, noise = torch.randn(2, 5, 600), torch.randn(2, 5, 3)
    model = Representation(load_config({}).cdtd.dynamics.model_copy(update={"latents": 3}), 600)
    torch.nn.init.zeros_(model.decoder[-1].weight), torch.nn.init.zeros_(model.decoder[-1].bias)
    torch.testing.assert_close(model(clips, noise)["reconstruction"], clips.square().mean())


@pytest.mark.parametrize("head", ["ce", "clip"])
def test_no_query_reaches_adaptation(base, tmp_path, head):
    """Spoiling one query moves its own scores, and nobody else's."""
    pool, scores = features_of(tmp_path, "shots", 2, seed=1), []
    for name, spoilt in (("usual", ()), ("spoilt", ["a0"])):
        queries = features_of(tmp_path, name, seed=2, spoilt=spoilt)
        episodes.main(spec_of(base, pool, head, queries=queries), Context(tmp_path / "scores"))
        scores.append(Scores.load(tmp_path / "scores"))
    assert scores[0].guesses() == [name[0] for name in scores[0].ids]
    usual, spoilt = (each.probabilities["label"] for each in scores)
    assert (usual != spoilt).any(axis=1).tolist() == [True] + [False] * 23


def test_the_length_that_does_best_on_held_out_classes_is_used(base, tmp_path):
    settings = FEW_SHOT.model_copy(update={"classifier_steps": [0, 40]})
    spec = spec_of(base, features_of(tmp_path, "novel"), few_shot=settings)
    choose.main(spec, Context(choice := tmp_path / "choice"))
    episodes.main(spec.model_copy(update={"choice": choice}), Context(tmp_path / "scores"))
    scores = EpisodeScores.load(tmp_path / "scores")
    assert (scores.facts["classifier_steps"], scores.probabilities.shape) == (40, (4 * 3 * 4, 3))


def test_episodes_are_seeded_independent_and_keep_support_from_queries(base, tmp_path):
    labels, problem = np.arange(4).repeat(6), spec_of(base, features_of(tmp_path, "x")).problem
    pool = Features(problem.pool)
    many = draw_episodes(pool, problem.model_copy(update={"episodes": 9}), 0)
    np.testing.assert_equal(draw_episodes(pool, problem, 0), many[:4])
    assert len({tuple(episode.support) for episode in many + draw_episodes(pool, problem, 1)}) == 13
    for episode in many:
        assert (
            sorted([*episode.support, *episode.queries])
            == np.flatnonzero(np.isin(labels, episode.ways)).tolist()
        )
        np.testing.assert_array_equal(episode.ways[episode.labels], labels[episode.support])
    with pytest.raises(InputError, match="6 shots would leave no query"):
        draw_episodes(pool, problem.model_copy(update={"shots": 6}), 0)


def test_no_query_is_from_the_film_of_a_shot(base, tmp_path):
    source = features_of(tmp_path, "x", count=12)
    rows = [
        (*row, {"film": f"f{n // 3}"})
        for n, row in enumerate(json.loads(source.listing.read_text()))
    ]
    source.listing.write_text(json.dumps(rows))
    problem = spec_of(base, source, group="film", shots=7, episodes=20).problem
    for episode in draw_episodes(Features(source), problem, 0):
        assert (len(set(episode.support)), len(episode.queries)) == (3 * 7, 3 * 3)
        assert not set(episode.support // 3) & set(episode.queries // 3)
    with pytest.raises(InputError, match="10 shots would leave no query"):
        draw_episodes(Features(source), problem.model_copy(update={"shots": 10}), 0)


def test_a_clip_without_features_is_an_error(tmp_path):
    source = features_of(tmp_path, "x")
    source.listing.write_text(json.dumps([("stranger", "")]))
    with pytest.raises(InputError, match="no features for stranger"):
        Features(source)


def test_only_the_changing_process_has_domains_that_show_in_its_first_frames():
    def alike(process):
        latents, _ = processes.generate(5000, 0, process)
        return np.corrcoef(latents[:, 0].ravel(), latents[:, 1].ravel())[0, 1]

    assert (alike("tdrl"), alike("changing_domain")) == pytest.approx((0, 0.5), abs=0.1)


def test_the_known_answer_has_the_tables_loss_weights_and_prior():
    settings = load_config({"cdtd": {"dynamics": {"kl_weight": 0.5}}}).cdtd
    for key in ("loss_weights", "reconstruction", "prior_hidden", "prior"):
        assert getattr(settings.known_dynamics(), key) == getattr(settings.dynamics, key)


def test_the_known_answers_observations_hide_its_latents():
    latents, observed = processes.generate(5000, 0)
    assert latents.shape == observed.shape == (5000, 3, 8)
    assert (latents[:, :2].mean(), latents[:, :2].std()) == pytest.approx((0, 1), abs=0.02)
    assert np.abs(np.corrcoef(latents[:, 0].T, observed[:, 0].T)[:8, 8:]).max(axis=1).mean() < 0.75
