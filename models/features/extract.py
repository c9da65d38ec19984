"""The job that caches a frozen encoder's features of each step of some clips."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from models.core.device import claim_device
from models.core.examples import even_moments
from models.features.files import save_features
from models.features.settings import Extractor, ExtractorSpec
from models.networks.network import Encoder, Network
from models.training.augment import centred
from models.training.data import TEST_BATCH, Clips, Inputs, in_order, on_device
from motion.core.errors import ClipError
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.core.workers import map_clips as in_workers
from motion.extraction.run import check_failures
from motion.streams.extractor import compute_streams


def load_encoder(extractor: Extractor) -> Encoder:
    if extractor.start:
        return Network.load(extractor.start).encoder.eval()
    encoder = Encoder(extractor.network.architecture)
    assert extractor.weights is not None
    encoder.load_published(extractor.weights)
    return encoder.eval()


@torch.no_grad()
def step_features(encoder: Encoder, extractor: Extractor, stored: Inputs) -> Tensor:
    """Return float16 [B, steps, width] from whole stored clips."""
    if extractor.frames:
        moments = even_moments(1, extractor.frames)[0]
        stored = {k: x[:, (moments * x.shape[1]).astype(int).tolist()] for k, x in stored.items()}
    return encoder.steps(centred(stored, extractor.network)).half()


def _decoded(
    spec: ExtractorSpec, threads: int, ids: list[str], skipped: dict[str, str]
) -> Iterator[Inputs]:
    """Yield batches of RGB frames, which are never written down. Fill in `ids` and `skipped`."""
    (stream,), batch = spec.extractor.network.streams.values(), []
    results = in_workers(compute_streams, ((clip, [stream]) for clip in spec.clips), threads - 1)
    for clip, frames in zip(spec.clips, progress(results, len(spec.clips)), strict=True):
        if isinstance(frames, ClipError):
            print(f"skipped {clip.path}: {frames}")
            skipped[clip.id] = str(frames)
        else:
            ids.append(clip.id)
            batch += frames
        if batch and (len(batch) == TEST_BATCH // 4 or clip is spec.clips[-1]):
            yield {stream.kind: torch.from_numpy(np.stack(batch))}
            batch = []


def main(spec: ExtractorSpec, context: Context) -> None:
    device = claim_device(context)
    encoder = load_encoder(spec.extractor).to(device)
    if spec.source:
        clips = Clips(spec.source, spec.extractor.network, needed=False)
        ids = [example.id for example in clips.examples]
        skipped = {
            e.id: clips.skipped[e.id] for e in spec.source.examples() if e.id in clips.skipped
        }
        batches = in_order(clips, device, context)
    else:
        ids, skipped = [], {}
        batches = (on_device(x, device) for x in _decoded(spec, context.threads, ids, skipped))
    rows = [row for x in batches for row in step_features(encoder, spec.extractor, x).cpu().numpy()]
    check_failures(skipped, len(ids) + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, dict(zip(ids, rows, strict=True)), skipped)
    print(f"saved the features of {len(ids):,} clips")


if __name__ == "__main__":
    run_job(ExtractorSpec, main)
