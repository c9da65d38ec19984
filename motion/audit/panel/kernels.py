"""How alike each two clips are to a cue."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

# A feature's scale is its deviation plus this share of the mean one, so that noise stays small.
SCALE_FLOOR = 0.3
# With no more features than this, the length of a row tells something, and is kept.
MAX_UNNORMALISED_FEATURES = 64


class Kernels(NamedTuple):
    """The linear kernels [R, R] of a cue's R rows of features, each of about length 1.

    Attributes:
        plain: Of the rows less their mean.
        action_blind: Of the rows less their action's mean. Actions differ more than people do, and
            would hide them.
    """

    plain: np.ndarray
    action_blind: np.ndarray

    @classmethod
    def from_features(cls, features: np.ndarray, actions: np.ndarray) -> Self:
        """Compute the kernels from all clips, as a recipient can, and from none of their values.

        Args:
            features: [R, D], with NaN for what a row does not show.
            actions: Each row's action, as an integer, [R].
        """
        return cls(
            plain=_linear_kernel(features, np.zeros_like(actions)),
            action_blind=_linear_kernel(features, actions),
        )


def gaussian_kernel(linear: np.ndarray, sharpness: float) -> np.ndarray:
    """Return exp(-sharpness * distance² / 2) for each two rows, given their linear kernel."""
    squared_norms = linear.diagonal()
    return np.exp(sharpness * (linear - (squared_norms + squared_norms[:, None]) / 2))


def _linear_kernel(features: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Centre the rows within their groups, scale them, and return their inner products."""
    rows = _centre(features, groups)
    deviations = np.sqrt(np.einsum("nd,nd->d", rows, rows) / len(rows))
    rows /= deviations + SCALE_FLOOR * deviations.mean() + 1e-6
    squared_norms = np.einsum("nd,nd->n", rows, rows)[:, None]
    if rows.shape[1] <= MAX_UNNORMALISED_FEATURES:
        squared_norms = squared_norms.mean()
    rows /= np.sqrt(squared_norms) + 1e-3
    return rows @ rows.T


def _centre(features: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the rows less their group's mean, as float32. What was NaN becomes 0."""
    rows = features.astype(np.float32)
    is_known = ~np.isnan(rows)
    rows[~is_known] = 0
    membership = sparse.csr_array(groups == np.unique(groups)[:, None]).astype(np.float32)
    group_means = (membership @ rows) / (membership @ is_known).clip(1)
    rows -= membership.T @ group_means
    rows *= is_known
    return rows
