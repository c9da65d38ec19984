"""The text head and its adapter."""

from math import sqrt

import pytest
import torch
from torch.nn.functional import normalize

from models.networks.heads import Adapter, TextHead


def test_a_prototype_is_the_weighted_mean_of_the_texts_of_its_class():
    vectors = torch.tensor([[1.0, 0], [0, 1], [0.6, 0.8], [-1, 0]])
    shares = torch.tensor([[0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5]])
    head = TextHead(2, {"vectors": vectors, "shares": shares}, adapter=False)
    assert head.prototypes()[0].tolist() == pytest.approx([2 / sqrt(5), 1 / sqrt(5)])


def test_the_logit_scale_is_capped_at_100():
    head = TextHead(1, {"vectors": torch.ones(1, 1), "shares": torch.ones(1, 1)}, adapter=False)
    head.log_scale.data.fill_(9)
    assert head.logits(torch.ones(1, 1), head.texts()).item() == 100


def test_the_adapter_starts_near_the_identity_and_keeps_unit_length():
    frozen = normalize(torch.randn(5, 512))
    adapted = Adapter(512)(frozen)
    assert 0 < (adapted - frozen).norm(dim=1).max() < 0.01
    assert adapted.norm(dim=1).tolist() == pytest.approx([1] * 5)


@pytest.mark.parametrize(("index", "gain"), [(1, 0.5), (3, 0.02)])
def test_the_adapters_first_weights_are_xavier_uniform_with_the_authors_gains(index, gain):
    layer = Adapter(512).shift[index]
    bound = gain * sqrt(6 / (512 + 256))
    assert layer.weight.abs().max().item() == pytest.approx(bound, rel=0.01)
    assert not layer.bias.any()
