"""CLIP's own zero-shot answer: the class whose text is nearest. It learns from no clip."""

from pathlib import Path

from models.features.settings import NearestTextSpec
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from workflow.data.texts import text_bank
from workflow.learners.base import Fit, TrainingSet
from workflow.learners.frozen import OnFeatures


class ClipLearner(OnFeatures):
    names, usual_features = {"clip": "Zero-shot"}, "vit"

    def zero_shot(self) -> Fit:
        self.own_text_encoder()
        return Fit()

    def fit(self, data: TrainingSet) -> Fit:
        if list(data.targets) != [LABEL]:
            raise self._cannot("predict attributes, which have no texts")
        return self.zero_shot()._replace(data=data)

    def scores(self, fit: Fit, test: Selection) -> Path:
        classes = self.planner.benchmarks.listed(test.benchmark).classes
        bank = text_bank(self.planner, classes, encoder=self.own_text_encoder())
        spec = NearestTextSpec(test=self.features(test), classes=classes, text_bank=bank)
        about = f"clip/scores-{test.benchmark}"
        return self.graph.run("evaluate", about, "models.features.nearest_text", spec)
