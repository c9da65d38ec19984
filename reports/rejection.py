"""The errors of calling motion unknown, by a threshold on its best class's probability."""

import numpy as np

from motion.core.scores import LABEL, unknown_threshold
from reports import intervals
from reports.outcomes import Outcome, groups_of

PARTS = 10


def figures(known: list[Outcome], unseen: list[Outcome], group: str | None) -> dict[str, float]:
    """Return each metric in percent. `unseen` are tests on classes that a fit was not shown.

    A clip of a `known` class is judged by the threshold that other groups' clips give.
    """
    best, groups = _best(known, group)
    threshold, (strange, their_groups) = unknown_threshold(best), _best(unseen, group)
    errors = {"missed_unknown": (strange >= threshold, their_groups)}
    if (parts := np.unique(groups, return_inverse=True)[1] % PARTS).any():
        others = np.array([unknown_threshold(best[parts != n]) for n in range(parts.max() + 1)])
        errors["false_unknown"] = best < others[parts], groups
    found = {"unknown_below": 100 * threshold}
    for name, (wrong, members) in errors.items():
        low, high = intervals.by_groups(wrong, members)
        found |= {name: 100 * float(wrong.mean()), f"{name}_low": low, f"{name}_high": high}
    return found


def _best(each: list[Outcome], group: str | None) -> tuple[np.ndarray, list[str]]:
    groups = groups_of(each, group)
    best = np.concatenate([scores.probabilities[LABEL].max(axis=1) for scores, _ in each])
    return best, [groups[name] for scores, _ in each for name in scores.ids]
