"""The job that gives a study's timeline model the thresholds of its alerts."""

from models.timeline.settings import SaveSpec
from motion.core.job import Context, run_job
from motion.predict.saved.settings import GRAPH
from motion.predict.saved.timeline import TimelineModel
from motion.timeline.held_out import TimelineScores
from motion.timeline.scoring.thresholds import choose_alert_thresholds


def main(spec: SaveSpec, context: Context) -> None:
    """Choose thresholds on the held-out recordings, and write what `motion-predict` reads."""
    trained = TimelineModel.load(spec.model)
    folds = [TimelineScores.load(path) for path in spec.held_out]
    intervals = {recording.video: recording.intervals for recording in spec.recordings}
    thresholds = choose_alert_thresholds(folds, intervals, spec.background)
    config = trained.config.model_copy(update={"alert_thresholds": thresholds})
    TimelineModel(config, trained.classifier).save(context.output)
    # Another learner may have left its ONNX graph in this folder.
    (context.output / GRAPH).unlink(missing_ok=True)


if __name__ == "__main__":
    run_job(SaveSpec, main)
