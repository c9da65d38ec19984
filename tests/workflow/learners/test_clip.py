import numpy as np
import open_clip
import pytest
import torch
from safetensors.torch import load_file
from torch.nn.functional import normalize

from motion.core.files import read_yaml
from motion.core.scores import Scores
from motion.streams.extractor import compute_streams
from motion.streams.kinds import RgbStream
from tests.footage import clip_of
from tests.image_models import write_clip
from tests.projects import LAB, TINY, rows_of, snakemake, write_lab, write_yaml
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT

# The model that `write_clip` leaves in the folder `clip`.
CLIP_FEATURES = {"library": "open_clip", "name": "clip", "frames": 3, "size": 16}


def encode_video(model, path):
    """Return the mean of open_clip's own vectors of a video's frames, at length 1."""
    stream = RgbStream(frames=CLIP_FEATURES["frames"], size=CLIP_FEATURES["size"])
    (frames,) = compute_streams(clip_of(path), [stream])
    mean = torch.tensor(open_clip.OPENAI_DATASET_MEAN).view(3, 1, 1)
    std = torch.tensor(open_clip.OPENAI_DATASET_STD).view(3, 1, 1)
    images = (torch.from_numpy(frames) / 255 - mean) / std
    with torch.no_grad():
        return normalize(model.encode_image(images, normalize=True).mean(0), dim=0)


@pytest.mark.slow
def test_clip_features_give_a_zero_shot_rgb_row_with_open_clips_own_scores(folder):
    write_lab(folder)
    model = write_clip(folder / "clip")
    rows = [{"method": "clip_rgb", "features": "vit"}]
    columns = [{"task": "zero_shot", "target": "lab", "metrics": ["top1"]}]
    write_yaml(folder / "tables/clip.yaml", {"title": "", "rows": rows, "columns": columns})
    snakemake(folder, merged(LAB, {"features": {"vit": CLIP_FEATURES}}), "results/clip.csv")
    assert rows_of(folder / "results/clip.csv")[0]["source"] == "measured"

    scores = Scores.load(next(folder.glob("results/runs/clip/*.npz")))
    video = encode_video(model, folder / f"data/lab/{scores.ids[0]}.mp4")
    texts = load_file(next(folder.glob("results/text/*")))["vectors"]
    expected = (100 * texts @ video).softmax(0)
    np.testing.assert_allclose(scores.probabilities["label"][0], expected, atol=0.02)


@pytest.mark.slow
def test_the_clip_head_and_its_control_are_measured_on_a_tuned_clip(folder):
    write_clip(folder / "clip")
    table = read_yaml(PROJECT / "config/tables/cdtd/table1.yaml")
    rows = [row for row in table["rows"] if row["head"] == "clip"]
    write_yaml(folder / "tables/ours.yaml", table | {"rows": rows})
    config = merged(TINY, {"features": {"vit": CLIP_FEATURES | {"tuned": True}}})
    snakemake(folder, config, "results/ours.csv")
    assert [row["source"] for row in rows_of(folder / "results/ours.csv")] == ["measured"] * 2
    outputs = folder.glob("results/experiments/clip-*.npz")
    control, head = sorted(Scores.load(path).facts["latent_weight"] for path in outputs)
    assert control == 0
    assert head > 0
