"""Count which classes were taken for which."""

from collections import Counter

from reports.forms.base import Splits
from reports.forms.scores import load_trials
from reports.specs.table import Cell

ClassPair = tuple[str, str]  # a true class, and the guess


def count_guesses(cell: Cell, splits: Splits) -> Counter[ClassPair]:
    """Count each pair of a true class and a guess, over all trials of a cell's first target."""
    counts: Counter[ClassPair] = Counter()
    for trial in load_trials(cell, cell.trials, splits):
        for prediction in trial.predictions(cell.targets[0]):
            counts[prediction.truth, prediction.guess] += 1
    return counts


def class_accuracies(counts: Counter[ClassPair]) -> dict[str, float]:
    """Return the top-1 of each true class, in percent."""
    class_sizes: Counter[str] = Counter()
    for (truth, _), count in counts.items():
        class_sizes[truth] += count
    return {name: 100 * counts[name, name] / size for name, size in class_sizes.items()}


def commonest_mistakes(counts: Counter[ClassPair], limit: int) -> list[tuple[ClassPair, int]]:
    """Return at most `limit` pairs whose guess is wrong, with their counts, the commonest first."""
    mistakes = [((truth, guess), n) for (truth, guess), n in counts.most_common() if truth != guess]
    return mistakes[:limit]
