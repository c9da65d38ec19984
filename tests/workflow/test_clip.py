import numpy as np
import open_clip
import pytest
import torch
from safetensors.torch import load_file
from torch.nn.functional import normalize

from motion.files import read_yaml
from motion.scores import Scores
from motion.streams import RgbStream
from motion.video.sample import computed
from tests.footage import clip_of
from tests.models.test_text import TINY_CLIP
from tests.models.test_tune import write_clip
from tests.projects import LAB, TINY, rows_of, snakemake, write_lab, write_yaml
from workflow.config.layers import merged
from workflow.rules.environment import PROJECT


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
    (frames,) = computed(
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
