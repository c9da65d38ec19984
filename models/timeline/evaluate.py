"""The job that labels whole test recordings. It knows none of their labels."""

from models.timeline.files import load_motion
from models.timeline.settings import EvaluationSpec
from motion.core.errors import ClipError
from motion.core.job import Context, run_job
from motion.predict.saved.timeline import TimelineModel
from motion.timeline.following import predict_recording
from motion.timeline.held_out import TimelineScores


def main(spec: EvaluationSpec, context: Context) -> None:
    """Save what a model says of each recording, and why any could not be read."""
    classifier = TimelineModel.load(spec.model).classifier
    predicted = []
    skipped = {}
    for video, path in spec.motion.items():
        try:
            predicted.append(predict_recording(classifier, video, load_motion(path, video)))
        except ClipError as error:
            skipped[video] = str(error)
    TimelineScores(classifier.classes, predicted, skipped).save(context.output)


if __name__ == "__main__":
    run_job(EvaluationSpec, main)
