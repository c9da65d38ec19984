"""The job that gives CLIP's own zero-shot scores: a clip's mean frame against each class's text."""

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from models.features.files import Features
from models.features.settings import NearestTextSpec
from motion.core.job import Context, run_job
from motion.core.scores import LABEL, Scores

LOGIT_SCALE = 100


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def main(spec: NearestTextSpec, context: Context) -> None:
    clips, bank = Features(spec.test), load_file(spec.text_bank)
    cosines = _unit(_unit(clips.array()).mean(axis=1)) @ _unit(bank["shares"] @ bank["vectors"]).T
    scores = softmax(LOGIT_SCALE * cosines, axis=1)
    Scores(clips.ids, {LABEL: spec.classes}, {LABEL: scores}).save(context.output)


if __name__ == "__main__":
    run_job(NearestTextSpec, main)
