"""The job that trains a timeline model on cached motion."""

import statistics

import torch

from models.timeline.examples import LabelledRecording
from models.timeline.files import load_motion
from models.timeline.settings import FitSpec
from models.timeline.training import train_timeline
from motion.core.clips import segment_id
from motion.core.errors import ClipError
from motion.core.job import Context, run_job
from motion.extraction.run import check_failures
from motion.predict.saved.timeline import TimelineConfig, TimelineModel
from motion.timeline.scoring.truth import true_segments


def main(spec: FitSpec, context: Context) -> None:
    """Train on the recordings that could be read, and save a model with no alert thresholds."""
    used = []
    examples = []
    lengths = []
    skipped = {}
    for recording in spec.recordings:
        try:
            motion = load_motion(recording.motion, recording.video)
        except ClipError as error:
            for start, end, _ in recording.marked:
                skipped[segment_id(recording.video, start, end)] = f"its whole recording: {error}"
            continue
        used.append(recording)
        truth = true_segments(recording.intervals, motion.seconds, spec.background)
        examples.append(LabelledRecording(motion, truth))
        lengths += [marked.seconds for marked in true_segments(recording.intervals, motion.seconds)]
    check_failures(skipped, spec.n_clips, spec.max_failed, "extraction.max_failed")

    torch.set_num_threads(context.threads)
    classifier = train_timeline(examples, spec.seed)
    config = TimelineConfig(
        steps=spec.steps,
        classes=classifier.classes,
        usual_seconds=round(statistics.median(lengths), 3),
        longest_seconds=round(max(lengths), 3),
    )
    TimelineModel(config.trained_on(used), classifier).save(context.output)


if __name__ == "__main__":
    run_job(FitSpec, main)
