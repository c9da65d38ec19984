import pytest
import torch

from models.cdtd.layers import DomainEstimator, sparsemax


def test_sparsemax_is_the_projection_onto_the_simplex():
    assert sparsemax(torch.tensor([1.0, 0.6, -1.0])).tolist() == pytest.approx([0.7, 0.3, 0])


def test_the_gradient_of_sparsemax_is_the_numerical_one():
    torch.manual_seed(0)
    scores = torch.randn(4, 6, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(sparsemax, scores)


def test_the_estimators_cell_is_torchs_gru():
    estimator = DomainEstimator(features=6, latents=3, experts=1)
    gru = torch.nn.GRU(3, 3, batch_first=True)
    estimator.from_input.load_state_dict({"weight": gru.weight_ih_l0, "bias": gru.bias_ih_l0})
    estimator.from_state.load_state_dict({"weight": gru.weight_hh_l0, "bias": gru.bias_hh_l0})
    features = torch.randn(2, 5, 6)
    expected, _ = gru(estimator.experts(features))
    torch.testing.assert_close(estimator(features), expected)
