import pytest
import torch
from torch import nn
from torch.profiler import profile

from models.features import winograd
from models.features.cpu import FastCpuLayers


@pytest.fixture(autouse=True)
def frozen_on_one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with torch.no_grad():
        yield
    torch.set_num_threads(threads)


def operators_of(layer, inputs):
    with profile() as recorded, FastCpuLayers():
        layer(inputs)
    return {event.name for event in recorded.events()}


@pytest.mark.parametrize("shape", [(8,), (3, 8), (2, 5, 8)])
@pytest.mark.parametrize("bias", [True, False])
def test_a_linear_layer_gives_the_same_outputs(shape, bias):
    layer = nn.Linear(8, 4, bias)
    inputs = torch.randn(shape[::-1]).permute(*reversed(range(len(shape))))  # not contiguous
    with FastCpuLayers():
        outputs = layer(inputs)
    torch.testing.assert_close(outputs, layer(inputs))


@pytest.mark.parametrize("size", [(1, 1), (7, 7), (8, 12), (14, 5)])
@pytest.mark.parametrize("bias", [True, False])
def test_a_wide_convolution_gives_the_same_outputs(size, bias, monkeypatch):
    monkeypatch.setattr(winograd, "TILES_AT_ONCE", 12)  # so that the last part is a short one
    layers = nn.Sequential(
        nn.Conv2d(128, 144, 3, padding=1, bias=bias), nn.Conv2d(144, 128, 3, padding=1, bias=bias)
    )
    images = torch.randn(5, 128, *size)
    with FastCpuLayers():
        outputs = layers(images)
    torch.testing.assert_close(outputs, layers(images), atol=2e-5, rtol=0)


def test_those_layers_do_take_the_faster_way():
    convolution = nn.Conv2d(128, 128, 3, padding=1)
    assert "aten::convolution" not in operators_of(convolution, torch.ones(1, 128, 4, 4))
    assert "aten::mkldnn_convolution" in operators_of(nn.Linear(8, 4), torch.ones(3, 8))


@pytest.mark.parametrize(
    "change", [{"stride": 2}, {"padding": 0}, {"dilation": 2}, {"groups": 2}, {"kernel_size": 1}]
)
def test_any_other_convolution_is_left_to_torch(change):
    layer = nn.Conv2d(256, 256, **{"kernel_size": 3, "padding": 1} | change)
    assert "aten::convolution" in operators_of(layer, torch.ones(1, 256, 6, 6))


def test_channels_that_fill_no_whole_vectors_are_left_to_torch():
    layer = nn.Conv2d(128, 130, 3, padding=1)
    assert "aten::convolution" in operators_of(layer, torch.ones(1, 128, 6, 6))


def test_a_model_that_learns_still_gets_its_gradients():
    layer = nn.Conv2d(128, 128, 3, padding=1)
    with torch.enable_grad(), FastCpuLayers():
        layer(torch.ones(1, 128, 4, 4)).sum().backward()
    assert layer.bias.grad.tolist() == [16] * 128


def test_a_last_short_batch_gives_the_same_outputs():
    layers = nn.Sequential(nn.Conv2d(128, 128, 3, padding=1), nn.Flatten(), nn.Linear(128 * 25, 4))
    batches = torch.randn(5, 128, 5, 5).split(3)
    with FastCpuLayers():
        outputs = [layers(batch) for batch in batches]
    torch.testing.assert_close(outputs, [layers(batch) for batch in batches], atol=2e-5, rtol=0)
