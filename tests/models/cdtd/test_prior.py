import pytest
import torch
from torch.autograd.functional import jacobian
from torch.utils.flop_counter import FlopCounterMode

from models.cdtd.prior import Transition


@pytest.fixture
def prior():
    """A prior of 3 latents and a context of 5, whose weights are far from where they start."""
    torch.manual_seed(0)
    prior = Transition(latents=3, context=5, hidden=8)
    for weight in prior.parameters():
        weight.data += 0.3 * torch.randn_like(weight)
    return prior.double()


def test_the_log_determinant_equals_autograds(prior):
    def to_noise(values, context):
        noise, _ = prior(values[None], context[None])
        return noise[0]

    values = torch.randn(6, 3).double()
    contexts = torch.randn(6, 5).double()
    _, log_slopes = prior(values, contexts)
    for row in range(6):
        by_values, _ = jacobian(to_noise, (values[row], contexts[row]))
        expected = torch.linalg.slogdet(by_values).logabsdet
        torch.testing.assert_close(log_slopes[row].sum(), expected, atol=1e-8, rtol=0)


def test_the_prior_integrates_to_one(prior):
    line = torch.linspace(-60, 60, 60_001).double()
    values = line[:, None].expand(-1, 3)
    for context in torch.randn(3, 5).double():
        with torch.no_grad():
            density = prior.log_density(values, context.expand(len(line), -1)).exp()
        integrals = torch.trapezoid(density, line, dim=0)
        assert integrals.tolist() == pytest.approx([1, 1, 1], abs=1e-4)


def test_the_priors_cost_is_linear_in_the_batch(prior):
    def flops(batch):
        values = torch.randn(batch, 3).double()
        context = torch.randn(batch, 5).double()
        with FlopCounterMode(display=False) as counter:
            prior.log_density(values, context).sum().backward()
        return counter.get_total_flops()

    assert flops(100) == 10 * flops(10)
