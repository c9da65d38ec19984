"""The job that gives CLIP's own zero-shot scores: a clip's mean frame against each class's text."""

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from models.features.files import Features
from models.features.settings import NearestTextSpec
from motion.core.job import Context, run_job
from motion.core.scores import LABEL, Scores

LOGIT_SCALE = 100  # CLIP's own factor from cosines to logits


def _normalise(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def main(spec: NearestTextSpec, context: Context) -> None:
    """Score the test clips by their cosines with the classes' texts."""
    clips = Features(spec.test)
    frame_vectors = _normalise(clips.array())
    clip_vectors = _normalise(frame_vectors.mean(axis=1))

    bank = load_file(spec.text_bank)
    class_vectors = _normalise(bank["shares"] @ bank["vectors"])  # a mean of each class's texts

    cosines = clip_vectors @ class_vectors.T
    probabilities = softmax(LOGIT_SCALE * cosines, axis=1)
    Scores(clips.ids, {LABEL: spec.classes}, {LABEL: probabilities}).save(context.output)


if __name__ == "__main__":
    run_job(NearestTextSpec, main)
