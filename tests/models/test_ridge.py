import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from models.core.examples import Example
from models.descriptors import ridge
from models.descriptors.classify import inner_folds
from models.descriptors.ridge import fit_ridge
from motion.descriptors.fisher import LEVEL

WIDTH = 300


def clips(count, *, even=0.0, odd=0.0, seed=0, classes=3):
    """Return vectors whose halves show their class this strongly, and their labels."""
    rng, labels = np.random.default_rng(seed), np.arange(count) % classes
    means = np.random.default_rng(99).normal(size=(classes, 2, WIDTH)) * [[even], [odd]]
    values = (means[labels] + rng.normal(size=(count, 2, WIDTH))) * LEVEL
    return values.clip(-127, 127).astype(np.int8), labels


def fitted(streams, labels, folds=None):
    folds = np.arange(len(labels)) // 3 % 5 if folds is None else folds
    return fit_ridge(lambda numbers: [each[numbers] for each in streams], labels, folds)


@pytest.mark.parametrize("block", [1024, 32])
def test_the_fit_is_kernel_ridge_regression_however_many_blocks_it_takes(monkeypatch, block):
    monkeypatch.setattr(ridge, "BLOCK", block)
    monkeypatch.setattr("motion.descriptors.classifier._COLUMNS", 128)
    (train, labels), (test, _) = (clips(n, even=0.2, odd=0.1, seed=n) for n in (120, 30))
    model, tuning = fitted([train], labels)

    def kernel(rows):
        scale = tuning.weights[0] / (2 * WIDTH * LEVEL**2)
        return np.einsum("ahd,bhd,h->ab", rows / 1, train / 1, scale) + ridge.BIAS

    peer = KernelRidge(alpha=tuning.penalty, kernel="precomputed")
    expected = peer.fit(kernel(train), np.eye(3)[labels]).predict(kernel(test))
    np.testing.assert_allclose(model.logits([test]) / tuning.sharpness, expected, atol=0.02)


@pytest.mark.parametrize("block", [1024, 32])
def test_a_blind_fit_gives_no_weight_to_the_actions_and_still_names_people(monkeypatch, block):
    monkeypatch.setattr(ridge, "BLOCK", block)
    (train, people), (test, tested) = (clips(90, even=0.3, seed=seed) for seed in (0, 1))
    actions = (np.arange(90) // 3 % 4 <= people).astype(int)  # some people do one more often
    train = train // 2 + (actions[:, None, None] * np.arange(WIDTH) % 40).astype(np.int8)
    vectors = ridge.blind_to(actions, lambda numbers: [train[numbers]])
    model, _ = fit_ridge(vectors, people, np.arange(90) // 6 % 5)
    means = np.stack([train[actions == action].mean(axis=0) for action in (0, 1)])
    np.testing.assert_allclose(model.logits([means]) - model.bias, 0, atol=1e-2)
    plain, _ = fitted([train], people)
    assert abs(plain.logits([means]) - plain.bias).max() > 0.1
    assert (model.logits([test // 2]).argmax(axis=1) == tested).mean() > 0.9


def test_no_more_than_a_block_of_vectors_is_held_at_once(monkeypatch):
    monkeypatch.setattr(ridge, "BLOCK", 32)
    (train, labels), asked = clips(200, even=0.2), []
    fit_ridge(lambda n: asked.append(len(n)) or [train[n]], labels, np.arange(200) % 5)
    assert max(asked) == 32


@pytest.mark.parametrize(("shown", "weights"), [("even", {0, 0.3}), ("odd", {1})])
def test_mirror_images_count_alike_unless_the_classes_tell_left_from_right(shown, weights):
    train, labels = clips(150, **{shown: 0.12})
    ((even, odd),) = fitted([train], labels)[1].weights
    assert round(odd / even, 3) in weights


@pytest.mark.parametrize("better", [0, 1])
def test_the_stream_that_tells_more_weighs_more(better):
    streams = [clips(150, even=0.12 * (n == better), seed=n)[0] for n in range(2)]
    assert fitted(streams, np.arange(150) % 3)[1].weights[:, 0].argmax() == better


@pytest.mark.parametrize("block", [1024, 250])
@pytest.mark.parametrize("signal", [0, 0.07, 0.12])
def test_the_confidence_on_new_clips_is_the_accuracy(monkeypatch, signal, block):
    monkeypatch.setattr(ridge, "BLOCK", block)
    (train, labels), (test, right) = (clips(n, even=signal, seed=n) for n in (600, 3000))
    probabilities = fitted([train], labels)[0].probabilities([test])
    accuracy = np.mean(probabilities.argmax(axis=1) == right)
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.07)


def test_a_few_clips_that_are_all_right_give_no_certainty():
    train, labels = clips(12, even=2)
    assert 0.8 < fitted([train], labels)[0].probabilities([train]).max() < 0.99


def test_a_class_of_one_fold_does_not_blunt_the_others():
    train, labels = clips(60, even=1)
    folds = np.where(labels == 2, 0, np.arange(60) // 3 % 5)
    assert fitted([train], labels, folds)[0].probabilities([train]).max(axis=1).min() > 0.9


def test_one_clip_of_each_class_is_enough_to_fit():
    train, labels = clips(3, even=1)
    assert fitted([train], labels)[0].logits([train]).argmax(axis=1).tolist() == [0, 1, 2]


def test_inner_folds_keep_groups_apart_or_else_videos_and_neighbouring_names():
    examples = [
        Example(f"v{n // 2:02}@{n}-{n + 1}", "", None, {"who": "abc"[n % 3], "all": "x"})
        for n in range(40)
    ]
    labels = np.arange(40) // 20
    assert inner_folds(examples, labels, "who").tolist() == [n % 3 for n in range(40)]
    for group in (None, "all"):
        assert inner_folds(examples, labels, group).tolist() == [n % 20 // 4 for n in range(40)]
