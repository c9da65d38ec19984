"""How flow enters an image model."""

import torch

from models.backbones.image import ImageModel
from models.backbones.settings import Architecture


def flow_model(**settings):
    architecture = Architecture(backbone="image", streams=["flow"], name="test_resnet", **settings)
    return ImageModel(architecture, "flow")


def test_flow_enters_an_image_model_as_x_y_and_magnitude_resized():
    flow = torch.tensor([0.3, -0.4]).view(1, 2, 1, 1).expand(1, 2, 16, 24)
    expected = torch.tensor([0.3, -0.4, 0.5]).view(1, 3, 1, 1).expand(1, 3, 32, 32)
    torch.testing.assert_close(flow_model(image_size=32).as_images(flow), expected)


def test_unit_flow_makes_slow_and_fast_fields_alike_and_leaves_a_still_one_still():
    field = torch.zeros(2, 8, 8)
    field[:, :4, :4] = torch.tensor([0.3, -0.4]).view(2, 1, 1)
    fields = torch.stack([field, field / 10, field * 0])
    fast, slow, still = flow_model(unit_flow=True).as_images(fields)
    torch.testing.assert_close(fast[:, 0, 0], torch.tensor([1.2, -1.6, 2.0]))
    torch.testing.assert_close(slow, fast)
    assert not still.any()
