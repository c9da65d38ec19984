import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_limits

from models.descriptors import ridge
from motion.descriptors.fisher import LEVEL

WIDTH = 300


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """At these sizes, more threads only wait for each other."""
    with threadpool_limits(1):
        yield


def make_vectors(n_clips, *, even=0.0, odd=0.0, seed=0):
    """Return vectors whose halves show one of three classes this strongly, and their labels."""
    labels = np.arange(n_clips) % 3
    means = np.random.default_rng(99).normal(size=(3, 2, WIDTH)) * [[even], [odd]]
    noise = np.random.default_rng(seed).normal(size=(n_clips, 2, WIDTH))
    values = (means[labels] + noise) * LEVEL
    return values.clip(-127, 127).astype(np.int8), labels


def fit(streams, labels, folds=None):
    if folds is None:
        folds = np.arange(len(labels)) // 3 % 5
    return ridge.fit_ridge(lambda indices: [stream[indices] for stream in streams], labels, folds)


@pytest.mark.parametrize("block_size", [1024, 32])
def test_the_fit_is_kernel_ridge_regression_however_many_blocks_it_takes(monkeypatch, block_size):
    monkeypatch.setattr(ridge, "BLOCK_SIZE", block_size)
    monkeypatch.setattr("motion.descriptors.classifier._BLOCK_COLUMNS", 128)
    train, labels = make_vectors(120, even=0.2, odd=0.1, seed=120)
    test, _ = make_vectors(30, even=0.2, odd=0.1, seed=30)
    model, tuning = fit([train], labels)

    def kernel(vectors):
        scales = tuning.weights[0] / (2 * WIDTH * LEVEL**2)
        products = np.einsum("ahd,bhd,h->ab", vectors.astype(float), train.astype(float), scales)
        return products + ridge.BIAS

    peer = KernelRidge(alpha=tuning.penalty, kernel="precomputed")
    expected = peer.fit(kernel(train), np.eye(3)[labels]).predict(kernel(test))
    np.testing.assert_allclose(model.logits([test]) / tuning.sharpness, expected, atol=0.02)


def test_no_more_than_a_block_of_vectors_is_held_at_once(monkeypatch):
    monkeypatch.setattr(ridge, "BLOCK_SIZE", 32)
    train, labels = make_vectors(200, even=0.2)
    sizes = []

    def read(indices):
        sizes.append(len(indices))
        return [train[indices]]

    ridge.fit_ridge(read, labels, folds=np.arange(200) % 5)
    assert max(sizes) == 32


@pytest.mark.parametrize(("telling_half", "odd_weights"), [("even", {0, 0.3}), ("odd", {1})])
def test_mirror_images_count_alike_unless_the_classes_tell_left_from_right(
    telling_half, odd_weights
):
    train, labels = make_vectors(150, **{telling_half: 0.12})
    _, tuning = fit([train], labels)
    even, odd = tuning.weights[0]
    assert round(odd / even, 3) in odd_weights


@pytest.mark.parametrize("better", [0, 1])
def test_the_stream_that_tells_more_weighs_more(better):
    streams = []
    for stream in range(2):
        vectors, labels = make_vectors(150, even=0.12 if stream == better else 0, seed=stream)
        streams.append(vectors)
    _, tuning = fit(streams, labels)
    assert tuning.weights[:, 0].argmax() == better


@pytest.mark.parametrize("block_size", [1024, 250])
@pytest.mark.parametrize("signal", [0, 0.07, 0.12])
def test_the_confidence_on_new_clips_is_the_accuracy(monkeypatch, signal, block_size):
    monkeypatch.setattr(ridge, "BLOCK_SIZE", block_size)
    train, labels = make_vectors(600, even=signal, seed=600)
    test, truths = make_vectors(3000, even=signal, seed=3000)
    model, _ = fit([train], labels)
    probabilities = model.probabilities([test])
    accuracy = np.mean(probabilities.argmax(axis=1) == truths)
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.07)


def test_a_few_clips_that_are_all_right_give_no_certainty():
    train, labels = make_vectors(12, even=2)
    model, _ = fit([train], labels)
    assert 0.8 < model.probabilities([train]).max() < 0.99


def test_a_class_of_one_fold_does_not_blunt_the_others():
    train, labels = make_vectors(60, even=1)
    folds = np.arange(60) // 3 % 5
    folds[labels == 2] = 0
    model, _ = fit([train], labels, folds)
    assert model.probabilities([train]).max(axis=1).min() > 0.9


def test_one_clip_of_each_class_is_enough_to_fit():
    train, labels = make_vectors(3, even=1)
    model, _ = fit([train], labels)
    assert model.logits([train]).argmax(axis=1).tolist() == [0, 1, 2]
