"""The job that caches what DINOv2 (Oquab et al. 2024) sees in pictures of the moving body."""

import numpy as np
import timm
import torch
from safetensors.torch import load_file

from models.audit.describe import save_cues
from models.audit.features import frame_steps
from models.audit.settings import DINOV2_MODEL, CuesSpec
from models.core.device import claim_device
from models.features.cpu import FastCpuLayers
from motion.audit.attackers.base import cue_key
from motion.audit.attackers.clip import ClipMotion
from motion.core.job import Context, run_job
from motion.streams.fields import DETAIL, shrink
from motion.streams.kinds import Stream

SIDE = 112  # a body's flow has no finer detail


def draw_body(stream: Stream, stored: np.ndarray) -> np.ndarray:
    """Return pictures of the body in a clip's single frames, and then in its mean.

    They are RGB from 0 to 1, [frames + 1, 3, SIDE, SIDE].
    """
    pictures = shrink(stream.draw(stored).transpose(0, 3, 1, 2), DETAIL, 1 / 255)
    # Pictures of motion are white where nothing moves, and so must be what lies outside them.
    # A crop is padded with zeros, so it is the negative that is cropped.
    negatives = ClipMotion.from_stored(stream, stored).crop_to_body(1 - pictures, SIDE)
    frames = negatives[frame_steps(stream.frames)]
    return 1 - np.concatenate([frames, negatives.mean(axis=0)[None]])


def main(spec: CuesSpec, context: Context) -> None:
    """Save DINOv2's features of each clip, and of its single frames."""
    device = claim_device(context)
    with torch.device("meta"):  # drawing random weights would only waste time
        model = timm.create_model(DINOV2_MODEL, num_classes=0)
    model.load_state_dict(load_file(str(spec.weights)), assign=True)
    model.set_input_size((SIDE, SIDE))
    model.eval().to(device)
    mean = torch.tensor(model.pretrained_cfg["mean"]).view(3, 1, 1)
    std = torch.tensor(model.pretrained_cfg["std"]).view(3, 1, 1)

    @torch.no_grad()
    def describe(stored: np.ndarray) -> dict[str, np.ndarray]:
        images = torch.from_numpy(draw_body(spec.stream_source.stream, stored))
        with FastCpuLayers():
            tokens = model.forward_features(((images - mean) / std).to(device))
        class_tokens = tokens[:, 0]
        patch_means = tokens[:, 1:].mean(1)
        vectors = torch.cat([class_tokens, patch_means], dim=1).cpu().numpy()
        of_frames = vectors[:-1]
        of_mean_picture = vectors[-1]
        of_clip = np.concatenate([of_frames.mean(axis=0), of_mean_picture])
        return {
            cue_key("dinov2", "tokens", "clip"): of_clip[None],
            cue_key("dinov2", "tokens", "frame"): of_frames,
        }

    save_cues(describe, spec, context)


if __name__ == "__main__":
    run_job(CuesSpec, main)
