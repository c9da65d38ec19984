"""What can be guessed without looking at a clip. The table's own job computes these."""

from motion.datasets.selection import Selection
from workflow.learners.base import Fit, Learner, TrainingSet


class Baseline(Learner):
    names = {
        "chance": "Chance",
        "majority": "Majority",
        "always_positive": "Always positive",
        "action_only": "Action only",
    }
    reads_footage = False

    def fit(self, data: TrainingSet) -> Fit:
        return Fit(data)

    def scores(self, fit: Fit, test: Selection) -> None:
        return None
