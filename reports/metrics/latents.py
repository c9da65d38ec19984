"""How well CDTD recovers the latents of a generated process."""

import numpy as np

from reports.metrics.base import Metric


class MeanCorrelationCoefficient(Metric):
    """The mean absolute correlation of true and learnt latents, once they are best paired."""

    name = "mcc"
    title = "MCC"
    decimals = 3

    def of_latents(self, true: np.ndarray, learnt: np.ndarray) -> float:
        """Return the metric from 0 to 1. Both arrays are [..., latents]."""
        from scipy.optimize import linear_sum_assignment

        n_true = true.shape[-1]
        true_series = true.reshape(-1, n_true).T
        learnt_series = learnt.reshape(-1, learnt.shape[-1]).T
        true_by_learnt = np.corrcoef(true_series, learnt_series)[:n_true, n_true:]
        correlations = np.nan_to_num(np.abs(true_by_learnt))
        best_pairs = linear_sum_assignment(-correlations)
        return float(correlations[best_pairs].sum() / n_true)
