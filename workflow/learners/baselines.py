"""What can be guessed without looking at a clip."""

from motion.core.baselines import ACTION_ONLY, ALWAYS_POSITIVE, CHANCE, MAJORITY
from motion.datasets.benchmarks.selection import Selection
from workflow.learners.base import Fit, Learner, TrainingSet


class Baseline(Learner):
    """Plans no job. The table's own job computes its guesses, from the training set's labels."""

    names = {
        CHANCE: "Chance",
        MAJORITY: "Majority",
        ALWAYS_POSITIVE: "Always positive",
        ACTION_ONLY: "Action only",
    }
    reads_footage = False
    honours_frames_seen = True  # it sees no frame at all

    def fit(self, data: TrainingSet) -> Fit:
        """Record the training set. No video counts as seen, since none is looked at."""
        return Fit(data)

    def fit_timeline(self, data: TrainingSet) -> Fit:
        """Record the training set."""
        return self.fit(data)

    def scores(self, fit: Fit, test: Selection) -> None:
        """Plan nothing."""
