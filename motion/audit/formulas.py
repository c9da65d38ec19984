"""The formulas of accuracy and F1, which the audit and `reports/metrics/` share.

They use NumPy alone, since the light install has no scikit-learn. A table's metrics are not
listed here: see `reports/metrics/` to add one.
"""

import numpy as np
from numpy.typing import ArrayLike


def balanced_accuracy(values: np.ndarray, guesses: np.ndarray, n_classes: int) -> np.ndarray:
    """Return each row's mean recall over the classes that it has.

    Args:
        values: The true classes under each of P permutations, [P, N].
        guesses: The guessed ones, [P, N].
        n_classes: Classes count from 0 up to this.
    """
    n_rows = len(values)
    n_bins = n_rows * n_classes
    bins = (values + n_classes * np.arange(n_rows)[:, None]).ravel()
    hits = np.bincount(bins, (guesses == values).ravel(), n_bins).reshape(n_rows, n_classes)
    totals = np.bincount(bins, minlength=n_bins).reshape(n_rows, n_classes)
    return np.sum(hits / totals.clip(1), axis=1) / np.count_nonzero(totals, axis=1)


def balancing_weights(truths: ArrayLike) -> np.ndarray:
    """Return a weight for each of N clips, by which all their true classes count alike."""
    _, class_indices, class_sizes = np.unique(truths, return_inverse=True, return_counts=True)
    return 1 / class_sizes[class_indices]


def percent_right(hits: np.ndarray, weights: np.ndarray) -> float:
    """Return the top-1 in percent. With `balancing_weights`, it is the balanced top-1."""
    return 100 * float(np.average(hits, weights=weights))


def mean_f1(values: np.ndarray, guesses: np.ndarray, classes: np.ndarray) -> float:
    """Return the mean F1 of some classes. One that is neither true nor guessed has the F1 0.

    Args:
        values: The index of each clip's true class, [N].
        guesses: That of its guessed class, [N]. A negative guess is of no class.
        classes: The indices of the classes to average over.
    """
    n_bins = classes.max() + 1
    n_true = np.bincount(values, minlength=n_bins)[classes]
    n_guessed = np.bincount(guesses[guesses >= 0], minlength=n_bins)[classes]
    n_hits = np.bincount(values[guesses == values], minlength=n_bins)[classes]
    return float(np.mean(2 * n_hits / (n_true + n_guessed).clip(1)))


def macro_f1(values: np.ndarray, guesses: np.ndarray) -> float:
    """Return the `mean_f1` of the classes that are among `values`."""
    return mean_f1(values, guesses, np.unique(values))


def chance_macro_f1(shares: np.ndarray, guess: float) -> float:
    """Return the macro-F1 that guessing evenly gets in the long run.

    Args:
        shares: Each class's share of the test clips, which is then its precision.
        guess: The probability with which each class is guessed, which is then its recall.
    """
    return float(np.mean(2 * shares * guess / (shares + guess)))
