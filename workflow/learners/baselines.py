"""What can be guessed without looking at a clip."""

from motion.datasets.benchmarks.selection import Selection
from workflow.learners.base import Fit, Learner, TrainingSet


class Baseline(Learner):
    """Plans no job. The table's own job computes its guesses, from the training set's labels."""

    names = {
        "chance": "Chance",
        "majority": "Majority",
        "always_positive": "Always positive",
        "action_only": "Action only",
    }
    reads_footage = False
    honours_frames_seen = True  # it sees no frame at all

    def fit(self, data: TrainingSet) -> Fit:
        """Record the training set. No video counts as seen, since none is looked at."""
        return Fit(data)

    def scores(self, fit: Fit, test: Selection) -> None:
        """Plan nothing."""
