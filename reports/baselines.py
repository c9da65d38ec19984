"""What can be guessed of an attribute without looking at the clip."""

from collections import Counter, defaultdict

import numpy as np

from motion.core.clips import Clip, value_order
from motion.core.errors import InputError
from motion.core.scores import Scores, label_of


def baseline_scores(name: str, train: list[Clip], test: list[Clip], targets: list[str]) -> Scores:
    """Score each class by its share of the training list: all of it, or the clip's true action's.

    Classes are in rising order, so ties go to the lower. An unseen action gets the overall shares.
    """
    classes, probabilities = {}, {}
    for target in targets:
        by_action: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for clip in train:
            if (value := label_of(clip, target)) is not None:
                by_action[clip.label][value] += 1
        if not by_action:
            raise InputError(f"no training clip has a value for {target}")
        overall = Counter("1") if name == "always_positive" else sum(by_action.values(), Counter())
        classes[target] = sorted(overall, key=value_order)
        tallies = [
            by_action.get(c.label, overall) if name == "action_only" else overall for c in test
        ]
        counts = np.array([[tally[value] for value in classes[target]] for tally in tallies])
        probabilities[target] = counts / counts.sum(axis=1, keepdims=True)
    return Scores([clip.id for clip in test], classes, probabilities)
