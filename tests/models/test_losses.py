from math import exp, log, sqrt

import pytest
import torch
from torch import tensor

from models.networks.network import Adapter, TextHead
from models.training import losses


def test_eq_7_is_the_soft_cross_entropy_over_the_whole_bank():
    # Two classes, each a label and one description. The clip is of class 0.
    vectors = tensor([[1.0, 0], [0, 1], [0.6, 0.8], [-1, 0]])
    shares = tensor([[0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5]])
    head = TextHead(2, {"vectors": vectors, "shares": shares}, adapter=False)
    logits = head.logits(tensor([[3.0, 4.0]]), head.texts())
    scaled = [cosine / 0.07 for cosine in (0.6, 0.8, 1.0, -0.6)]
    expected = log(sum(map(exp, scaled))) - 0.5 * scaled[0] - 0.5 * scaled[2]
    assert losses.multi_positive(logits, tensor([[1.0, 0]]), shares).item() == pytest.approx(
        expected, rel=1e-5
    )
    assert head.prototypes()[0].tolist() == pytest.approx([2 / sqrt(5), 1 / sqrt(5)])


def test_the_logit_scale_is_capped_at_100():
    head = TextHead(1, {"vectors": torch.ones(1, 1), "shares": torch.ones(1, 1)}, adapter=False)
    head.log_scale.data.fill_(9)
    assert head.logits(torch.ones(1, 1), head.texts()).item() == 100


def test_the_adapter_starts_near_the_identity_and_keeps_unit_length():
    frozen = torch.nn.functional.normalize(torch.randn(5, 512))
    adapted = Adapter(512)(frozen)
    assert 0 < (adapted - frozen).norm(dim=1).max() < 0.01
    assert adapted.norm(dim=1).tolist() == pytest.approx([1] * 5)


def test_the_adapters_penalty_is_the_mean_squared_distance():
    assert losses.adapter_penalty(tensor([[1.0, 0], [0, 1]]), tensor([[0.0, 1], [0, 1]])) == 1


def test_mixing_is_one_less_the_cosine_of_the_blends():
    videos, texts = tensor([[1.0, 0], [0, 1]]), tensor([[1.0, 0], [1, 0]])
    # The blended videos are (0.75, 0.25) and (0.5, 0.5); both blended texts are (1, 0).
    loss = losses.mixing(videos, texts, tensor([1, 0]), tensor([[0.75], [0.5]]))
    assert loss.item() == pytest.approx(1 - (3 / sqrt(10) + 1 / sqrt(2)) / 2)


@pytest.mark.parametrize(("semantic", "expected"), [(True, {1, 2, 3}), (False, {1, 2, 3, 4, 5})])
def test_a_partner_is_another_member_and_if_semantic_one_of_the_three_nearest(semantic, expected):
    torch.manual_seed(0)
    angles = torch.arange(6) * 0.3
    texts = torch.stack([angles.cos(), angles.sin()], dim=1)
    assert {losses.mixing_partners(texts, semantic)[0].item() for _ in range(100)} == expected


def test_mixing_shares_have_the_variance_of_beta_04():
    torch.manual_seed(0)
    assert losses.mixing_shares(20_000).var().item() == pytest.approx(
        1 / (4 * (2 * 0.4 + 1)), rel=0.03
    )


def test_entropy_is_in_nats():
    assert losses.entropy(tensor([[0.0, 0, 0, 0], [99, 0, 0, 0]])).item() == pytest.approx(
        log(4) / 2
    )


def test_reversal_keeps_the_value_and_turns_the_gradient():
    x = tensor([2.0, -1.0], requires_grad=True)
    y = losses.reverse_gradient(x, 0.25)
    y.square().sum().backward()
    assert (y.tolist(), x.grad.tolist()) == ([2, -1], [-1, 0.5])
    assert [losses.reversal_strength(p) for p in (0, 0.1, 1)] == pytest.approx(
        [0, 0.462117, 0.999909], abs=1e-6
    )
