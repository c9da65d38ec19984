import pytest
import timm
import torch
from safetensors.torch import save_file

from models.features import tune
from models.features.settings import TuneSpec
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from models.training.runs import initial_network
from motion import InputError
from motion.core.job import Context
from tests import runs
from tests.footage import FLOW
from tests.image_models import RESNET, write_clip
from tests.training import read_curve


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return runs.source(tmp_path_factory.mktemp("tune") / "store", 6)


def run_tuning(folder, source, architecture, blocks, texts=None):
    """Return the tuned network, and whether each of its backbone's tensors has changed."""
    network = NetworkConfig(
        architecture=architecture | {"streams": ["flow"]},
        streams={"flow": FLOW},
        crops={"flow": 24},
        classes=runs.CLASSES,
    )
    rates = {"learning_rate": 3e-4, "final_learning_rate": 0}
    training = runs.SCHEDULE | rates | {"epochs": 10, "blocks": blocks, "frames": 2}
    spec = TuneSpec(network=network, source=source, training=training, texts=texts, seed=0)
    tune.main(spec, Context(folder / "run"))
    curve = read_curve(folder / "run")
    assert curve[-1]["loss"] < curve[0]["loss"]

    tuned = Network.load(folder / "run/model")
    before = initial_network(spec).encoder.backbones["flow"].model.state_dict()
    after = tuned.encoder.backbones["flow"].model.state_dict()
    return tuned, {name: not torch.equal(before[name], after[name]) for name in before}


def test_the_whole_network_learns_unless_blocks_are_counted(tmp_path, source):
    _, changed = run_tuning(tmp_path, source, RESNET, blocks=None)
    assert all(changed.values())


def test_earlier_blocks_and_all_statistics_stay_as_published(tmp_path, source):
    _, changed = run_tuning(tmp_path, source, RESNET, blocks=2)
    names = {name for name, has_changed in changed.items() if has_changed}
    assert {name.split(".")[0] for name in names} == {"layer3", "layer4"}
    assert not any("running" in name for name in names)


def test_clip_is_drawn_to_texts_that_stay_as_they_are(tmp_path, source):
    write_clip(tmp_path / "clip")
    save_file({"vectors": torch.eye(3, 8)}, tmp_path / "bank")
    architecture = {"backbone": "clip", "name": str(tmp_path / "clip")}
    tuned, changed = run_tuning(tmp_path, source, architecture, blocks=1, texts=tmp_path / "bank")
    assert changed == {name: "resblocks.0." in name for name in changed}
    torch.testing.assert_close(tuned.class_head[1].weight, torch.eye(3, 8))


def test_more_blocks_than_the_model_has_are_refused():
    model = timm.create_model("deit_tiny_patch16_224", depth=3)
    with pytest.raises(InputError, match="blocks is 4, but the model has 3"):
        tune.freeze_all_but_last_blocks(model, 4)
