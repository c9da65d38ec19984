import numpy as np
import torch

from models.cdtd.compare import match_latents, prior_medians
from models.cdtd.model import Representation
from tests.cdtd import SMALL_DYNAMICS


def test_the_median_of_the_next_latent_is_where_the_noise_is_zero():
    model = Representation(SMALL_DYNAMICS, features=6).requires_grad_(False)
    clips = torch.randn(2, 5, 6)
    latents = model.latents(clips)
    domains = model.domains(clips)
    medians = prior_medians(model, latents, domains)
    context = model.context(latents, domains)
    noise, _ = model.transition(medians.flatten(0, 1), context.flatten(0, 1))
    assert noise.abs().max() < 1e-3


def test_matching_undoes_a_shuffle_and_signs():
    base = np.random.default_rng(0).normal(size=(50, 3))
    novel = base[:, [2, 0, 1]] * [1, -1, 1]
    order, signs = match_latents(base, novel)
    np.testing.assert_array_equal(novel[:, order] * signs, base)
