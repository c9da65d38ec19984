import pytest
import torch
from torch._subclasses import FakeTensorMode

from models.cdtd.model import Representation
from tests.cdtd import SMALL_DYNAMICS
from workflow.config.layers import load_config


def representation(**changes):
    return Representation(SMALL_DYNAMICS.model_copy(update=changes), features=6)


@pytest.mark.parametrize("prior", ["history_and_domain", "history", "domain", "normal"])
def test_the_elbo_is_float32_under_cudas_autocast(prior):
    """CUDA's autocast, unlike the CPU's, sums in float32. Fake tensors follow it without a GPU."""
    with FakeTensorMode(), torch.device("cuda"), torch.no_grad():
        model = representation(prior=prior)
        torch.set_autocast_enabled("cuda", True)
        try:
            terms = model(torch.randn(2, 5, 6), torch.randn(2, 5, 3))
        finally:
            torch.set_autocast_enabled("cuda", False)
            torch.clear_autocast_cache()
    assert {term.dtype for term in terms.values()} == {torch.float32}


@pytest.mark.parametrize("lag", [1, 2, 3])
def test_the_prior_of_a_frame_is_given_nothing_of_that_frame(lag):
    model = representation(lag=lag)

    def context(clip):
        return model.context(model.latents(clip), model.domains(clip))[0]

    clip = torch.randn(1, 6, 6)
    changed = clip.clone()
    changed[:, 4] += 1
    differs = (context(clip) != context(changed)).any(dim=1)
    assert differs.tolist() == [frame > 4 for frame in range(lag, 6)]


def test_with_no_transition_the_kl_term_is_the_closed_form():
    torch.manual_seed(0)
    model = representation(prior="normal")
    clip = 5 * torch.randn(1, 4, 6)
    terms = model(clip.expand(20_000, -1, -1), torch.randn(20_000, 4, 3))
    mean, log_variance = model.encoder(clip).chunk(2, dim=-1)
    of_all_frames = (mean.square() + log_variance.exp() - 1 - log_variance).sum() / 2
    estimate = terms["kl"] + terms["first_kl"]
    assert estimate.item() == pytest.approx(of_all_frames.item() / 4, rel=0.05)


def test_averaged_errors_leave_the_priors_weight_the_same_at_any_width():
    settings = load_config({}).cdtd.dynamics.model_copy(update={"latents": 3})
    model = Representation(settings, features=600)
    torch.nn.init.zeros_(model.decoder[-1].weight)
    torch.nn.init.zeros_(model.decoder[-1].bias)
    clips = torch.randn(2, 5, 600)
    terms = model(clips, torch.randn(2, 5, 3))
    torch.testing.assert_close(terms["reconstruction"], clips.square().mean())
