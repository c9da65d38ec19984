"""How well classes were guessed, from 0 to 1. The light install has no scikit-learn for these."""

import numpy as np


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


def macro_f1(values: np.ndarray, guesses: np.ndarray) -> float:
    """Return the mean F1 over the classes among `values` [N]. A negative guess is of no class."""
    n_true = np.bincount(values)
    n_guessed = np.bincount(guesses[guesses >= 0], minlength=len(n_true))
    n_hits = np.bincount(values[guesses == values], minlength=len(n_true))
    present = np.flatnonzero(n_true)
    return float(np.mean(2 * n_hits[present] / (n_true[present] + n_guessed[present])))


def by_chance(shares: np.ndarray, guess: float) -> dict[str, float]:
    """Return what guessing evenly gets in the long run, by the name of each metric.

    Args:
        shares: Each class's share of the test clips.
        guess: The probability with which each class is guessed.
    """
    f1 = 2 * shares * guess / (shares + guess)
    return {"top1": guess, "balanced_top1": guess, "macro_f1": float(np.mean(f1))}
