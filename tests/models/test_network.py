import copy
import json

import pytest
import torch
import torchvision
from safetensors.torch import load_file
from torch.utils.flop_counter import FlopCounterMode

from models.backbones.i3d import I3D
from models.backbones.image import ImageModel
from models.backbones.r2plus1d import R2Plus1D
from models.core.settings import Architecture, NetworkConfig
from models.networks.network import Encoder, Network
from motion import InputError
from tests.runs import CLASSES, ENCODER, network_config, text_bank

SHAPES = {"flow": (1, 2, 128, 112, 112), "mhi": (1, 1, 32, 224, 224), "rgb": (1, 3, 16, 224, 224)}
INPUTS = {"flow": torch.rand(2, 2, 6, 24, 24), "mhi": torch.rand(2, 1, 4, 36, 36)}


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
    plan = NetworkConfig(
        architecture=architecture | {"padding": "same"},
        streams={},
        crops={},
        classes=list(map(str, range(400))),
    )
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        bank = {"vectors": torch.empty(400, 512), "shares": torch.empty(400, 400)}
        network = Network(plan, bank if plan.architecture.text_aligned else None).eval()
        network({kind: torch.empty(SHAPES[kind]) for kind in plan.architecture.streams})
    assert sum(p.numel() for p in network.parameters()) / 1e6 == pytest.approx(millions, abs=0.06)
    assert counter.get_total_flops() / 2e9 == pytest.approx(gmacs, rel=0.02)


def test_r2plus1d_takes_torchvisions_weights_and_gives_its_features():
    theirs, ours = torchvision.models.video.r2plus1d_18().eval(), R2Plus1D().eval()
    theirs.fc = torch.nn.Identity()
    ours.model.load_state_dict(theirs.state_dict())
    clip = torch.rand(1, 3, 4, 32, 32)
    normalised = (
        clip - torch.tensor([0.43216, 0.394666, 0.37645]).view(3, 1, 1, 1)
    ) / torch.tensor([0.22803, 0.22145, 0.216989]).view(3, 1, 1, 1)
    torch.testing.assert_close(ours(clip).mean(1), theirs(normalised), atol=1e-4, rtol=1e-4)


def test_flow_enters_an_image_model_as_x_y_and_magnitude_resized():
    architecture = Architecture(
        backbone="image", streams=["flow"], name="test_resnet", image_size=32
    )
    flow = torch.tensor([0.3, -0.4]).view(1, 2, 1, 1).expand(1, 2, 16, 24)
    images = ImageModel(architecture, "flow").as_images(flow)
    torch.testing.assert_close(
        images, torch.tensor([0.3, -0.4, 0.5]).view(1, 3, 1, 1).expand(1, 3, 32, 32)
    )


def test_unit_flow_makes_slow_and_fast_fields_alike_and_leaves_a_still_one_still():
    architecture = Architecture(
        backbone="image", streams=["flow"], name="test_resnet", unit_flow=True
    )
    field = torch.zeros(2, 8, 8)
    field[:, :4, :4] = torch.tensor([0.3, -0.4]).view(2, 1, 1)
    fields = torch.stack([field, field / 10, field * 0])
    fast, slow, still = ImageModel(architecture, "flow").as_images(fields)
    torch.testing.assert_close(fast[:, 0, 0], torch.tensor([1.2, -1.6, 2.0]))
    torch.testing.assert_close(slow, fast)
    assert not still.any()


def test_eq_9_picks_the_class_of_the_nearest_prototype(tmp_path):
    bank = load_file(text_bank(tmp_path / "bank"))
    network = Network(network_config(classes=CLASSES, text_encoder=ENCODER), bank).eval()
    label, first, second = bank["vectors"][[1, 5, 6]]
    output = network.text_head.project[1]
    output.weight.data.zero_()
    output.bias.data = 7 * (label / 2 + (first + second) / 4)
    assert network.predict(INPUTS)["label"].argmax(1).tolist() == [1, 1]


def test_a_yes_or_no_attribute_has_one_output_and_a_sigmoid():
    network = Network(network_config(attributes={"tall": ["0", "1"], "way": CLASSES})).eval()
    outputs, predicted = network.attribute_head(network(INPUTS)), network.predict(INPUTS)
    torch.testing.assert_close(predicted["tall"][:, 1], outputs[:, 0].sigmoid())
    torch.testing.assert_close(predicted["way"], outputs[:, 1:].softmax(1))


@pytest.mark.parametrize(
    "heads",
    [
        {"classes": CLASSES, "text_encoder": ENCODER, "adapter": True},
        {"attributes": {"z": CLASSES, "a": ["0", "1"]}},
    ],
)
def test_a_saved_model_gives_the_same_scores(tmp_path, heads):
    bank = load_file(text_bank(tmp_path / "bank")) if "classes" in heads else None
    network = Network(network_config(**heads), bank).eval()
    network.save(tmp_path / "model")
    torch.testing.assert_close(
        Network.load(tmp_path / "model").eval().predict(INPUTS), network.predict(INPUTS)
    )
    path = tmp_path / "model/model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2, "novelty": 1}))
    with pytest.raises(InputError, match=r"model format 2.*Upgrade"):
        Network.load(tmp_path / "model")


def i3d(**settings):
    return I3D(
        Architecture(backbone="i3d", streams=["flow"], **{"width": 0.125} | settings), "flow"
    )


@pytest.mark.parametrize("frames", range(1, 10))
@pytest.mark.parametrize("settings", [{}, {"padding": "same"}, {"compact": True}])
def test_the_stems_gradient_is_right_for_clips_shorter_than_its_kernel(frames, settings):
    stem = i3d(**settings).layers[0][0]
    exact = copy.deepcopy(stem).double()  # oneDNN leaves float64 to torch's own kernels
    clips = torch.randn(3, stem.in_channels, frames, 24, 24)
    clips = clips.contiguous(memory_format=torch.channels_last_3d)
    stem(clips).square().sum().backward()
    exact(clips.double()).square().sum().backward()
    torch.testing.assert_close(stem.weight.grad.double(), exact.weight.grad, atol=1e-2, rtol=1e-3)


def test_same_padding_puts_the_odd_one_after_in_the_stem_and_the_strided_pools():
    layers = i3d(padding="same").layers
    clips, stem = torch.randn(1, 2, 8, 16, 16), layers[0][0]
    padded = torch.nn.functional.pad(clips, (2, 3, 2, 3, 2, 3))
    torch.testing.assert_close(stem(clips), torch.conv3d(padded, stem.weight, stride=2))
    # A window of three starts at each even pixel, so the last of those wins on a rising ramp.
    for pool in (layers[1], layers[4], layers[7]):
        for width, wanted in ((8, [2, 4, 6, 7]), (7, [2, 4, 6, 6])):
            ramp = torch.arange(float(width)).expand(1, 1, 2, 2, width)
            assert pool(ramp)[0, 0, 0, 0].tolist() == wanted


def test_first_weights_and_batch_norm_are_the_authors():
    torch.manual_seed(0)
    config = NetworkConfig(
        architecture={"backbone": "i3d", "streams": ["flow"], "width": 0.5},
        streams={},
        crops={},
        classes=list(map(str, range(40))),
        adapter=True,
    )
    network = Network(config, {"vectors": torch.eye(40, 512), "shares": torch.eye(40)})
    convolution, norm, _ = network.encoder.backbones["flow"].layers[3]
    assert convolution.weight.std().item() == pytest.approx((2 / (96 * 27)) ** 0.5, rel=0.02)
    assert (norm.momentum, norm.eps) == (0.01, 0.001)
    encoder, text = network.encoder, network.text_head
    linear = (encoder.projections["flow"], encoder.fusion, text.project[1], network.class_head[1])
    assert [x.weight.std().item() for x in linear] == pytest.approx([0.02] * 4, rel=0.03)
    adapter = (text.adapter.shift[1], text.adapter.shift[3])
    bounds = [gain * (6 / (512 + 256)) ** 0.5 for gain in (0.5, 0.02)]
    assert [x.weight.abs().max().item() for x in adapter] == pytest.approx(bounds, rel=0.01)
    assert not any(x.bias.any() for x in (*linear, *adapter))


@pytest.mark.parametrize(("absent", "share"), [("zeros", 0.5), ("ignored", 1)])
def test_an_absent_stream_counts_as_zeros_in_the_mean_unless_a_model_says_otherwise(absent, share):
    architecture = Architecture(backbone="i3d", streams=["flow"], width=0.1, absent_stream=absent)
    encoder = Encoder(architecture)
    features = torch.rand(2, encoder.backbones["flow"].features)
    wanted = encoder.fusion(share * encoder.projections["flow"](features))
    torch.testing.assert_close(encoder.fuse({"flow": features}), wanted)


def test_the_class_head_can_predict_and_other_classes_still_go_by_their_texts(tmp_path):
    bank = load_file(text_bank(tmp_path / "bank"))
    config = network_config(classes=CLASSES, text_encoder=ENCODER, predicting_head="class")
    network = Network(config, bank).eval()
    scores = network.predict(INPUTS)
    assert torch.equal(scores["label"], scores["class head"])
    network.use_classes(CLASSES[:2], bank | {"shares": bank["shares"][:2]})
    assert network.predict(INPUTS)["label"].shape == (2, 2)
