"""The job that caches a frozen encoder's features of each step of some clips."""

from itertools import islice

import numpy as np
import torch
from torch import Tensor

from models.core.device import claim_device, to_device
from models.core.examples import Source, even_moments
from models.features.cpu import CLIPS_AT_ONCE, FastCpuLayers
from models.features.files import save_features
from models.features.reading import decode_stream
from models.features.settings import Extractor, ExtractorSpec
from models.networks.encoder import Encoder
from models.networks.inputs import Inputs, count_clips, evaluation_inputs
from models.networks.network import Network
from models.training.batches import evaluation_batches
from models.training.clips import StoredClips
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.extraction.run import check_failures

DECODED_BATCH = 4  # clips of RGB frames that are encoded at once


def load_encoder(extractor: Extractor) -> Encoder:
    """Build an extractor's encoder with its trained or published weights, ready for inference."""
    if extractor.start:
        return Network.load(extractor.start).encoder.eval()
    assert extractor.weights is not None
    encoder = Encoder(extractor.network.architecture)
    encoder.load_published(extractor.weights)
    return encoder.eval()


@torch.no_grad()
def step_features(encoder: Encoder, extractor: Extractor, stored: Inputs) -> Tensor:
    """Encode a batch of clips.

    Args:
        encoder: The extractor's encoder.
        extractor: Says which frames and which crop the encoder sees.
        stored: Each stream of whole clips as a store holds them, [B, T, C, H, W].

    Returns:
        Float16 [B, steps, width].
    """
    if extractor.frames:
        stored = {kind: _even_frames(clips, extractor.frames) for kind, clips in stored.items()}
    return encoder.steps(evaluation_inputs(stored, extractor.network)).half()


def _even_frames(clips: Tensor, n_frames: int) -> Tensor:
    moments = even_moments(1, n_frames)[0]
    frames = (moments * clips.shape[1]).astype(int)
    return clips[:, frames.tolist()]


def _encode_batch(
    encoder: Encoder, extractor: Extractor, batch: Inputs, device: torch.device
) -> np.ndarray:
    """Return `step_features` as an array. A CPU takes the batch a few clips at a time."""
    n_clips = count_clips(batch)
    at_once = CLIPS_AT_ONCE if device.type == "cpu" else n_clips
    parts = []
    for start in range(0, n_clips, at_once):
        part = {kind: clips[start : start + at_once] for kind, clips in batch.items()}
        parts.append(step_features(encoder, extractor, part))
    return torch.cat(parts).cpu().numpy()


def _encode_stored(
    encoder: Encoder, extractor: Extractor, source: Source, device: torch.device, context: Context
) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """Return the features of clips in stores, and the reason for each that was skipped."""
    clips = StoredClips(source, extractor.network, needed=False)
    rows: list[np.ndarray] = []
    for batch in evaluation_batches(clips, device, context):
        rows.extend(_encode_batch(encoder, extractor, batch, device))
    features = {example.id: row for example, row in zip(clips.examples, rows, strict=True)}
    listed_ids = [example.id for example in source.examples()]
    skipped = {name: clips.skipped[name] for name in listed_ids if name in clips.skipped}
    return features, skipped


def _encode_decoded(
    encoder: Encoder, spec: ExtractorSpec, device: torch.device, context: Context
) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """Return the features of clips in videos, and the reason for each that was skipped."""
    (stream,) = spec.extractor.network.streams.values()
    features: dict[str, np.ndarray] = {}
    skipped: dict[str, str] = {}
    decoded = decode_stream(spec.clips, stream, skipped, n_workers=context.threads - 1)
    while frames_by_id := dict(islice(decoded, DECODED_BATCH)):
        frames = torch.from_numpy(np.stack(list(frames_by_id.values())))
        batch = to_device({stream.kind: frames}, device)
        rows = _encode_batch(encoder, spec.extractor, batch, device)
        features.update(zip(frames_by_id, rows, strict=True))
    return features, skipped


def main(spec: ExtractorSpec, context: Context) -> None:
    """Encode the clips, and save their features in one file."""
    device = claim_device(context)
    encoder = load_encoder(spec.extractor).to(device)
    with FastCpuLayers():
        if spec.source:
            features, skipped = _encode_stored(
                encoder, spec.extractor, spec.source, device, context
            )
        else:
            features, skipped = _encode_decoded(encoder, spec, device, context)
    check_failures(skipped, len(features) + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, features, skipped)
    log.info(f"saved the features of {len(features):,} clips")


if __name__ == "__main__":
    run_job(ExtractorSpec, main)
