"""The job that caches a batch of clips' cues: a row for the whole clip, and some for its frames."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from models.audit.cues import CUES, Seen, vector
from models.audit.settings import DINOV2, FRAMES, CuesSpec
from models.descriptors.footage import read
from models.examples import even_moments
from models.features.files import save_features
from motion.descriptors.fields import DETAIL, shrunk
from motion.extraction.run import check_failures
from motion.job import Context, run_job
from motion.streams import Stream

IMAGE_SIDE = 112  # a body's flow has no finer detail

# From a stored clip and the steps of its single frames, to [rows, width] for each part.
Describer = Callable[[Stream, np.ndarray, np.ndarray], dict[str, np.ndarray]]


def simple_cues(stream: Stream, stored: np.ndarray, steps: np.ndarray) -> dict[str, np.ndarray]:
    seen, parts = Seen.of(stream, stored), {}
    for cue in CUES:
        parts[f"{cue} clip"] = vector(cue, seen)[None]
        parts[f"{cue} frame"] = np.stack([vector(cue, seen.at(step)) for step in steps])
    return parts


def dinov2(weights: Path, context: Context) -> Describer:
    """DINOv2 (Oquab et al. 2024) sees the body's frames as they are drawn, and their mean."""
    import timm
    import torch
    from safetensors.torch import load_file

    from models.device import claim_device

    device, model = claim_device(context), timm.create_model(DINOV2, num_classes=0)
    model.load_state_dict(load_file(weights))
    model.set_input_size((IMAGE_SIDE, IMAGE_SIDE))
    model.eval().to(device)
    mean, std = (torch.tensor(model.pretrained_cfg[x]).view(3, 1, 1) for x in ("mean", "std"))

    @torch.no_grad()
    def describe(stream: Stream, stored: np.ndarray, steps: np.ndarray) -> dict[str, np.ndarray]:
        # Pictures of motion are white where nothing moves, and so must be what lies outside them.
        ink = 1 - shrunk(stream.draw(stored).transpose(0, 3, 1, 2), DETAIL, 1 / 255)
        ink = Seen.of(stream, stored).centred(ink, IMAGE_SIDE)
        images = torch.from_numpy(1 - np.concatenate([ink[steps], ink.mean(axis=0)[None]]))
        tokens = model.forward_features(((images - mean) / std).to(device))
        rows = torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], dim=1).cpu().numpy()
        whole = np.concatenate([rows[:-1].mean(axis=0), rows[-1]])
        return {"dinov2 clip": whole[None], "dinov2 frame": rows[:-1]}

    return describe


def main(spec: CuesSpec, context: Context) -> None:
    cv2.setNumThreads(context.threads)
    stream, count = spec.footage.stream, 0
    skipped, features = dict[str, str](), dict[str, np.ndarray]()
    describe = dinov2(spec.weights, context) if spec.weights else simple_cues
    steps = (even_moments(1, FRAMES)[0] * stream.frames).astype(int)
    for name, stored in read(spec.footage, skipped):
        features |= {f"{part}/{name}": x for part, x in describe(stream, stored, steps).items()}
        count += 1
    check_failures(skipped, count + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, features, skipped)
    print(f"saved the cues of {count:,} clips")


if __name__ == "__main__":
    run_job(CuesSpec, main)
