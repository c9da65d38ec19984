"""The job that caches a batch of clips' cues: a row for the whole clip, and some for its frames."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from models.audit.cues import CUES, Seen, vector
from models.audit.settings import FRAMES, CuesSpec
from models.core.examples import even_moments
from models.descriptors.footage import read
from models.features.files import save_features
from motion.core.job import Context, run_job
from motion.extraction.run import check_failures
from motion.streams.kinds import Stream

# From a stored clip and the steps of its single frames, to [rows, width] for each part.
Describer = Callable[[Stream, np.ndarray, np.ndarray], dict[str, np.ndarray]]


def simple_cues(stream: Stream, stored: np.ndarray, steps: np.ndarray) -> dict[str, np.ndarray]:
    seen, parts = Seen.of(stream, stored), {}
    for cue in CUES:
        parts[f"{cue} clip"] = vector(cue, seen)[None]
        parts[f"{cue} frame"] = np.stack([vector(cue, seen.at(step)) for step in steps])
    return parts


def save_cues(describe: Describer, spec: CuesSpec, context: Context) -> None:
    cv2.setNumThreads(context.threads)
    stream, count = spec.footage.stream, 0
    skipped, features = dict[str, str](), dict[str, np.ndarray]()
    steps = (even_moments(1, FRAMES)[0] * stream.frames).astype(int)
    for name, stored in read(spec.footage, skipped):
        features |= {f"{part}/{name}": x for part, x in describe(stream, stored, steps).items()}
        count += 1
    check_failures(skipped, count + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, features, skipped)
    print(f"saved the cues of {count:,} clips")


if __name__ == "__main__":
    run_job(CuesSpec, partial(save_cues, simple_cues))
