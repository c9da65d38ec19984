"""The published models that the papers use, with their real weights."""

import numpy as np
import pytest
import timm
import torch

from models.backbones import download
from models.networks.encoder import Encoder
from models.text.bank import build_bank
from models.text.encoders import load_encoder
from models.text.settings import TextSpec
from motion.core.job import Context
from workflow.config.layers import load_config

pytestmark = pytest.mark.slow
PAPER = load_config({"preset": "paper"})


def test_clips_text_encoder_knows_which_actions_are_alike():
    classes = ["ride_bike", "PlayingGuitar", "brush_hair", "combing", "cycling", "strumming"]
    spec = TextSpec(encoder=PAPER.text.encoder, templates=PAPER.text.templates, classes=classes)
    vectors = build_bank(spec, load_encoder(spec.encoder))["vectors"]
    assert vectors.shape == (6, 512)
    similarities = vectors[:3] @ vectors[3:].T
    assert similarities.argmax(1).tolist() == [1, 2, 0]


@pytest.mark.parametrize(("size", "arguments"), [(224, {}), (96, {"dynamic_img_size": True})])
@torch.no_grad()
def test_deit_gives_timms_own_features_at_any_size(tmp_path, size, arguments):
    model = PAPER.models["vit_rgb"].architecture
    model = model.parse(dict(model) | {"image_size": size, "arguments": arguments}, "")
    download.main(model, Context(tmp_path / "weights"))
    encoder = Encoder(model).eval()
    encoder.load_published(tmp_path / "weights")
    theirs = timm.create_model(model.name, pretrained=True, num_classes=0, img_size=size).eval()
    mean = torch.tensor(theirs.pretrained_cfg["mean"]).view(3, 1, 1)
    std = torch.tensor(theirs.pretrained_cfg["std"]).view(3, 1, 1)
    frames = torch.rand(2, 3, size, size)
    ours = encoder({"rgb": frames[:, :, None]})
    assert ours.shape == (2, 384)
    np.testing.assert_allclose(ours, theirs((frames - mean) / std), atol=1e-3)
