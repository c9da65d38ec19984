"""What the learners on frozen features share."""

from pathlib import Path

from models.core.settings import TextEncoder
from models.export.settings import PackSpec
from models.features.settings import Extractor, FeatureSource, Problem
from motion.core.clips import TRAIN
from motion.core.scores import LABEL
from motion.core.settings import require
from motion.datasets.selection import Selection
from motion.streams.kinds import STREAM_SETS, Kind, streams_title
from workflow.config.layout import Row
from workflow.data.features import feature_files, image_extractor, imported_files, tuned_model
from workflow.data.footage import PROBES
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.learners.base import Fit, Learner, TrainingSet
from workflow.learners.network import NetworkLearner


class OnFeatures(Learner):
    on_features, usual_features = True, "study"

    def __init__(self, planner: Planner, row: Row) -> None:
        super().__init__(planner, row)
        self.key = row.features or self.usual_features
        require(self.key, list(self.config.features), row.method, "set of features")
        self.encoder, self.network = self.config.features[self.key], None
        self._tuned: dict[Kind, Path] = {}
        if model := self.encoder.model:
            self.network = NetworkLearner(planner, Row(method=model))
        if self.encoder.library:
            self.streams = self.streams or STREAM_SETS["rgb"]
        elif self.streams and not (self.network and self.network.streams == self.streams):
            raise UnavailableError(f"features.{self.key} are not of {streams_title(self.streams)}")

    def title(self, fit: Fit | None) -> str:
        features = f"{self.key} (imported)"
        if self.network:
            features = ((fit and fit.saved_architecture) or self.network.architecture).title()
        elif self.encoder.library:
            features = (
                f"{self.encoder.name}, {streams_title(self.streams, self.config.recipe.sensor)}"
            )
        return (
            f"{self.row.title or self.kind_title(fit)} on {'tuned ' * bool(self._tuned)}{features}"
        )

    def kind_title(self, fit: Fit | None) -> str:
        return self.names[self.name]

    def fit(self, data: TrainingSet) -> Fit:
        data.check_values()
        return self.start(data.base).then([data.clips])._replace(data=data)

    def start(self, base: str | None = None) -> Fit:
        """Return what the encoder has seen. If it is tuned on `base`, later features are its."""
        if base and self.encoder.tuned:
            self.tune(clips := self.base_clips(base))
            return Fit().then([clips], *self._tuned.values())
        if not (fit := self.network.pretrained() if self.network else Fit()):
            raise UnavailableError(f"{self.encoder.model} is not pretrained")
        return fit

    def tune(self, clips: Selection) -> None:
        kinds = self.streams if self.encoder.tuned else []
        self._tuned = {kind: tuned_model(self.planner, self.encoder, kind, clips) for kind in kinds}

    def base_clips(self, benchmark: str) -> Selection:
        return self.planner.benchmarks.part(benchmark, 1, TRAIN)

    def own_text_encoder(self) -> TextEncoder:
        """Return the encoder of the texts that these features can be compared with."""
        if not self.encoder.text_encoder:
            raise UnavailableError(f"features.{self.key} is not a CLIP model")
        if len(self.streams) > 1:
            raise self._cannot("join streams")
        return self.encoder.text_encoder

    def features(self, clips: Selection, *targets: str) -> FeatureSource:
        """Plan these clips' features. The job is told their `targets`, and no other label."""
        if self.encoder.files:
            sets = [imported_files(self.planner, self.key, clips.dataset)]
        else:
            sets = [feature_files(self.planner, each, clips) for each in self._extractors()]
        return FeatureSource(listing=self.planner.listing(clips, *targets), sets=sets)

    def problem(self, pool: Selection, shots: int, episodes: int) -> Problem:
        group = self.planner.benchmarks.apart(pool.benchmark)
        return Problem(
            pool=self.features(pool, LABEL, *filter(None, [group])),
            classes=pool.classes,
            ways=self.config.cdtd.ways,
            shots=shots,
            episodes=episodes,
            group=group,
        )

    def pack(
        self, study: str, clips: Selection, trained: Path | None, held_out: list[Path]
    ) -> Path:
        if self.encoder.files:
            raise self._cannot("be saved without the encoder of its imported features")
        source, extractors = self.features(clips, LABEL), self._extractors()
        spec = PackSpec.of(
            clips.clips,
            extractors=extractors,
            source=source,
            trained=trained,
            held_out=held_out,
            probes=PROBES,
        )
        return self.graph.add("pack", study, "models.export.pack", spec)

    def _extractors(self) -> list[Extractor]:
        if self.network:
            start = self.start()
            network = start.continued_as(self.network.network())
            return [Extractor(network=network, start=start.model)]
        return [
            image_extractor(self.planner, self.encoder, kind, self._tuned.get(kind))
            for kind in self.streams
        ]
