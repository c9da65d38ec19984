"""How alike each two clips are to an attacker, and the ridge regressions on that.

A ridge regression is linear in its training values. So a fit is kept as a matrix, which gives the
predictions for the true values and for any permutation of them.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from motion.audit.design import Fold

# A column's scale is its deviation plus this share of the mean one, so that noise stays small.
FLOOR = 0.3
FREE = 1e6  # the prior variance of a mean: in effect, it is not penalised
ROUNDING = 1e-4
FEW = 64  # columns. With no more, the length of a row is a cue, and is kept
# What is tried: whether each action's mean is removed, an RBF's sharpness or 0, and the penalty.
CHOICES = [(True, 2, 0.03), (True, 0, 0.1), (True, 0, 2.0), (False, 2, 0.03), (False, 0, 0.1)]


class Kernels(NamedTuple):
    """The products [R, R] of rows of length about 1: around their mean, and each action's."""

    plain: np.ndarray
    blind: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, actions: np.ndarray) -> Self:
        """`rows` is [R, D]. This uses all clips, as a recipient can, and none of their values."""
        return cls(_products(rows, np.zeros_like(actions)), _products(rows, actions))


def _products(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    rows = rows.astype(np.float32)
    known, members = ~np.isnan(rows), sparse.csr_array(groups == np.unique(groups)[:, None])
    rows[~known] = 0
    members = members.astype(np.float32)
    rows -= members.T @ ((members @ rows) / (members @ known).clip(1))
    rows *= known
    deviations = np.sqrt(np.einsum("nd,nd->d", rows, rows) / len(rows))
    rows /= deviations + FLOOR * deviations.mean() + 1e-6
    squares = np.einsum("nd,nd->n", rows, rows)[:, None]
    rows /= np.sqrt(squares if rows.shape[1] > FEW else squares.mean()) + 1e-3
    return rows @ rows.T


def rbf(products: np.ndarray, sharpness: float) -> np.ndarray:
    squares = products.diagonal()
    return np.exp(sharpness * (products - (squares + squares[:, None]) / 2))


class Rows(NamedTuple):
    """Each clip has `each` rows of features, one after another, and is scored on the row `shown`.

    All three arrays have an entry for each clip.
    """

    each: int
    shown: np.ndarray
    actions: np.ndarray
    held_with: np.ndarray

    def fits(
        self, kernels: Kernels, fold: Fold, baselines: list[np.ndarray]
    ) -> Iterator[np.ndarray]:
        """Yield the fit of each of `CHOICES`, less what `baselines` know without features."""
        for blind, sharpness, penalty in CHOICES:
            kernel = kernels.blind if blind else kernels.plain
            kernel = rbf(kernel, sharpness) if sharpness else kernel
            fit = self.fit(kernel + self.means(blind), fold, penalty) - baselines[blind]
            # What an empty cue leaves is the negative of a baseline. Where each person does each
            # action once, that would name people by who is missing from the training clips.
            yield fit * (np.abs(fit).max() > ROUNDING)

    def baselines(self, fold: Fold) -> list[np.ndarray]:
        """Return the fits of the mean value, and of each action's."""
        return [self.fit(self.means(by_action), fold, 0.1) for by_action in (False, True)]

    def means(self, by_action: bool) -> np.ndarray:
        actions = self.actions.repeat(self.each) * by_action
        return FREE * (1.0 + (actions[:, None] == actions))

    def fit(self, kernel: np.ndarray, fold: Fold, penalty: float) -> np.ndarray:
        """Return [train + test, train]: how each training value weighs in each clip's prediction.

        A training clip's comes from a fit without it, and without all that are held with it.
        """
        rows = (fold.train[:, None] * self.each + np.arange(self.each)).ravel()
        system = kernel[np.ix_(rows, rows)] + penalty * self.each * np.eye(len(rows))
        inverse = linalg.inv(system, overwrite_a=True, check_finite=False)
        duals = inverse.reshape(len(rows), -1, self.each).sum(axis=2)
        held_out = np.eye(len(fold.train)).repeat(self.each, axis=0)
        groups = self.held_with[fold.train].repeat(self.each)
        for group in np.unique(groups):
            at = np.flatnonzero(groups == group)
            held_out[at] -= np.linalg.solve(inverse[np.ix_(at, at)], duals[at])
        held_out *= len(set(groups)) > 1  # with nothing left to fit, only rounding remains
        own = np.arange(len(fold.train)) * self.each + self.shown[fold.train]
        tested = kernel[np.ix_(fold.test * self.each + self.shown[fold.test], rows)] @ duals
        return np.concatenate([held_out[own], tested], dtype=np.float32)
