"""What can be guessed of a label or an attribute without looking at the clip."""

from collections import Counter, defaultdict

import numpy as np

from motion.core.baselines import ACTION_ONLY, ALWAYS_POSITIVE
from motion.core.clips import Clip, value_order
from motion.core.errors import InputError
from motion.core.scores import Scores, label_of

POSITIVE = "1"  # how a yes-or-no attribute says yes


def baseline_scores(
    baseline: str, train: list[Clip], test: list[Clip], targets: list[str]
) -> Scores:
    """Score each class by its share of the training list.

    Args:
        baseline: `majority` goes by the whole list. `action_only` goes by the clips of the test
            clip's true action, or by the whole list if there are none. `always_positive` says 1.
        train: The training list.
        test: The clips to score.
        targets: Attributes, or `label`.

    Returns:
        Scores whose classes are in rising order, so that ties go to the lower.

    Raises:
        InputError: No training clip has a value for one of the targets.
    """
    classes = {}
    probabilities = {}
    for target in targets:
        by_action = _count_by_action(train, target)
        if baseline == ALWAYS_POSITIVE:
            overall = Counter([POSITIVE])
        else:
            overall = sum(by_action.values(), Counter())
        classes[target] = sorted(overall, key=value_order)

        rows = []
        for clip in test:
            tally = by_action.get(clip.label, overall) if baseline == ACTION_ONLY else overall
            rows.append([tally[value] for value in classes[target]])
        counts = np.array(rows)
        probabilities[target] = counts / counts.sum(axis=1, keepdims=True)
    return Scores([clip.id for clip in test], classes, probabilities)


def _count_by_action(train: list[Clip], target: str) -> dict[str, Counter[str]]:
    """Count a target's values among the clips of each action."""
    by_action: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clip in train:
        value = label_of(clip, target)
        if value is not None:
            by_action[clip.label][value] += 1
    if not by_action:
        raise InputError(f"no training clip has a value for {target}")
    return by_action
