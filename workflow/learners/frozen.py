"""The base of the learners on a frozen encoder's features: the probe, CDTD and CLIP."""

from pathlib import Path
from typing import ClassVar

from models.export.settings import PackSpec
from models.features.settings import Extractor, FeatureSource, Problem
from models.text.settings import TextEncoder
from motion.core.clips import TRAIN
from motion.core.errors import UnavailableError
from motion.core.scores import LABEL
from motion.core.settings import require
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import STREAM_SETS, Kind, streams_title
from workflow.config.rows import Row
from workflow.data.encoders import image_extractor, plan_tuning
from workflow.data.features import imported_features, plan_features
from workflow.data.footage import VIDEO_PROBES
from workflow.data.planner import Planner
from workflow.learners.base import Fit, Learner, TrainingSet
from workflow.learners.network import NetworkLearner


class FrozenFeaturesLearner(Learner):
    """A learner that reads clips through an entry of the config's `features`.

    That is a published image model, a pretrained motion network, or files that the user imports.

    Attributes:
        features_name: The entry's key: the row's `features`, or else `default_features`.
        encoder: The entry.
    """

    on_features = True
    honours_frames_seen = True
    default_features: ClassVar[str] = "study"

    def __init__(self, planner: Planner, row: Row) -> None:
        super().__init__(planner, row)
        self.features_name = row.features or self.default_features
        require(self.features_name, list(self.config.features), row.method, "set of features")
        self.encoder = self.config.features[self.features_name]
        self._tuned_models: dict[Kind, Path] = {}
        self._network: NetworkLearner | None = None
        if self.encoder.model:
            self._network = NetworkLearner(planner, Row(method=self.encoder.model))

        # An image model reads any stream. A network has its own, and imported files have none.
        fixed_streams = self._network.streams if self._network else []
        if self.encoder.library:
            self.streams = self.streams or STREAM_SETS["rgb"]
        elif self.streams and self.streams != fixed_streams:
            raise UnavailableError(
                f"features.{self.features_name} are not of {streams_title(self.streams)}"
            )

    def title(self, fit: Fit | None) -> str:
        """Name the classifier, and the encoder under it."""
        classifier = self.row.title or self.classifier_title(fit)
        return f"{classifier} on {self.encoder_title(fit)}"

    def encoder_title(self, fit: Fit | None) -> str:
        """Name the encoder, and say if it was tuned."""
        name = self._encoder_name(fit)
        return f"tuned {name}" if self._tuned_models else name

    def classifier_title(self, fit: Fit | None) -> str:
        """Return the part of the title that comes before the encoder's name."""
        return self.names[self.name] + self.view_remark(fit)

    def fit(self, data: TrainingSet) -> Fit:
        """Plan any training of the encoder. A subclass's classifier also sees `data.clips`."""
        data.check_values()
        fit = self.fit_encoder(data.base)
        return fit.followed_by([data.clips])._replace(data=data)

    def fit_encoder(self, base: str | None) -> Fit:
        """Plan a motion network's pretraining, or a `tuned` image model's training on `base`.

        Returns:
            What the encoder has learnt from. Any other encoder has an empty fit.

        Raises:
            UnavailableError: The motion network is not pretrained.
        """
        if base and self.encoder.tuned:
            clips = self.base_clips(base)
            self.tune_encoder(clips)
            return Fit().followed_by([clips], list(self._tuned_models.values()))
        if not self._network:
            return Fit()
        fit = self._network.pretrained()
        if fit is None:
            raise UnavailableError(f"{self.encoder.model} is not pretrained")
        return fit

    def tune_encoder(self, clips: Selection) -> None:
        """Plan a `tuned` encoder's training on these clips. `features` then uses the result."""
        if self.encoder.tuned:
            self._tuned_models = {
                kind: plan_tuning(self.planner, self.encoder, kind, clips) for kind in self.streams
            }

    def base_clips(self, benchmark: str) -> Selection:
        """Return the clips of base classes that may be learnt from: the first training list."""
        return self.planner.benchmarks.part(benchmark, 1, TRAIN)

    def require_text_encoder(self) -> TextEncoder:
        """Return the encoder of the texts that these features can be compared with.

        Raises:
            UnavailableError: They are not a CLIP model's features of one stream.
        """
        if not self.encoder.text_encoder:
            raise UnavailableError(f"features.{self.features_name} is not a CLIP model")
        if len(self.streams) > 1:
            raise self.cannot("join streams")
        return self.encoder.text_encoder

    def features(self, clips: Selection, *targets: str) -> FeatureSource:
        """Plan some clips' features. The job that reads them is told only these `targets`."""
        if self.encoder.files:
            sets = [imported_features(self.planner, self.features_name, clips.dataset)]
        else:
            extractors = self._extractors()
            sets = [plan_features(self.planner, extractor, clips) for extractor in extractors]
        return FeatureSource(listing=self.planner.listing(clips, *targets), sets=sets)

    def episode_problem(self, pool: Selection, shots: int, n_episodes: int) -> Problem:
        """Plan the features of a pool of clips, and say how episodes are drawn from them."""
        group = self.planner.benchmarks.apart(pool.benchmark)
        known = [LABEL, group] if group else [LABEL]
        return Problem(
            pool=self.features(pool, *known),
            classes=pool.classes,
            ways=self.config.cdtd.ways,
            shots=shots,
            episodes=n_episodes,
            group=group,
        )

    def plan_saved_model(
        self, study: str, clips: Selection, held_out: list[Path], trained: Path | None = None
    ) -> Path:
        """Plan a folder with the encoders and a classifier, as `save` returns it.

        Args:
            study: The study's name.
            clips: The training clips.
            held_out: The scores of the study's folds.
            trained: The folder of a trained CDTD model. With None, the job fits a probe.
        """
        if self.encoder.files:
            raise self.cannot("be saved without the encoder of its imported features")
        spec = PackSpec.for_clips(
            clips.clips,
            source=self.features(clips, LABEL),
            extractors=self._extractors(),
            trained=trained,
            held_out=held_out,
            probes=VIDEO_PROBES,
        )
        return self.graph.add("pack", study, "models.export.pack", spec)

    def _encoder_name(self, fit: Fit | None) -> str:
        if self._network:
            return self._network.architecture_in(fit).title()
        if self.encoder.library:
            return f"{self.encoder.name}, {streams_title(self.streams, self.config.recipe.sensor)}"
        return f"{self.features_name} (imported)"

    def _extractors(self) -> list[Extractor]:
        """Return the motion network, which reads all its streams, or an image model for each."""
        if self._network:
            pretrained = self.fit_encoder(base=None)
            network = pretrained.continued_as(self._network.network())
            return [Extractor(network=network, start=pretrained.model)]
        return [
            image_extractor(self.planner, self.encoder, kind, self._tuned_models.get(kind))
            for kind in self.streams
        ]
