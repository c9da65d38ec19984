"""The job that fits a logistic regression on frozen features, and scores test clips with it."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from models.examples import one_moment
from models.features.files import Features
from models.features.settings import ProbeSpec
from motion.errors import InputError
from motion.job import Context, run_job
from motion.scores import Scores


class Linear(NamedTuple):
    classes: list[str]
    weight: np.ndarray  # [classes, width]
    bias: np.ndarray


def fit_probe(clips: Features, view: str = "clip") -> Linear:
    """Fit to each clip's largest features over time, or to each of its frames. Nothing is tuned."""
    features, labels = clips.array(), np.array([example.label for example in clips.examples])
    if len(set(labels)) < 2:
        raise InputError(f"every training clip has the one value {labels[0]}")
    if view == "clip":
        rows = features.max(axis=1)
    else:
        rows, labels = np.concatenate(features), labels.repeat(features.shape[1])
    scaler = StandardScaler().fit(rows)
    model = LogisticRegression(class_weight="balanced", max_iter=2000)
    model.fit(scaler.transform(rows), labels)
    weight = model.coef_ / scaler.scale_
    bias = model.intercept_ - weight @ scaler.mean_
    if len(model.classes_) == 2:  # scikit-learn keeps only the second class's row
        weight, bias = np.pad(weight, ((1, 0), (0, 0))), np.pad(bias, (1, 0))
    return Linear(model.classes_.tolist(), weight, bias)


def main(spec: ProbeSpec, context: Context) -> None:
    with threadpool_limits(context.threads):
        probe, tested = fit_probe(Features(spec.train), spec.view), Features(spec.test)
    features = tested.array()
    steps = (one_moment(tested.examples, spec.seed)[:, 0] * features.shape[1]).astype(int)
    rows = features.max(axis=1) if spec.view == "clip" else features[np.arange(len(steps)), steps]
    scores = softmax(rows @ probe.weight.T + probe.bias, axis=1)
    ids = [example.id for example in tested.examples]
    Scores(ids, {spec.question: probe.classes}, {spec.question: scores}).save(context.output)


if __name__ == "__main__":
    run_job(ProbeSpec, main)
