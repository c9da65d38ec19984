"""The linear probe: a logistic regression on frozen features. Its job fits it, and scores clips."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from models.core.examples import Example, evaluation_moments, known_labels
from models.features.episodes import draw_episodes, save_episodes
from models.features.files import Features
from models.features.settings import FeatureSource, Pooling, ProbeSpec
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.core.scores import Scores

MAX_ITERATIONS = 2000


class Probe(NamedTuple):
    """A fitted linear classifier, with `weight` [classes, width] and `bias` [classes]."""

    classes: list[str]
    weight: np.ndarray
    bias: np.ndarray

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """Return [N, classes] for `rows` [N, R, width]: the mean over each clip's R rows."""
        logits = rows @ self.weight.T + self.bias
        return np.mean(softmax(logits, axis=-1), axis=1)

    @property
    def n_parameters(self) -> int:
        """The number of weights and biases."""
        return self.weight.size + self.bias.size


def pool_steps(features: np.ndarray, pooling: Pooling) -> np.ndarray:
    """Turn features [N, steps, width] into the rows [N, R, width] that a probe sees.

    R is 1, or with no pooling the number of steps.
    """
    if pooling == "max":
        return features.max(axis=1, keepdims=True)
    if pooling == "mean":
        return features.mean(axis=1, keepdims=True)
    return features


def fit_probe(rows: np.ndarray, labels: np.ndarray) -> Probe:
    """Fit a probe in which all classes count alike. It has no setting to tune.

    Args:
        rows: [N, R, width]. Each of a clip's R rows is a training sample.
        labels: Each clip's class, [N].
    """
    _, rows_per_clip, width = rows.shape
    classes = np.unique(labels)
    if len(classes) == 1:
        return Probe(classes.tolist(), weight=np.zeros((1, width)), bias=np.zeros(1))

    scaler = StandardScaler()
    samples = scaler.fit_transform(rows.reshape(-1, width))
    model = LogisticRegression(class_weight="balanced", max_iter=MAX_ITERATIONS)
    model.fit(samples, labels.repeat(rows_per_clip))

    # Fold the scaling into the weights, so that the probe takes features as they are.
    weight = model.coef_ / scaler.scale_
    bias = model.intercept_ - weight @ scaler.mean_
    if len(classes) == 2:  # scikit-learn keeps only the second class's row; the first is zero
        weight = np.pad(weight, ((1, 0), (0, 0)))
        bias = np.pad(bias, (1, 0))
    return Probe(classes.tolist(), weight, bias)


def fit_target(
    rows: np.ndarray,
    examples: list[Example],
    target: str,
) -> Probe:
    """Fit a probe to predict `target`, from the examples that have a value of it.

    Args:
        rows: What `pool_steps` gives for all the examples.
        examples: The training clips.
        target: `label`, or an attribute.

    Raises:
        InputError: No example has a value.
    """
    known, labels = known_labels(examples, target)
    return fit_probe(rows[known], np.array(labels))


def _score_episodes(spec: ProbeSpec, context: Context) -> None:
    """Fit a probe to each episode's support clips, and save its scores of the queries."""
    pool = Features(spec.problem.pool)
    rows = pool_steps(pool.array(), spec.pooling)
    episodes = draw_episodes(pool, spec.problem, spec.seed)
    scores = []
    with threadpool_limits(context.threads):
        for episode in progress(episodes, len(episodes), "episode"):
            probe = fit_probe(rows[episode.support], episode.labels)
            scores.append(probe.probabilities(rows[episode.queries]))
    facts = {"parameters_adapted": probe.n_parameters}  # the same in every episode
    save_episodes(context.output, pool.ids, spec.problem, episodes, scores, facts)


def _score_queries(spec: ProbeSpec, queries: FeatureSource, context: Context) -> None:
    """Fit a probe for each target to the whole pool, and save their scores of the queries."""
    train = Features(spec.problem.pool)
    rows = pool_steps(train.array(), spec.pooling)
    with threadpool_limits(context.threads):
        probes = {target: fit_target(rows, train.examples, target) for target in spec.targets}
    if all(len(probe.classes) == 1 for probe in probes.values()):
        raise InputError("the training clips that extraction kept all have one value")

    test = Features(queries)
    rows = pool_steps(test.array(), spec.pooling)
    if spec.pooling == "none":
        # It has learnt from all frames, but is tested on those that every such attacker sees.
        moments = evaluation_moments(test.examples, spec.frames, spec.seed)
        steps = (moments * rows.shape[1]).astype(int)
        rows = np.take_along_axis(rows, steps[:, :, None], axis=1)
    Scores(
        ids=test.ids,
        classes={target: probe.classes for target, probe in probes.items()},
        probabilities={target: probe.probabilities(rows) for target, probe in probes.items()},
        facts={"parameters_adapted": sum(probe.n_parameters for probe in probes.values())},
    ).save(context.output)


def main(spec: ProbeSpec, context: Context) -> None:
    """Score the problem's queries, or its episodes if it has none."""
    if spec.problem.queries:
        _score_queries(spec, spec.problem.queries, context)
    else:
        _score_episodes(spec, context)


if __name__ == "__main__":
    run_job(ProbeSpec, main)
