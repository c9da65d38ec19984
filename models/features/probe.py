"""The job that fits a logistic regression on frozen features, and scores test clips with it."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from models.examples import Listed, one_moment
from models.features.files import Features
from models.features.settings import ProbeSpec
from motion.errors import InputError
from motion.job import Context, run_job
from motion.scores import Scores


class Linear(NamedTuple):
    classes: list[str]
    weight: np.ndarray  # [classes, width]
    bias: np.ndarray


def _without(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Project out the directions in which the groups' means differ."""
    means = np.stack([rows[groups == group].mean(axis=0) for group in np.unique(groups)])
    return rows - rows @ np.linalg.pinv(means, rtol=1e-4) @ means


def fit_probe(clips: Features, view: str = "clip", actions: Listed | None = None) -> Linear:
    """Fit to each clip's largest features over time, or to each of its frames. Nothing is tuned."""
    features, labels = clips.array(), np.array([example.label for example in clips.examples])
    if len(set(labels)) < 2:
        raise InputError(f"every training clip has the one value {labels[0]}")
    rows = features.max(axis=1) if view == "clip" else np.concatenate(features)
    each, scaler = len(rows) // len(labels), StandardScaler()
    rows = scaler.fit_transform(rows)
    if actions:
        known = {example.id: example.label for example in actions.examples()}
        rows = _without(rows, np.array([known[x.id] for x in clips.examples]).repeat(each))
    # The weights lie in the span of the rows, so they too ignore whatever was removed.
    model = LogisticRegression(class_weight="balanced", max_iter=2000).fit(
        rows, labels.repeat(each)
    )
    weight = model.coef_ / scaler.scale_
    bias = model.intercept_ - weight @ scaler.mean_
    if len(model.classes_) == 2:  # scikit-learn keeps only the second class's row
        weight, bias = np.pad(weight, ((1, 0), (0, 0))), np.pad(bias, (1, 0))
    return Linear(model.classes_.tolist(), weight, bias)


def main(spec: ProbeSpec, context: Context) -> None:
    with threadpool_limits(context.threads):
        probe = fit_probe(Features(spec.train), spec.view, spec.actions)
        tested = Features(spec.test)
    features = tested.array()
    steps = (one_moment(tested.examples, spec.seed)[:, 0] * features.shape[1]).astype(int)
    rows = features.max(axis=1) if spec.view == "clip" else features[np.arange(len(steps)), steps]
    scores = softmax(rows @ probe.weight.T + probe.bias, axis=1)
    ids = [example.id for example in tested.examples]
    Scores(ids, {spec.question: probe.classes}, {spec.question: scores}).save(context.output)


if __name__ == "__main__":
    run_job(ProbeSpec, main)
