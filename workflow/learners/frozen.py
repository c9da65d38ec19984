"""What the learners on frozen features share."""

from pathlib import Path

from models.features.settings import Extractor, FeatureSource, Problem
from models.use.settings import PackSpec
from motion.datasets.selection import Selection
from motion.scores import LABEL
from motion.settings import require
from motion.streams import STREAM_SETS, streams_title
from workflow.config.layout import Row
from workflow.data.features import feature_files, image_extractor, imported_files
from workflow.data.stores import UnavailableError
from workflow.learners.base import Fit, Learner, TrainingSet
from workflow.learners.network import NetworkLearner
from workflow.planner import Planner


class OnFeatures(Learner):
    on_features, usual_features = True, "study"

    def __init__(self, planner: Planner, row: Row) -> None:
        super().__init__(planner, row)
        self.key = row.features or self.usual_features
        require(self.key, list(self.config.features), row.method, "set of features")
        self.encoder, self.network = self.config.features[self.key], None
        if model := self.encoder.model:
            self.network = NetworkLearner(planner, Row(method=model))
        if self.encoder.library:
            self.streams = self.streams or STREAM_SETS["rgb"]
        elif self.streams and not (self.network and self.network.streams == self.streams):
            raise UnavailableError(f"features.{self.key} are not of {streams_title(self.streams)}")

    def title(self, fit: Fit | None) -> str:
        features = f"{self.key} (imported)"
        if self.network:
            features = self.network.architecture.title()
        elif self.encoder.library:
            features = (
                f"{self.encoder.name}, {streams_title(self.streams, self.config.recipe.sensor)}"
            )
        return f"{self.row.title or self.kind_title(fit)} on {features}"

    def kind_title(self, fit: Fit | None) -> str:
        return self.names[self.name]

    def fit(self, data: TrainingSet) -> Fit:
        data.check_values()
        return self.start().then([data.clips])._replace(data=data)

    def start(self) -> Fit:
        """Return what the encoder has seen, if it is one of our own networks."""
        if not (fit := self.network.pretrained() if self.network else Fit()):
            raise UnavailableError(f"{self.encoder.model} is not pretrained")
        return fit

    def features(self, clips: Selection, *targets: str) -> FeatureSource:
        """Plan these clips' features. The job is told their `targets`, and no other label."""
        if self.encoder.files:
            sets = [imported_files(self.planner, self.key, clips.dataset)]
        else:
            sets = [feature_files(self.planner, each, clips) for each in self._extractors()]
        return FeatureSource(listing=self.planner.listing(clips, *targets), sets=sets)

    def problem(self, pool: Selection, shots: int, episodes: int) -> Problem:
        source, ways = self.features(pool, LABEL), self.config.cdtd.ways
        return Problem(pool=source, classes=pool.classes, ways=ways, shots=shots, episodes=episodes)

    def pack(self, study: str, clips: Selection, trained: Path | None) -> Path:
        if self.encoder.files:
            raise self._cannot("be saved without the encoder of its imported features")
        source, extractors = self.features(clips, LABEL), self._extractors()
        spec = PackSpec.of(clips.clips, extractors=extractors, source=source, trained=trained)
        return self.graph.add("pack", study, "models.use.pack", spec)

    def _extractors(self) -> list[Extractor]:
        if self.network:
            return [Extractor(network=self.network.network(), start=self.start().model)]
        return [image_extractor(self.planner, self.encoder, kind) for kind in self.streams]
