import json
import math

import pytest
import torch

from models.examples import Source
from models.network import Network
from models.settings import Pretraining, PretrainSpec
from models.tasks import pretrain
from motion.clips import Clip
from motion.extraction.run import extract
from motion.job import Context
from motion.store.writer import seal
from tests import runs
from tests.models.test_training import curve_of
from workflow.configuration import load_config, training_of
from workflow.jobs import Jobs
from workflow.planner import Planner

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "model", ["i3d_flow_mhi", "x3d_flow_mhi", "r2plus1d_rgb", "frame_flow", "vit_rgb"]
)
def test_each_kind_of_full_size_model_takes_a_training_step_on_real_clips(
    real_data, tmp_path, model
):
    config = load_config({"preset": "paper"})
    planner, _ = Planner(config, Jobs()).variant({}, {}, "config")
    blueprint, videos = (
        planner.blueprint(model, classes=runs.CLASSES),
        sorted(real_data.glob("ucf101/videos/*/*")),
    )
    clips = [
        Clip(label, label, path=str(path))
        for label, path in zip(runs.CLASSES, videos, strict=False)
    ]
    for kind, stream in blueprint.streams.items():
        extract(clips, tmp_path / kind, [stream])
        seal(tmp_path / kind, stream, clips)
    (tmp_path / "listing").write_text(json.dumps([(clip.id, "", clip.label) for clip in clips]))
    spec = PretrainSpec(
        blueprint=blueprint,
        source=Source(
            stores={kind: str(tmp_path / kind) for kind in blueprint.streams},
            listing=tmp_path / "listing",
        ),
        training=training_of(config, model, "pretrain", Pretraining).model_copy(
            update={
                "epochs": 1,
                "batch": 3,
                "adapter": False,
                "mixed_precision": False,
                "warmup_steps": 1,
            }
        ),
        text_bank=runs.text_bank(tmp_path / "bank") if blueprint.text_encoder else None,
        seed=0,
    )
    pretrain.main(spec, Context(tmp_path / "run", threads=2))
    (row,) = curve_of(tmp_path / "run")
    assert (row["step"], math.isfinite(row["loss"])) == (1, True)
    before, after = (
        x.encoder.backbones.parameters()
        for x in (pretrain.initial_network(spec), Network.load(tmp_path / "run/model"))
    )
    assert not torch.equal(next(before), next(after))
