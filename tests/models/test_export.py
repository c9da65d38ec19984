"""ONNX graphs of saved networks. Studies' own are held to their evaluations in test_studies.py."""

import json
import os
import shutil
import stat
import subprocess
import sys

import numpy as np
import pytest
from platformdirs import user_cache_path

import motion
from models.export.networks import TorchModel
from motion import InputError
from motion.cli import predict_main as main
from motion.predict.graph import GraphModel, open_graph
from tests.footage import sliding, write_video
from tests.saved import OWN, STREAMS, write_network
from workflow.jobs.environment import PROJECT

VIT = {"depth": 1, "embed_dim": 24, "num_heads": 2, "img_size": 32}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = write_network(tmp_path_factory.mktemp("own"), ["flow", "mhi"], backbone=OWN)
    (folder / "model.safetensors").chmod(0o600)
    with pytest.raises(InputError, match=r"has no model.onnx.*motion-predict --upgrade"):
        motion.load_model(folder)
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
    main(["--upgrade", str(write_network(tmp_path, [kind], **architecture))])
    theirs, ours, stream = TorchModel.load(tmp_path, None), GraphModel(tmp_path), STREAMS[kind]
    clips = [
        [np.random.default_rng(0).integers(0, most, stream.shape).astype(stream.dtype)]
        for most in (1, min(stream.full_scale, 99))
    ]
    wanted = np.array([theirs.probabilities(clip) for clip in clips])
    assert wanted[0] != pytest.approx(wanted[1], rel=1e-3)
    np.testing.assert_allclose([ours.probabilities(clip) for clip in clips], wanted, rtol=1e-4)


def test_a_graph_runs_with_no_torch_nor_its_backbones_code_and_leaves_no_trace(upgraded, tmp_path):
    video, home = write_video(tmp_path / "a.mp4"), tmp_path / "home"
    home.mkdir()
    code = f"""
import sys, motion
from motion.cli import predict_main as main
main(sys.argv[1:])
motion.load_model(sys.argv[1]).predict(sys.argv[2])
assert not {{"torch", "{OWN.partition(":")[0]}"}} & set(sys.modules)
"""
    motion.load_model(upgraded).predict(video)
    kernels = {"NUMBA_CACHE_DIR": str(user_cache_path("motionlab"))}
    bare = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_", "CI"))}
    command = [sys.executable, "-c", code, upgraded, video]
    subprocess.run(command, env=kernels | bare | {"HOME": str(home)}, check=True)
    assert not list(home.iterdir())  # onnxruntime's telemetry keeps an identifier there
    assert os.fsencode(PROJECT) not in (upgraded / "model.onnx").read_bytes()
    assert len({stat.S_IMODE(path.stat().st_mode) for path in upgraded.iterdir()}) == 1


def test_a_graph_that_is_damaged_or_another_models_is_refused(upgraded, tmp_path):
    def refused(message, change):
        change(shutil.copytree(upgraded, tmp_path, dirs_exist_ok=True))
        with pytest.raises(InputError, match=message):
            motion.load_model(tmp_path)

    def described(**changes):
        values = json.loads((upgraded / "model.json").read_text()) | changes
        return lambda folder: (folder / "model.json").write_text(json.dumps(values))

    refused("is damaged", lambda folder: (folder / "model.onnx").write_bytes(b"graph"))
    refused("not made from", lambda x: write_network(x, ["flow", "mhi"], seed=1, backbone=OWN))
    refused("not made from", described(classes=["a", "b"]))
    refused("an attacker", described(classes=[]))
    refused("names no streams", described(streams=None))


def test_a_graph_can_name_no_file_as_its_weights(tmp_path, monkeypatch):
    import onnx

    monkeypatch.chdir(tmp_path)
    text = """<ir_version: 10, opset_import: ["": 20]>
        g (float[4] x) => (float[4] y) { y = Add(x, w) }"""
    graph = onnx.parser.parse_model(text)
    graph.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(4, "f4"), "w"))
    assert open_graph(graph.SerializeToString()).run(None, {"x": np.ones(4, "f4")})[0].sum() == 8
    onnx.save(graph, "g.onnx", save_as_external_data=True, location="other", size_threshold=0)
    with pytest.raises(InputError):
        open_graph((tmp_path / "g.onnx").read_bytes())


def test_a_backbone_that_cannot_be_a_graph_says_why_and_still_runs(tmp_path, monkeypatch, capsys):
    from tests.own_backbone import Tiny

    folder, real = write_network(tmp_path / "model", ["flow"], backbone=OWN), Tiny.forward
    monkeypatch.setattr(Tiny, "forward", lambda own, x: real(own, x if x.sum() > 0 else -x))
    with pytest.raises(SystemExit, match="ONNX graph"):
        main(["--upgrade", str(folder), "--trust", OWN])
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "model.safetensors"]
    main([str(folder), str(write_video(tmp_path / "a.mp4", sliding())), "--trust", OWN])
    assert capsys.readouterr().out.count("%") == 3
