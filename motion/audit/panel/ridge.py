"""Kernel ridge regression, with held-out predictions in closed form.

A ridge regression is linear in its training values. So a fit is kept as its smoother matrix, which
gives the predictions for the true values and for any permutation of them.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from motion.audit.designs.roles import Fold

MEAN_PRIOR_VARIANCE = 1e6  # so large that a mean is in effect not penalised


def predict_held_out(
    inverse: np.ndarray, duals: np.ndarray, targets: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Predict each training row from a ridge regression that leaves its whole group out.

    One inverse gives every group's fit, so nothing is fitted again.

    Args:
        inverse: That of the kernel plus the penalty, [R, R].
        duals: The dual coefficients of the fit to all rows, `inverse @ targets`.
        targets: [R, K].
        groups: Each row's, [R].

    Returns:
        Float64 [R, K].
    """
    predictions = targets.astype(np.float64)
    for rows in _rows_of_equal_groups(groups):
        blocks = inverse[rows[:, :, None], rows[:, None, :]]
        predictions[rows] -= np.linalg.solve(blocks, duals[rows])
    return predictions


def _rows_of_equal_groups(groups: np.ndarray) -> list[np.ndarray]:
    """Return the rows [G, size] of all the groups of each size, so that one call can solve them."""
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    return [order[starts[sizes == size, None] + np.arange(size)] for size in np.unique(sizes)]


class KernelRidge(NamedTuple):
    """Kernel ridge regression on N clips, each of which has the same number of rows in a kernel.

    An attacker of single frames trains on several rows of each clip, and is scored on one.

    Attributes:
        actions: Each clip's, as an integer, [N].
        holdout_groups: Clips with the same integer here are held out together, [N].
        rows_per_clip: A clip's rows follow one another.
        scored_rows: Which of its own rows each clip is scored on, [N].
    """

    actions: np.ndarray
    holdout_groups: np.ndarray
    rows_per_clip: int
    scored_rows: np.ndarray

    def mean_kernel(self, *, by_action: bool) -> np.ndarray:
        """Return the kernel that lets a regression fit the mean value, or each action's."""
        groups = self.actions if by_action else np.zeros_like(self.actions)
        groups = groups.repeat(self.rows_per_clip)
        return MEAN_PRIOR_VARIANCE * (1.0 + (groups[:, None] == groups))

    def smoother(self, kernel: np.ndarray, fold: Fold, penalty: float) -> np.ndarray:
        """Fit the regression to a fold.

        Returns:
            How much each training clip's value weighs in each clip's prediction, float32
            [train + test, train]. A training clip's prediction is made without its holdout group.
        """
        n_train = len(fold.train)
        per_clip = self.rows_per_clip
        train_rows = (fold.train[:, None] * per_clip + np.arange(per_clip)).ravel()
        n_rows = len(train_rows)
        system = kernel[np.ix_(train_rows, train_rows)] + penalty * per_clip * np.eye(n_rows)
        inverse = linalg.inv(system, overwrite_a=True, check_finite=False)

        # Each training clip has a target of its own, which is 1 on its rows and 0 on all others.
        targets = np.eye(n_train).repeat(per_clip, axis=0)
        duals = inverse.reshape(n_rows, n_train, per_clip).sum(axis=2)
        groups = self.holdout_groups[fold.train].repeat(per_clip)
        if len(set(groups)) > 1:
            held_out = predict_held_out(inverse, duals, targets, groups)
        else:
            held_out = np.zeros_like(targets)  # nothing would be left to fit

        scored_train_rows = np.arange(n_train) * per_clip + self.scored_rows[fold.train]
        scored_test_rows = fold.test * per_clip + self.scored_rows[fold.test]
        tested = kernel[np.ix_(scored_test_rows, train_rows)] @ duals
        return np.concatenate([held_out[scored_train_rows], tested], dtype=np.float32)
