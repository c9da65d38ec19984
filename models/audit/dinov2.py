"""The job that caches what DINOv2 (Oquab et al. 2024) sees in pictures of the moving body."""

import numpy as np
import timm
import torch
from safetensors.torch import load_file

from models.audit.cues import Seen
from models.audit.describe import save_cues
from models.audit.settings import DINOV2, CuesSpec
from models.core.device import claim_device
from motion.core.job import Context, run_job
from motion.streams.fields import DETAIL, shrink
from motion.streams.kinds import Stream

SIDE = 112  # a body's flow has no finer detail


def main(spec: CuesSpec, context: Context) -> None:
    device, model = claim_device(context), timm.create_model(DINOV2, num_classes=0)
    model.load_state_dict(load_file(str(spec.weights)))
    model.set_input_size((SIDE, SIDE))
    model.eval().to(device)
    mean, std = (torch.tensor(model.pretrained_cfg[x]).view(3, 1, 1) for x in ("mean", "std"))

    @torch.no_grad()
    def describe(stream: Stream, stored: np.ndarray, steps: np.ndarray) -> dict[str, np.ndarray]:
        """A whole clip is the mean of its frames' features, and those of its mean picture."""
        # Pictures of motion are white where nothing moves, and so must be what lies outside them.
        ink = 1 - shrink(stream.draw(stored).transpose(0, 3, 1, 2), DETAIL, 1 / 255)
        ink = Seen.of(stream, stored).centred(ink, SIDE)
        images = torch.from_numpy(1 - np.concatenate([ink[steps], ink.mean(axis=0)[None]]))
        tokens = model.forward_features(((images - mean) / std).to(device))
        rows = torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], dim=1).cpu().numpy()
        whole = np.concatenate([rows[:-1].mean(axis=0), rows[-1]])
        return {"dinov2 clip": whole[None], "dinov2 frame": rows[:-1]}

    save_cues(describe, spec, context)


if __name__ == "__main__":
    run_job(CuesSpec, main)
