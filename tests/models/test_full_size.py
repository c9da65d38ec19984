"""The models of the `paper` preset train at their full sizes."""

import math

import pytest
import torch
from safetensors.torch import save_file

from models.core.examples import Example, Source
from models.networks.network import Network
from models.training import attack, supervised
from models.training.runs import initial_network
from models.training.settings import AttackSpec, PretrainSpec, Training
from motion.core.clips import Clip
from motion.core.job import Context
from motion.extraction.run import extract
from motion.store.writing.sealing import seal
from tests import runs
from tests.training import read_curve
from workflow.config.layers import load_config, stage_settings
from workflow.config.rows import Row
from workflow.data.planner import Planner
from workflow.jobs.graph import Graph
from workflow.learners.network import NetworkLearner

GPUS = min(torch.cuda.device_count(), 1)
ONE_STEP = {"epochs": 1, "batch": 2, "mixed_precision": bool(GPUS), "warmup_steps": 1}
CLASSES = runs.CLASSES[:2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", ["i3d_flow_mhi", "x3d_flow_mhi", "r2plus1d_rgb", "frame_flow", "vit_rgb"]
)
def test_each_kind_of_full_size_model_takes_a_step_on_real_clips(real_data, tmp_path, model):
    config = load_config({"preset": "paper"})
    videos = sorted(real_data.glob("ucf101/videos/*/*"))
    learner = NetworkLearner(Planner(config, Graph()), Row(method=model))
    clips = [Clip(name, path=str(path)) for name, path in zip(CLASSES, videos, strict=False)]
    streams = learner.network().streams
    for kind, stream in streams.items():
        extract(clips, tmp_path / kind, [stream])
        seal(tmp_path / kind, stream, clips)
    examples = [Example(name, "", name, {"who": name}) for name in CLASSES]
    stores = {kind: str(tmp_path / kind) for kind in streams}
    source = runs.listing(Source(stores=stores, listing=tmp_path / "listing"), examples)

    def training(stage, **changes):
        return stage_settings(config, model, stage, Training).model_copy(update=ONE_STEP | changes)

    if config.models[model].per_frame:
        network = learner.network(attributes={"who": CLASSES}, frame_repeats=1)
        spec = AttackSpec(
            network=network, source=source, training=training("attack", draws=1), seed=0
        )
        attack.main(spec, Context(tmp_path / "run", gpus=GPUS))
    else:
        network = learner.network(classes=CLASSES, adapter=True)
        bank = tmp_path / "bank"
        save_file({"vectors": torch.eye(2, 512), "shares": torch.eye(2)}, bank)
        spec = PretrainSpec(
            network=network,
            source=source,
            training=training("pretrain"),
            text_bank=bank if network.text_encoder else None,
            seed=0,
        )
        supervised.main(spec, Context(tmp_path / "run", gpus=GPUS))
    (row,) = read_curve(tmp_path / "run")
    assert row["step"] == 1
    assert math.isfinite(row["loss"])
    before = next(initial_network(spec).encoder.backbones.parameters())
    after = next(Network.load(tmp_path / "run/model").encoder.backbones.parameters())
    assert not torch.equal(before, after)
