import json

import open_clip
import pytest
import timm
import torch
from safetensors.torch import save_file

from models.core.settings import NetworkConfig
from models.features import tune
from models.features.settings import TuneSpec
from models.networks.network import Network
from models.training.common import initial_network
from motion import InputError
from motion.core.job import Context
from tests import runs
from tests.footage import FLOW
from tests.models.test_text import TINY_CLIP
from tests.models.test_training import curve_of

RESNET = {"backbone": "image", "name": "resnet10t", "arguments": {"channels": [8, 8, 16, 16]}}


def write_clip(folder):
    model = open_clip.CLIP(**TINY_CLIP).eval()
    folder.mkdir()
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": TINY_CLIP}))
    return model


def changed_by_tuning(folder, architecture, blocks, texts=None):
    network = NetworkConfig(
        architecture=architecture | {"streams": ["flow"]},
        streams={"flow": FLOW},
        crops={"flow": 24},
        classes=runs.CLASSES,
    )
    rates = {"learning_rate": 3e-4, "final_learning_rate": 0}
    training = runs.SCHEDULE | rates | {"epochs": 10, "blocks": blocks, "frames": 2}
    source = runs.source(folder / "store")
    spec = TuneSpec(network=network, source=source, training=training, texts=texts, seed=0)
    tune.main(spec, Context(folder / "run"))
    curve = curve_of(folder / "run")
    assert curve[-1]["loss"] < curve[0]["loss"]
    tuned = Network.load(folder / "run/model")
    before, after = (
        x.encoder.backbones["flow"].model.state_dict() for x in (initial_network(spec), tuned)
    )
    return tuned, {name: not torch.equal(x, after[name]) for name, x in before.items()}


def test_the_whole_network_learns_unless_blocks_are_counted(tmp_path):
    assert all(changed_by_tuning(tmp_path, RESNET, None)[1].values())


def test_earlier_blocks_and_all_statistics_stay_as_published(tmp_path):
    _, changed = changed_by_tuning(tmp_path, RESNET, 2)
    names = {name for name, moved in changed.items() if moved}
    assert {name.split(".")[0] for name in names} == {"layer3", "layer4"}
    assert not any("running" in name for name in names)


def test_clip_is_drawn_to_texts_that_stay_as_they_are(tmp_path):
    write_clip(tmp_path / "clip")
    save_file({"vectors": torch.eye(3, 8)}, tmp_path / "bank")
    architecture = {"backbone": "clip", "name": str(tmp_path / "clip")}
    tuned, changed = changed_by_tuning(tmp_path, architecture, 1, tmp_path / "bank")
    assert all(moved == ("resblocks.0." in name) for name, moved in changed.items())
    torch.testing.assert_close(tuned.class_head[1].weight, torch.eye(3, 8))


def test_more_blocks_than_the_model_has_are_refused():
    model = timm.create_model("deit_tiny_patch16_224", depth=3)
    with pytest.raises(InputError, match="blocks is 4, but the model has 3"):
        tune.keep_last_blocks(model, 4)
