"""ONNX graphs of saved networks. Studies' own are held to their evaluations in tests/workflow/."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch
from platformdirs import user_cache_path

import motion
from motion import InputError
from motion.cli import predict_main as main
from motion.predict.saved.graph import open_graph
from motion.predict.saved.loader import open_any_model, open_model
from tests.footage import sliding, write_video
from tests.own_backbone import Tiny
from tests.saved import OWN, STREAMS, write_network
from workflow.jobs.environment import PROJECT

VIT = {"depth": 1, "embed_dim": 24, "num_heads": 2, "img_size": 32}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = write_network(tmp_path_factory.mktemp("own"), ["flow", "mhi"], backbone=OWN)
    with pytest.raises(SystemExit, match="Pass --trust"):
        main(["--upgrade", str(folder)])
    main(["--upgrade", str(folder), "--trust", OWN])
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "architecture"),
    [
        ("mhi", {"backbone": "x3d", "width": 0.25, "depth": 0.2}),
        (
            "flow",
            {"backbone": "i3d", "width": 0.1, "compact": True, "preprocessing": {"frames": 2}},
        ),
        ("rgb", {"backbone": "x3d", "depth": 0.1, "compact": True, "preprocessing": {"frames": 2}}),
        ("rgb", {"backbone": "r2plus1d", "width": 0.1}),
        (
            "flow",
            {"backbone": "image", "name": "deit_tiny_patch16_224", "arguments": VIT}
            | {"image_size": 32, "unit_flow": True},
        ),
    ],
)
def test_each_backbones_graph_gives_torchs_scores(tmp_path, kind, architecture):
    folder = write_network(tmp_path, [kind], **architecture)
    with_torch = open_any_model(folder)
    assert isinstance(with_torch, torch.nn.Module)
    main(["--upgrade", str(folder)])
    as_graph = open_model(folder)

    stream = STREAMS[kind]
    noise = np.random.default_rng(0).integers(0, min(stream.full_scale, 99), stream.shape)
    clips = [[np.zeros(stream.shape, stream.dtype)], [noise.astype(stream.dtype)]]
    wanted = np.array([with_torch.probabilities(clip) for clip in clips])
    assert wanted[0] != pytest.approx(wanted[1], rel=1e-3)
    np.testing.assert_allclose([as_graph.probabilities(clip) for clip in clips], wanted, rtol=1e-4)


@pytest.mark.slow
def test_a_graph_runs_with_no_torch_nor_its_backbones_code_and_leaves_no_trace(upgraded, tmp_path):
    video = write_video(tmp_path / "a.mp4")
    home = tmp_path / "home"
    home.mkdir()
    code = """
import sys, motion
from motion.cli import predict_main as main
main(sys.argv[1:])
motion.load_model(sys.argv[1]).predict(sys.argv[2])
assert not {"torch", "models", "tests.own_backbone"} & set(sys.modules)
"""
    motion.load_model(upgraded).predict(video)  # so that the kernels are compiled
    environment = {"NUMBA_CACHE_DIR": str(user_cache_path("motionlab"))}
    for name, value in os.environ.items():
        if not name.startswith(("ORT_", "XDG_", "CI")):
            environment[name] = value
    environment["HOME"] = str(home)
    subprocess.run([sys.executable, "-c", code, upgraded, video], env=environment, check=True)
    assert not list(home.iterdir())  # onnxruntime's telemetry keeps an identifier there
    assert os.fsencode(PROJECT) not in (upgraded / "model.onnx").read_bytes()


@pytest.mark.slow
def test_a_graph_that_is_damaged_or_another_models_is_refused(upgraded, tmp_path):
    damaged = shutil.copytree(upgraded, tmp_path / "damaged")
    (damaged / "model.onnx").write_bytes(b"graph")
    with pytest.raises(InputError, match="is damaged"):
        motion.load_model(damaged)

    retrained = shutil.copytree(upgraded, tmp_path / "retrained")
    write_network(retrained, ["flow", "mhi"], seed=1, backbone=OWN)
    with pytest.raises(InputError, match="not made from"):
        motion.load_model(retrained)

    fewer_classes = shutil.copytree(upgraded, tmp_path / "fewer classes")
    config = json.loads((upgraded / "model.json").read_text())
    (fewer_classes / "model.json").write_text(json.dumps(config | {"classes": ["a", "b"]}))
    with pytest.raises(InputError, match="not made from"):
        motion.load_model(fewer_classes)


def test_a_graph_can_name_no_file_as_its_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = """<ir_version: 10, opset_import: ["": 20]>
        g (float[4] x) => (float[4] y) { y = Add(x, w) }"""
    graph = onnx.parser.parse_model(text)
    graph.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(4, "f4"), "w"))
    (total,) = open_graph(graph.SerializeToString()).run(None, {"x": np.ones(4, "f4")})
    assert total.tolist() == [2, 2, 2, 2]

    onnx.save(graph, "g.onnx", save_as_external_data=True, location="other", size_threshold=0)
    with pytest.raises(InputError):
        open_graph((tmp_path / "g.onnx").read_bytes())


@pytest.mark.slow
def test_a_backbone_that_cannot_be_a_graph_says_why_and_still_runs(tmp_path, monkeypatch, capsys):
    folder = write_network(tmp_path / "model", ["flow"], backbone=OWN)
    real_forward = Tiny.forward

    def forward_with_a_branch_on_values(backbone, clips):
        return real_forward(backbone, clips if clips.sum() > 0 else -clips)

    monkeypatch.setattr(Tiny, "forward", forward_with_a_branch_on_values)
    with pytest.raises(SystemExit, match="ONNX graph"):
        main(["--upgrade", str(folder), "--trust", OWN])
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "model.safetensors"]
    main([str(folder), str(write_video(tmp_path / "a.mp4", sliding())), "--trust", OWN])
    assert capsys.readouterr().out.count("%") == 3
