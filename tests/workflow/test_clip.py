import numpy as np
import open_clip
import pytest
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch.nn.functional import normalize

from motion.core.files import read_yaml
from motion.core.scores import Scores
from motion.streams.extractor import compute_streams
from motion.streams.kinds import RgbStream
from tests.footage import clip_of
from tests.models.test_text import TINY_CLIP
from tests.models.test_tune import write_clip
from tests.projects import LAB, TINY, rows_of, run, snakemake, warm_python, write_lab, write_yaml
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT


@pytest.mark.slow
def test_clip_features_give_a_zero_shot_rgb_row_with_open_clips_own_scores(folder):
    model, size = write_clip(folder / "clip"), TINY_CLIP["vision_cfg"]["image_size"]
    column = {"task": "zero_shot", "target": "lab", "metrics": ["top1"]}
    rows = [{"method": "clip_rgb", "features": "vit"}]
    write_yaml(
        write_lab(folder) / "tables/clip.yaml", {"title": "", "rows": rows, "columns": [column]}
    )
    features = {"vit": {"library": "open_clip", "name": "clip", "frames": 3, "size": size}}
    snakemake(folder, merged(LAB, {"features": features}), "results/clip.csv")
    assert rows_of(folder / "results/clip.csv")[0]["source"] == "measured"

    scores = Scores.load(next(folder.glob("results/runs/clip/*.npz")))
    (frames,) = compute_streams(
        clip_of(folder / f"data/lab/{scores.ids[0]}.mp4"), [RgbStream(frames=3, size=size)]
    )
    mean, std = (
        torch.tensor(x).view(3, 1, 1)
        for x in (open_clip.OPENAI_DATASET_MEAN, open_clip.OPENAI_DATASET_STD)
    )
    with torch.no_grad():
        video = model.encode_image(
            (torch.from_numpy(frames) / 255 - mean) / std, normalize=True
        ).mean(0)
    texts = load_file(next(folder.glob("results/text/*")))["vectors"]
    np.testing.assert_allclose(
        scores.probabilities["label"][0],
        (100 * texts @ normalize(video, dim=0)).softmax(0),
        atol=0.02,
    )


@pytest.mark.slow
def test_the_clip_head_and_its_control_are_measured_on_a_tuned_clip(folder):
    write_clip(folder / "clip")
    vit = {"library": "open_clip", "name": "clip", "frames": 3, "size": 16, "tuned": True}
    table = read_yaml(PROJECT / "config/tables/cdtd/table1.yaml")
    rows = [row for row in table["rows"] if row["head"] == "clip"]
    write_yaml(folder / "tables/ours.yaml", table | {"rows": rows})
    snakemake(folder, merged(TINY, {"features": {"vit": vit}}), "results/ours.csv")
    assert [row["source"] for row in rows_of(folder / "results/ours.csv")] == ["measured"] * 2
    facts = [Scores.load(path).facts for path in folder.glob("results/experiments/clip-*.npz")]
    assert sorted(each["latent_weight"] > 0 for each in facts) == [False, True]


BUILD = """
import sys
from models.backbones import build_backbone
from models.core.settings import Architecture
backbone, name, *weights = sys.argv[1:]
settings = Architecture(backbone=backbone, streams=["rgb"], name=name, weights=[*weights, None][0])
print(f"{build_backbone(settings, 'rgb').mean.flatten()[0]:.2f}")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "mean"),
    [
        ("clip ViT-B-32-quickgelu openai", "0.48"),
        ("clip MobileCLIP-S1 datacompdr", "0.00"),  # its tag has a mean of its own
        ("clip roberta-ViT-B-32 laion2b_s12b_b32k", "0.48"),
        ("image hf-hub:timm/resnet18.a1_in1k", "0.49"),
    ],
)
def test_a_published_backbone_is_built_offline(folder, model, mean):
    hf_hub_download("timm/resnet18.a1_in1k", "config.json")
    assert run(*warm_python(), "-c", BUILD, *model.split(), cwd=folder).split()[-1] == mean


@pytest.mark.slow
def test_the_jobs_of_these_tests_are_offline(folder):
    with pytest.raises(AssertionError, match="this job is offline"):
        run(*warm_python(), "-c", "import socket; socket.getaddrinfo('localhost', 1)", cwd=folder)
