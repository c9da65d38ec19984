"""Image models that are small enough to train in a test."""

import json

import open_clip
from safetensors.torch import save_file

from tests.tiny_clip import TINY_CLIP

RESNET = {"backbone": "image", "name": "resnet10t", "arguments": {"channels": [8, 8, 16, 16]}}


def write_clip(folder):
    """Write a CLIP model with random weights as open_clip reads it, and return the model."""
    model = open_clip.CLIP(**TINY_CLIP).eval()
    folder.mkdir()
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": TINY_CLIP}))
    return model
