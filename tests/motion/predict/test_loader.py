"""Opening a saved model of each kind. Making graphs is tested in tests/models/test_export.py."""

import json
import os
import stat
import sys

import pytest
from safetensors.numpy import load_file, save_file

import motion
from motion import InputError
from motion.core.files import write_secret
from motion.predict.saved import loader
from tests.saved import OWN, write_model, write_network


def change_config(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def network(tmp_path):
    return write_network(tmp_path, ["flow"], backbone=OWN)


@pytest.mark.parametrize("name", ["flow.means", "flow.classifier"])
def test_weights_of_another_shape_never_reach_the_kernels(tmp_path, name):
    path = write_model(tmp_path) / "model.safetensors"
    arrays = load_file(path)
    arrays[name] = arrays[name][:, :5].copy()
    save_file(arrays, path)
    with pytest.raises(InputError, match="damaged"):
        motion.load_model(tmp_path)


@pytest.mark.parametrize("change", [{"kind": "transformer"}, {"smoothing": 2}, {"format": 2}])
def test_a_model_of_a_later_kind_or_with_a_later_setting_asks_for_an_upgrade(tmp_path, change):
    change_config(write_model(tmp_path), **change)
    with pytest.raises(InputError, match="Upgrade motionlab"):
        motion.load_model(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, r"has no model.onnx.*motion-predict --upgrade"),
        ({"classes": []}, "is an attacker"),
        ({"streams": None}, "names no streams"),
        ({"kind": "cdtd"}, "It reads features, not video"),
    ],
)
def test_a_network_that_cannot_run_says_why(network, change, message):
    change_config(network, **change)
    with pytest.raises(InputError, match=message):
        motion.load_model(network)


def test_a_custom_backbone_runs_with_torch_only_if_it_is_trusted(network):
    with pytest.raises(InputError, match=f"Pass --trust {OWN}"):
        loader.open_any_model(network, trusted_backbone="other:factory")
    assert loader.open_any_model(network, trusted_backbone=OWN).classes == ["a", "b", "c"]


def test_without_torch_the_light_install_is_named(network, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="--upgrade needs torch, which the light install leaves"):
        loader.upgrade_model(network, OWN)
    with pytest.raises(InputError, match="Where torch is installed, run: motion-predict --upgrade"):
        loader.open_any_model(network, OWN)


def test_with_torch_but_not_our_training_code_the_full_install_is_named(network, monkeypatch):
    monkeypatch.setitem(sys.modules, "models.export.runners", None)
    with pytest.raises(InputError, match="this model needs the full install"):
        loader.open_any_model(network, OWN)


@pytest.mark.parametrize("mask", [0o022, 0o007])
def test_saved_files_get_the_usual_permissions_and_secrets_do_not(tmp_path, mask):
    before = os.umask(mask)
    try:
        write_secret(write_model(tmp_path) / "key.csv", [["a"]])
    finally:
        os.umask(before)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    usual = 0o666 & ~mask
    assert modes == {"model.json": usual, "model.safetensors": usual, "key.csv": 0o600}
