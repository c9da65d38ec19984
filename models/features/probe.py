"""The linear probe: a logistic regression on frozen features. Its job fits it, and scores clips."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from models.core.examples import Example, scored_moments
from models.features.episodes import draw_episodes, save_episodes
from models.features.files import Features
from models.features.settings import Pooling, ProbeSpec
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.core.scores import Scores, label_of


class Probe(NamedTuple):
    classes: list[str]
    weight: np.ndarray  # [classes, width]
    bias: np.ndarray

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """Return [N, classes] for `rows` [N, R, width]: the mean over each clip's rows."""
        return np.mean(softmax(rows @ self.weight.T + self.bias, axis=-1), axis=1)

    @property
    def size(self) -> int:
        return self.weight.size + self.bias.size


def pooled(features: np.ndarray, pooling: Pooling) -> np.ndarray:
    """Return the rows [N, R, width] that stand for each clip: one, or one for each frame."""
    if pooling == "none":
        return features
    return (features.max(axis=1) if pooling == "max" else features.mean(axis=1))[:, None]


def fit_probe(rows: np.ndarray, labels: np.ndarray, actions: np.ndarray | None = None) -> Probe:
    """Fit to `rows` [N, R, width] and their clips' `labels` [N]. Nothing is tuned.

    What tells the clips' `actions` apart is removed first, if they are given.
    """
    each, scaler = rows.shape[1], StandardScaler()
    if len(values := np.unique(labels)) == 1:
        return Probe(values.tolist(), np.zeros((1, rows.shape[2])), np.zeros(1))
    rows = scaler.fit_transform(rows.reshape(-1, rows.shape[2]))
    if actions is not None:
        rows = _without(rows, actions.repeat(each))
    # The weights lie in the span of the rows, so they too ignore whatever was removed.
    model = LogisticRegression(class_weight="balanced", max_iter=2000)
    model.fit(rows, labels.repeat(each))
    weight = model.coef_ / scaler.scale_
    bias = model.intercept_ - weight @ scaler.mean_
    if len(model.classes_) == 2:  # scikit-learn keeps only the second class's row
        weight, bias = np.pad(weight, ((1, 0), (0, 0))), np.pad(bias, (1, 0))
    return Probe(model.classes_.tolist(), weight, bias)


def fit_target(rows: np.ndarray, examples: list[Example], target: str, blind: bool) -> Probe:
    """Fit to the examples whose `target` is known."""
    labels = [label_of(example, target) for example in examples]
    known = [n for n, label in enumerate(labels) if label is not None]
    if not known:
        raise InputError(f"extraction skipped every training clip that has a {target}")
    actions = np.array([examples[n].label for n in known]) if blind else None
    return fit_probe(rows[known], np.array([labels[n] for n in known]), actions)


def _without(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Project out the directions in which the groups' means differ."""
    means = np.stack([rows[groups == group].mean(axis=0) for group in np.unique(groups)])
    return rows - rows @ np.linalg.pinv(means, rtol=1e-4) @ means


def main(spec: ProbeSpec, context: Context) -> None:
    problem, train = spec.problem, Features(spec.problem.pool)
    rows = pooled(train.array(), spec.pooling)
    with threadpool_limits(context.threads):
        if not problem.queries:
            episodes = draw_episodes(train, problem, spec.seed)
            fits = [
                fit_probe(rows[each.support], each.labels)
                for each in progress(episodes, len(episodes), "episode")
            ]
            scores = [
                fit.probabilities(rows[each.queries])
                for fit, each in zip(fits, episodes, strict=True)
            ]
            facts = {"parameters_adapted": fits[0].size}
            save_episodes(context.output, train.ids, problem, episodes, scores, facts)
            return
        probes = {x: fit_target(rows, train.examples, x, spec.blind) for x in spec.targets}
    if all(len(probe.classes) == 1 for probe in probes.values()):
        raise InputError("the training clips that extraction kept all have one value")
    tested = Features(problem.queries)
    rows = pooled(tested.array(), spec.pooling)
    if spec.pooling == "none":
        moments = scored_moments(tested.examples, spec.frames, spec.seed)
        steps = (moments * rows.shape[1]).astype(int)
        rows = rows[np.arange(len(rows))[:, None], steps]
    Scores(
        tested.ids,
        {target: probe.classes for target, probe in probes.items()},
        {target: probe.probabilities(rows) for target, probe in probes.items()},
        {"parameters_adapted": sum(probe.size for probe in probes.values())},
    ).save(context.output)


if __name__ == "__main__":
    run_job(ProbeSpec, main)
