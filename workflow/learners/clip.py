"""CLIP's own zero-shot answer: the class whose text is nearest. It learns from no clip."""

from pathlib import Path

from models.features.settings import NearestTextSpec
from motion.core.scores import LABEL
from motion.datasets.benchmarks.selection import Selection
from workflow.data.texts import plan_text_bank
from workflow.learners.base import Fit, TrainingSet
from workflow.learners.frozen import FrozenFeaturesLearner


class ClipLearner(FrozenFeaturesLearner):
    """Compares a CLIP model's features with the names of the classes."""

    names = {"clip": "Zero-shot"}
    default_features = "vit"

    def zero_shot(self) -> Fit:
        """Check that the features are CLIP's. Nothing is trained."""
        self.require_text_encoder()
        return Fit()

    def fit(self, data: TrainingSet) -> Fit:
        """Ignore the training clips, so that a supervised table can show the zero-shot answer."""
        if list(data.targets) != [LABEL]:
            raise self.cannot("predict attributes, which have no texts")
        return self.zero_shot()._replace(data=data)

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the scores of all classes of the test's benchmark."""
        classes = self.planner.benchmarks.listed(test.benchmark).classes
        bank = plan_text_bank(self.planner, classes, encoder=self.require_text_encoder())
        spec = NearestTextSpec(test=self.features(test), classes=classes, text_bank=bank)
        name = f"clip/scores-{test.benchmark}"
        return self.graph.run("evaluate", name, "models.features.nearest_text", spec)
