"""The losses, against values that were worked by hand."""

from math import exp, log, sqrt

import pytest
import torch
from torch import tensor

from models.networks.heads import TextHead
from models.training import losses


def test_eq_7_is_the_soft_cross_entropy_over_the_whole_bank():
    # Two classes, each a label and one description. The clip is of class 0.
    vectors = tensor([[1.0, 0], [0, 1], [0.6, 0.8], [-1, 0]])
    shares = tensor([[0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5]])
    head = TextHead(2, {"vectors": vectors, "shares": shares}, adapter=False)
    logits = head.logits(tensor([[3.0, 4.0]]), head.texts())
    scaled = [cosine / 0.07 for cosine in (0.6, 0.8, 1.0, -0.6)]
    expected = log(sum(map(exp, scaled))) - 0.5 * scaled[0] - 0.5 * scaled[2]
    loss = losses.multi_positive_loss(logits, tensor([[1.0, 0]]), shares)
    assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_the_adapters_penalty_is_the_mean_squared_distance():
    assert losses.adapter_penalty(tensor([[1.0, 0], [0, 1]]), tensor([[0.0, 1], [0, 1]])) == 1


def test_mixing_is_one_less_the_cosine_of_the_blends():
    videos = tensor([[1.0, 0], [0, 1]])
    texts = tensor([[1.0, 0], [1, 0]])
    # The blended videos are (0.75, 0.25) and (0.5, 0.5); both blended texts are (1, 0).
    loss = losses.mixing_loss(videos, texts, tensor([1, 0]), tensor([[0.75], [0.5]]))
    assert loss.item() == pytest.approx(1 - (3 / sqrt(10) + 1 / sqrt(2)) / 2)


@pytest.mark.parametrize(("semantic", "expected"), [(True, {1, 2, 3}), (False, {1, 2, 3, 4, 5})])
def test_a_partner_is_another_member_and_if_semantic_one_of_the_three_nearest(semantic, expected):
    torch.manual_seed(0)
    angles = torch.arange(6) * 0.3
    texts = torch.stack([angles.cos(), angles.sin()], dim=1)
    partners = {losses.draw_mixing_partners(texts, semantic)[0].item() for _ in range(100)}
    assert partners == expected


def test_mixing_shares_have_the_variance_of_beta_04():
    torch.manual_seed(0)
    variance = losses.draw_mixing_shares(20_000).var().item()
    assert variance == pytest.approx(1 / (4 * (2 * 0.4 + 1)), rel=0.03)


def test_entropy_is_in_nats():
    logits = tensor([[0.0, 0, 0, 0], [99, 0, 0, 0]])
    assert losses.entropy(logits).item() == pytest.approx(log(4) / 2)


def test_reversal_keeps_the_value_and_turns_the_gradient():
    features = tensor([2.0, -1.0], requires_grad=True)
    reversed_features = losses.reverse_gradient(features, 0.25)
    reversed_features.square().sum().backward()
    assert reversed_features.tolist() == [2, -1]
    assert features.grad.tolist() == [-1, 0.5]


@pytest.mark.parametrize(("progress", "strength"), [(0, 0), (0.1, 0.462117), (1, 0.999909)])
def test_reversal_grows_stronger_over_the_training(progress, strength):
    assert losses.reversal_strength(progress) == pytest.approx(strength, abs=1e-6)
