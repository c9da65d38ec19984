"""The job that caches a batch of clips' cues: a row for a whole clip, or some for its frames."""

from collections.abc import Callable

import cv2
import numpy as np

from models.audit.features import frame_steps
from models.audit.settings import CuesSpec
from models.features.files import save_features
from models.features.reading import read_stream
from motion.audit.attackers import describe_clip
from motion.audit.attackers.clip import ClipMotion
from motion.core.job import Context, run_job
from motion.extraction.run import check_failures


def save_cues(
    describe: Callable[[np.ndarray], dict[str, np.ndarray]], spec: CuesSpec, context: Context
) -> None:
    """Describe each clip of a job, and save the vectors as a file of features.

    Args:
        describe: From a clip as it is stored, to [rows, D] under each `cue_key`.
        spec: The clips.
        context: The file to write, and the threads to use.
    """
    cv2.setNumThreads(context.threads)
    features = {}
    skipped: dict[str, str] = {}
    n_described = 0
    for clip_id, stored in read_stream(spec.stream_source, skipped):
        for key, vectors in describe(stored).items():
            features[f"{key}/{clip_id}"] = vectors
        n_described += 1
    check_failures(skipped, n_described + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, features, skipped)
    print(f"saved the cues of {n_described:,} clips")


def main(spec: CuesSpec, context: Context) -> None:
    """Save the cues of all the attackers in `motion.audit.attackers`."""
    stream = spec.stream_source.stream
    steps = frame_steps(stream.frames)

    def describe(stored: np.ndarray) -> dict[str, np.ndarray]:
        return describe_clip(ClipMotion.from_stored(stream, stored), spec.view, steps)

    save_cues(describe, spec, context)


if __name__ == "__main__":
    run_job(CuesSpec, main)
