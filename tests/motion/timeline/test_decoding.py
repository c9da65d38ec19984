"""The hidden Markov model, against sums over all of its paths."""

from itertools import product

import numpy as np
import pytest

from motion.timeline import decoding
from motion.timeline.decoding import EVIDENCE_POWER, N_STAGES, PRIOR_POWER, Grammar, Smoother
from tests.stage import CLASSES, plain_classifier

GRAMMAR = Grammar(
    shares=np.array([0.7, 0.3]),
    mean_steps=np.array([10.0, 4.0]),
    successors=np.array([[0.0, 1.0], [1.0, 0.0]]),
    lasting=np.array([True, False]),
    leaving=np.array([False, False]),
)


def posterior(probabilities, step):
    """Return each class's probability in one step, by weighing every path of stages."""
    transitions = GRAMMAR.transitions()
    evidence = (probabilities / GRAMMAR.shares**PRIOR_POWER) ** EVIDENCE_POWER
    paths = np.array(list(product(range(len(transitions)), repeat=len(probabilities) + 1)))
    classes = paths // N_STAGES
    weights = GRAMMAR.shares[classes[:, 0]] * transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    weights *= evidence[np.arange(len(evidence)), classes[:, 1:]].prod(axis=1)
    return np.bincount(classes[:, step + 1], weights) / weights.sum()


@pytest.mark.parametrize("lag", [0, 2, 20])
def test_each_step_is_decided_on_all_steps_up_to_the_lag(monkeypatch, lag):
    monkeypatch.setattr(decoding, "DECISION_LAG", lag)
    probabilities = np.random.default_rng(0).dirichlet([0.5, 0.5], 6)
    smoother = Smoother(GRAMMAR)
    decided = [beliefs for step in probabilities for beliefs in smoother.add(step)]
    assert len(decided) == max(6 - lag, 0)
    expected = [posterior(probabilities[: step + lag + 1], step) for step in range(6)]
    np.testing.assert_allclose(decided + smoother.flush(), expected)
    np.testing.assert_allclose(smoother.beliefs, expected[-1])


def test_a_bout_is_expected_to_last_as_long_as_those_of_training():
    transitions = GRAMMAR.transitions()
    np.testing.assert_allclose(transitions.sum(axis=1), 1)
    for number, mean_steps in enumerate([10, 4]):
        own = slice(number * N_STAGES, (number + 1) * N_STAGES)
        visits = np.linalg.inv(np.eye(N_STAGES) - transitions[own, own])
        assert visits[0].sum() == pytest.approx(mean_steps)


def test_the_usual_order_invents_no_class_that_the_network_doubts():
    walk, fall, floor = range(3)
    grammar = Grammar(
        shares=np.full(3, 1 / 3),
        mean_steps=np.full(3, 16.0),
        successors=np.array([[0, 0.995, 0.005], [0.005, 0, 0.995], [0.995, 0.005, 0]]),
        lasting=np.array([False, False, True]),
        leaving=np.zeros(3, bool),
    )

    def labels(chance_of_fall):
        between = [(1 - chance_of_fall) / 2, chance_of_fall, (1 - chance_of_fall) / 2]
        steps = [[0.9, 0.05, 0.05]] * 20 + [between] * 8 + [[0.05, 0.05, 0.9]] * 20
        smoother = Smoother(grammar)
        decided = [beliefs for step in steps for beliefs in smoother.add(np.array(step))]
        return set(np.argmax(decided + smoother.flush(), axis=1))

    assert labels(0.15) == {walk, floor}
    assert labels(0.6) == {walk, fall, floor}


def test_certain_and_contrary_evidence_leaves_probabilities():
    smoother = Smoother(GRAMMAR)
    decided = [beliefs for step in range(200) for beliefs in smoother.add(np.eye(2)[step % 2])]
    np.testing.assert_allclose(np.sum(decided, axis=1), 1)


def test_beliefs_in_an_action_and_in_its_state_add_up_at_rest():
    number, score = plain_classifier().grammar.resting_class(np.array([0.3, 0.3, 0.4, 0]))
    assert (CLASSES[number], score) == ("floor", pytest.approx(0.6))


def test_an_action_that_another_action_follows_leaves_no_state():
    grammar = GRAMMAR._replace(lasting=np.array([False, False]))
    assert grammar.resting_class(np.array([0.4, 0.6])) == (None, 1)
