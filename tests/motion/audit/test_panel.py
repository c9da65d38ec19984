"""The panel's regression, and its probabilities."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge as ReferenceRidge
from sklearn.metrics import f1_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from motion.audit.designs.roles import Fold
from motion.audit.panel.kernels import Kernels
from motion.audit.panel.probabilities import best_prior
from motion.audit.panel.ridge import KernelRidge, predict_held_out
from tests.audits import ACTION, PERSON, noise


@pytest.mark.parametrize(
    ("train", "test"),
    [(np.arange(60), np.arange(60, 72)), (np.arange(6, 60), np.arange(6))],
    ids=["the test clips", "the first training person, held out"],
)
def test_a_smoother_predicts_as_scikit_learn_does(train, test):
    kernel = Kernels.from_features(noise(), ACTION).plain.astype(float)
    values = noise(1)[:, 0]
    ridge = KernelRidge(ACTION, PERSON, rows_per_clip=1, scored_rows=np.zeros_like(ACTION))
    fold = Fold(train=np.arange(60), test=np.arange(60, 72))
    predicted = ridge.smoother(kernel, fold, penalty=0.3) @ values[:60]

    reference = ReferenceRidge(0.3, kernel="precomputed")
    reference.fit(kernel[np.ix_(train, train)], values[train])
    expected = reference.predict(kernel[np.ix_(test, train)])
    np.testing.assert_allclose(predicted[test], expected, atol=1e-4)


def test_groups_of_any_size_and_order_are_held_out_as_scikit_learn_would():
    groups = np.array([7, 2, 7, 5, 2, 9, 7, 1, 1, 4])
    kernel = noise()[:10] @ noise()[:10].T
    values = noise(1)[:10, :2]
    inverse = np.linalg.inv(kernel + 0.3 * np.eye(10))
    reference = ReferenceRidge(0.3, kernel="precomputed")
    expected = cross_val_predict(reference, kernel, values, groups=groups, cv=LeaveOneGroupOut())
    held_out = predict_held_out(inverse, inverse @ values, values, groups)
    np.testing.assert_allclose(held_out, expected, atol=1e-9)


def test_a_tables_attacker_stops_guessing_a_rare_value_too_often():
    rng = np.random.default_rng(0)
    values = (rng.random(4000) < 0.05).astype(int)
    logits = np.c_[np.zeros(4000), 1.5 * (rng.normal(size=4000) + 1.5 * (values - 0.5))]
    prior = best_prior(logits[:2000], values[:2000])
    plain = f1_score(values[2000:], logits[2000:].argmax(1), average="macro")
    with_prior = f1_score(values[2000:], (logits[2000:] + prior).argmax(1), average="macro")
    assert with_prior > plain + 0.08
