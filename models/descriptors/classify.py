"""The job that fits a classifier to training clips' vectors, and scores test clips."""

from collections import defaultdict

import numpy as np
from threadpoolctl import threadpool_limits

from models.core.examples import Example
from models.descriptors.ridge import blind_to, blocks, fit_ridge, testable
from models.descriptors.settings import ScoresSpec
from models.features.files import Features
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.scores import Scores, label_of
from motion.descriptors.classifier import Ridge

GROUP_FOLDS, RUN_FOLDS = 10, 5


def inner_folds(examples: list[Example], labels: np.ndarray, group: str | None) -> np.ndarray:
    """Return each training clip's fold. No two folds share a group, or else a video.

    Where groups are absent, or most classes have only one, each class is cut into runs of
    neighbouring names. Those tend to share a sitting, and dealt apart would flatter the fit.
    """
    groups = [example.attributes.get(group or "", "") for example in examples]
    folds = np.unique(groups, return_inverse=True)[1] % GROUP_FOLDS
    if testable(labels, folds).mean() > 0.5:
        return folds
    videos = [example.id.rpartition("@")[0] or example.id for example in examples]
    if len(set(videos)) < RUN_FOLDS:
        videos = [example.id for example in examples]
    by_class = defaultdict(list)
    for video, label in sorted(dict(zip(videos, labels.tolist(), strict=True)).items()):
        by_class[label].append(video)
    fold_of = {
        video: (place * RUN_FOLDS // len(run) + label * (len(run) < RUN_FOLDS)) % RUN_FOLDS
        for label, run in by_class.items()
        for place, video in enumerate(run)
    }
    return np.array([fold_of[video] for video in videos])


def fit_target(
    train: Features, target: str, group: str | None, blind: bool = False
) -> tuple[list[str], Ridge]:
    """Fit to the examples whose `target` is known, and return its classes too."""
    known = np.flatnonzero([label_of(each, target) is not None for each in train.examples])
    if not len(known):
        raise InputError(f"extraction skipped every training clip that has a {target}")
    examples = [train.examples[n] for n in known]
    classes, labels = np.unique([str(label_of(x, target)) for x in examples], return_inverse=True)
    folds = inner_folds(examples, labels, None if group == target else group)

    def stored(numbers: np.ndarray) -> list[np.ndarray]:
        return train.sets(known[numbers])

    actions = np.unique([str(x.label) for x in examples], return_inverse=True)[1]
    ridge, tuning = fit_ridge(blind_to(actions, stored) if blind else stored, labels, folds)
    print(
        f"{target}: each stream's even and odd weight {tuning.weights.round(2).tolist()},",
        f"penalty {tuning.penalty}, sharpness {tuning.sharpness:.1f}",
    )
    return classes.tolist(), ridge


def main(spec: ScoresSpec, context: Context) -> None:
    train, test = Features(spec.train), Features(spec.test)
    classes, probabilities, size = {}, {}, 0
    with threadpool_limits(context.threads):
        for target in spec.targets:
            classes[target], ridge = fit_target(train, target, spec.group, spec.blind)
            each = [ridge.probabilities(test.sets(x)) for x in blocks(np.arange(len(test)))]
            probabilities[target] = np.concatenate(each)
            size += sum(weights.size for weights in ridge.weights) + ridge.bias.size
    if all(len(values) == 1 for values in classes.values()):
        raise InputError("the training clips that extraction kept all have one value")
    Scores(test.ids, classes, probabilities, {"parameters_adapted": size}).save(context.output)


if __name__ == "__main__":
    run_job(ScoresSpec, main)
