"""The networks and the recipes that config ships learn from a few dozen generated videos."""

import numpy as np
import pytest

import motion
from models.core.examples import Example, Source
from models.networks.settings import NetworkConfig
from models.training import attack, evaluate, supervised
from models.training.settings import AttackSpec, EvaluationSpec, PretrainSpec, Training
from motion.cli import main
from motion.core.job import Context
from motion.core.scores import Scores
from motion.datasets.formats.synthetic import synthetic_table
from motion.synthetic.clips import Synthetic
from motion.synthetic.render import write_video
from tests import runs
from tests.training import read_record
from workflow.config.layers import load_config, stage_settings

pytestmark = pytest.mark.slow

# Two of them are each other's mirror image, and two each other's reverse.
ACTIONS = ["running", "sitting down", "standing up", "walking left", "walking right", "waving"]
# I3D trains exactly as in a study. X3D is slower, so it gets one stream and fewer steps.
SHORTER = {"streams": ["flow"], "training": {"study": {"base_steps": 250}}}
CONFIG = load_config({"models": {"x3d_flow_mhi": SHORTER}})


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """Return the training and the test clips."""
    folder = tmp_path_factory.mktemp("footage")
    synthetic = Synthetic(domain="outdoors", actions=ACTIONS, per_class=9)
    sides = {"train": [], "test": []}
    for clip in synthetic_table(synthetic, folder / "videos").clips:
        write_video(clip, "outdoors")
        name = f"{clip.id}-{clip.fingerprint}"
        sides[clip.splits[0]].append(Example(name, "", clip.label, clip.attributes))
    store = folder / "store"
    main(["extract", str(folder / "videos"), str(store), "--recipe", "demo", "--workers", "1"])
    assert len(motion.open_store(store).ids) == 54
    source = Source(stores=dict.fromkeys(["flow", "mhi"], str(store)), listing=folder / "x")
    return [runs.listing(source, examples) for examples in sides.values()]


def shipped_network(model, **heads):
    architecture = CONFIG.models[model].architecture
    streams = {kind: CONFIG.streams()[kind] for kind in architecture.streams}
    return NetworkConfig(architecture=architecture, streams=streams, crops=CONFIG.crop, **heads)


def training_accuracies(folder):
    learnt = read_record(folder)["training_accuracy"]
    return [score["balanced_top1"] for score in learnt.values()]


@pytest.mark.parametrize(
    ("model", "min_fit", "min_accuracy"), [("i3d_flow", 95, 75), ("x3d_flow_mhi", 75, 65)]
)
def test_a_studys_network_fits_its_clips_and_recognises_new_ones(
    tmp_path, footage, model, min_fit, min_accuracy
):
    """With left and right confused, a network would fit about 83%. Chance is 17%.

    Of the 18 new clips, I3D gets one to three wrong, as the seed and the rounding have it.
    """
    train, test = footage
    training = stage_settings(CONFIG, model, "study", Training)
    network = shipped_network(model, classes=ACTIONS)
    spec = PretrainSpec(network=network, source=train, training=training, seed=0)
    supervised.main(spec, Context(tmp_path))
    assert training_accuracies(tmp_path)[0] >= min_fit
    scoring = EvaluationSpec(model=tmp_path / "model", source=test, seed=0)
    evaluate.main(scoring, Context(tmp_path / "scores.npz"))
    guesses = Scores.load(tmp_path / "scores.npz").guesses("label")
    hits = np.array(guesses) == [example.label for example in test.examples()]
    assert 100 * hits.mean() >= min_accuracy


def test_an_attacker_fits_its_clips_from_single_frames_of_flow(tmp_path, footage):
    attributes = {name: ["0", "1"] for name in ("face", "gender", "relationship")}
    network = shipped_network("i3d_flow", attributes=attributes, frame_repeats=1)
    training = stage_settings(CONFIG, "i3d_flow", "attack", Training)
    training = training.model_copy(update={"base_steps": training.base_steps // 2})
    spec = AttackSpec(network=network, source=footage[0], training=training, seed=0)
    attack.main(spec, Context(tmp_path))
    assert np.mean(training_accuracies(tmp_path)) >= 80
