"""The job that fits a classifier to training clips' vectors, and scores test clips."""

import numpy as np
from threadpoolctl import threadpool_limits

from models.core.examples import known_labels
from models.descriptors.folds import inner_folds
from models.descriptors.ridge import fit_ridge, split_into_blocks
from models.descriptors.settings import ScoresSpec
from models.features.files import Features
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.scores import Scores
from motion.descriptors.classifier import Ridge


def fit_target(train: Features, target: str, group: str | None) -> tuple[list[str], Ridge]:
    """Fit a classifier to predict `target`, from the clips that have a value of it.

    Args:
        train: The training clips' vectors.
        target: `label`, or an attribute.
        group: The attribute that the inner folds keep apart, unless it is the target.

    Returns:
        The target's values, in the order of the classifier's outputs, and the classifier.

    Raises:
        InputError: No clip has a value.
    """
    known, values = known_labels(train.examples, target)
    examples = [train.examples[index] for index in known]
    classes, labels = np.unique(values, return_inverse=True)
    folds = inner_folds(examples, labels, None if group == target else group)

    def read_vectors(indices: np.ndarray) -> list[np.ndarray]:
        return train.sets(known[indices])

    ridge, tuning = fit_ridge(read_vectors, labels, folds)
    log.info(
        f"{target}: each stream's even and odd weight {tuning.weights.round(2).tolist()}, "
        f"penalty {tuning.penalty}, sharpness {tuning.sharpness:.1f}"
    )
    return classes.tolist(), ridge


def _score(ridge: Ridge, test: Features) -> np.ndarray:
    """Return probabilities [clips, classes]. Only one block of vectors is in memory at a time."""
    blocks = split_into_blocks(np.arange(len(test)))
    return np.concatenate([ridge.probabilities(test.sets(block)) for block in blocks])


def main(spec: ScoresSpec, context: Context) -> None:
    """Fit a classifier for each target, and save their scores of the test clips."""
    train = Features(spec.train)
    test = Features(spec.test)
    classes = {}
    probabilities = {}
    n_parameters = 0
    with threadpool_limits(context.threads):
        for target in spec.targets:
            classes[target], ridge = fit_target(train, target, spec.group)
            probabilities[target] = _score(ridge, test)
            n_parameters += sum(weights.size for weights in ridge.weights) + ridge.bias.size
    if all(len(values) == 1 for values in classes.values()):
        raise InputError("the training clips that extraction kept all have one value")
    facts = {"parameters_adapted": n_parameters}
    Scores(test.ids, classes, probabilities, facts).save(context.output)


if __name__ == "__main__":
    run_job(ScoresSpec, main)
