"""A compute node may have no network, so building a backbone must not need one."""

import json

import pytest
from huggingface_hub import hf_hub_download

from tests.projects import run, warm_python

PRINT_MEAN = """
import sys
from models.backbones.base import build_backbone
from models.backbones.settings import Architecture
settings = Architecture.model_validate_json(sys.argv[1])
print(f"{build_backbone(settings, 'rgb').mean.flatten()[0]:.2f}")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backbone", "name", "weights", "mean"),
    [
        ("clip", "ViT-B-32-quickgelu", "openai", "0.48"),
        ("clip", "MobileCLIP-S1", "datacompdr", "0.00"),  # its tag has a mean of its own
        ("clip", "roberta-ViT-B-32", "laion2b_s12b_b32k", "0.48"),
        ("image", "hf-hub:timm/resnet18.a1_in1k", None, "0.49"),
    ],
)
def test_a_published_backbone_is_built_offline(tmp_path, backbone, name, weights, mean):
    hf_hub_download("timm/resnet18.a1_in1k", "config.json")
    settings = {"backbone": backbone, "streams": ["rgb"], "name": name, "weights": weights}
    output = run(*warm_python(), "-c", PRINT_MEAN, json.dumps(settings), cwd=tmp_path)
    assert output.split()[-1] == mean


@pytest.mark.slow
def test_the_jobs_of_these_tests_are_offline(tmp_path):
    with pytest.raises(AssertionError, match="this job is offline"):
        run(*warm_python(), "-c", "import socket; socket.getaddrinfo('localhost', 1)", cwd=tmp_path)
