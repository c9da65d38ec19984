import numpy as np
import pytest

from reports.metrics.latents import MeanCorrelationCoefficient


def test_mcc_ignores_order_sign_and_scale_but_not_mixing():
    mcc = MeanCorrelationCoefficient().of_latents
    true = np.random.default_rng(0).normal(size=(20_000, 3, 2))
    assert mcc(true, true[..., ::-1] * [-2, 5] + 1) == pytest.approx(1)
    assert mcc(true, true @ [[1, 1], [1, -1]]) == pytest.approx(0.5**0.5, abs=0.01)
