"""A rehearsal works in a folder apart, and still finds the user's files."""

from pathlib import Path

import pytest

from motion import InputError
from workflow.config.layers import load_config, merged
from workflow.rehearsal import folders
from workflow.rehearsal.command import rehearse
from workflow.rehearsal.paths import absolute_paths


def test_only_a_rehearsals_own_files_are_ever_deleted(folder):
    real = folder / "results/table4.csv"
    real.parent.mkdir()
    real.touch()
    with pytest.raises(InputError, match="is no rehearsal's"):
        rehearse(profile=None, configfile=[], config=[], cores=None, folder=".")
    workdir = folder / "rehearsal"
    with folders.claim_and_empty(workdir):
        (workdir / "results").symlink_to(real.parent)
        (workdir / "cache").mkdir()
        with pytest.raises(InputError, match="another rehearsal"), folders.claim_and_empty(workdir):
            pass
    with folders.claim_and_empty(workdir):
        assert not any((workdir / name).exists() for name in ("results", "cache"))
    assert real.exists()


def test_relative_paths_still_lead_to_the_users_files(folder):
    for name in ("k.zarr", "saved", "encoder", "transformers"):
        Path(name).mkdir()
    Path("words.yaml").touch()
    user = {
        "preset": "paper",
        "datasets": {"kinetics400": {"store": "k.zarr"}},
        "roles": {"pretraining": {"i3d_flow": "saved"}},
        "text": {
            "encoder": {"library": "transformers", "name": "encoder"},
            "descriptions": {"ucf101": "words.yaml"},
        },
    }
    original = load_config(user)
    config = load_config(merged(user, absolute_paths(original)))
    assert config.data_root == folder / "data"
    assert config.datasets["kinetics400"].store == str(folder / "k.zarr")
    assert config.roles.pretraining == {"i3d_flow": folder / "saved"}
    assert config.text.encoder.name == str(folder / "encoder")
    assert config.text.descriptions == {"ssv2": Path("none"), "ucf101": folder / "words.yaml"}
    assert config.models == original.models
    assert config.features == original.features
