"""Sharing BatchNorm's statistics among ranks."""

import pytest
import timm
import torch
from torch import nn

from models.training.batch_norm import share_statistics
from motion import InputError


def test_shared_statistics_leave_a_timm_model_the_same_function():
    model = timm.create_model("test_efficientnet")
    images = torch.randn(4, 3, 32, 32)
    outputs = model(images)
    keys = list(model.state_dict())
    share_statistics(model)
    assert not any(isinstance(layer, nn.BatchNorm2d) for layer in model.modules())
    torch.testing.assert_close(model(images), outputs)
    assert list(model.state_dict()) == keys


def test_a_batch_norm_that_sharing_would_change_is_refused():
    class Rectified(nn.BatchNorm1d):
        def forward(self, values):
            return super().forward(values).relu()

    with pytest.raises(InputError, match="0 is a BatchNorm with a `forward` of its own"):
        share_statistics(nn.Sequential(Rectified(2)))
