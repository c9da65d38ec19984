"""The whole network: its size, its predictions, and saving it."""

import json

import pytest
import torch
from safetensors.torch import load_file
from torch.utils.flop_counter import FlopCounterMode

from models.backbones.settings import Architecture
from models.networks.encoder import Encoder
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from motion import InputError
from tests.runs import CLASSES, ENCODER, ONE_LAYER, network_config, text_bank

FULL_SIZES = {
    "flow": (1, 2, 128, 112, 112),
    "mhi": (1, 1, 32, 224, 224),
    "rgb": (1, 3, 16, 224, 224),
}
INPUTS = {"flow": torch.rand(2, 2, 6, 24, 24), "mhi": torch.rand(2, 1, 4, 36, 36)}


@pytest.fixture
def bank(tmp_path):
    return load_file(text_bank(tmp_path / "bank"))


def config_with_classes(architecture, n_classes):
    classes = [str(number) for number in range(n_classes)]
    return NetworkConfig(architecture=architecture, streams={}, crops={}, classes=classes)


@pytest.mark.parametrize(
    ("architecture", "millions", "gmacs"),
    [
        ({"backbone": "i3d", "streams": ["flow"]}, 13.5, 51),
        ({"backbone": "i3d", "streams": ["flow", "mhi"]}, 26.3, 98),
        ({"backbone": "i3d", "streams": ["flow"], "flow_stem": "as_published"}, 13.5, 93),
        ({"backbone": "i3d", "streams": ["flow", "mhi"], "flow_stem": "as_published"}, 26.3, 140),
        ({"backbone": "r2plus1d", "streams": ["rgb"]}, 31.5, 162),
    ],
)
def test_full_size_models_have_the_papers_parameters_and_cost(architecture, millions, gmacs):
    config = config_with_classes(architecture | {"padding": "same"}, 400)
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        bank = {"vectors": torch.empty(400, 512), "shares": torch.empty(400, 400)}
        network = Network(config, bank if config.architecture.text_aligned else None).eval()
        network({kind: torch.empty(FULL_SIZES[kind]) for kind in config.architecture.streams})
    n_parameters = sum(weight.numel() for weight in network.parameters())
    assert n_parameters / 1e6 == pytest.approx(millions, abs=0.06)
    assert counter.get_total_flops() / 2e9 == pytest.approx(gmacs, rel=0.02)


def test_eq_9_picks_the_class_of_the_nearest_prototype(bank):
    network = Network(network_config(ONE_LAYER, classes=CLASSES, text_encoder=ENCODER), bank).eval()
    name, first, second = bank["vectors"][[1, 5, 6]]  # the texts of class 1
    output = network.text_head.project[1]
    output.weight.data.zero_()
    output.bias.data = 7 * (name / 2 + (first + second) / 4)
    assert network.predict(INPUTS)["label"].argmax(1).tolist() == [1, 1]


def test_a_yes_or_no_attribute_has_one_output_and_a_sigmoid():
    config = network_config(ONE_LAYER, attributes={"tall": ["0", "1"], "way": CLASSES})
    network = Network(config).eval()
    outputs = network.attribute_head(network(INPUTS))
    predicted = network.predict(INPUTS)
    torch.testing.assert_close(predicted["tall"][:, 1], outputs[:, 0].sigmoid())
    torch.testing.assert_close(predicted["way"], outputs[:, 1:].softmax(1))


@pytest.mark.parametrize(
    "heads",
    [
        {"classes": CLASSES, "text_encoder": ENCODER, "adapter": True},
        {"backbone": ONE_LAYER, "attributes": {"z": CLASSES, "a": ["0", "1"]}},
    ],
)
def test_a_saved_model_gives_the_same_scores(tmp_path, bank, heads):
    network = Network(network_config(**heads), bank if "classes" in heads else None).eval()
    network.save(tmp_path / "model")
    loaded = Network.load(tmp_path / "model").eval()
    torch.testing.assert_close(loaded.predict(INPUTS), network.predict(INPUTS))


def test_a_model_of_a_later_format_is_refused(tmp_path):
    Network(network_config(ONE_LAYER, classes=CLASSES)).save(tmp_path)
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2, "novelty": 1}))
    with pytest.raises(InputError, match=r"model format 2.*Upgrade"):
        Network.load(tmp_path)


def test_the_linear_layers_first_weights_are_the_authors():
    torch.manual_seed(0)
    architecture = {"backbone": ONE_LAYER, "streams": ["flow"], "arguments": {"features": 64}}
    bank = {"vectors": torch.eye(40, 512), "shares": torch.eye(40)}
    network = Network(config_with_classes(architecture, 40), bank)
    names = ["encoder.projections.flow", "encoder.fusion", "text_head.project.1", "class_head.1"]
    for name in names:
        layer = network.get_submodule(name)
        assert layer.weight.std().item() == pytest.approx(0.02, rel=0.03), name
        assert not layer.bias.any(), name


@pytest.mark.parametrize(("absent", "share"), [("zeros", 0.5), ("ignored", 1)])
def test_an_absent_stream_counts_as_zeros_in_the_mean_unless_a_model_says_otherwise(absent, share):
    encoder = Encoder(Architecture(backbone=ONE_LAYER, streams=["flow"], absent_stream=absent))
    features = torch.rand(2, encoder.backbones["flow"].features)
    expected = encoder.fusion(share * encoder.projections["flow"](features))
    torch.testing.assert_close(encoder.fuse({"flow": features}), expected)


def test_the_class_head_can_predict_and_other_classes_still_go_by_their_texts(bank):
    config = network_config(
        ONE_LAYER, classes=CLASSES, text_encoder=ENCODER, predicting_head="class"
    )
    network = Network(config, bank).eval()
    scores = network.predict(INPUTS)
    assert torch.equal(scores["label"], scores["class head"])
    network.use_classes(CLASSES[:2], bank | {"shares": bank["shares"][:2]})
    assert network.predict(INPUTS)["label"].shape == (2, 2)
