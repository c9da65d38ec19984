"""Fisher vectors of local histograms, under a ridge classifier. It needs no download, no torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.audit.settings import Cue
from models.descriptors.settings import SaveSpec, ScoresSpec, VectorsSpec, VocabularySpec
from models.export.settings import clips_to_measure
from models.features.settings import FeatureSource
from motion.audit.attackers.base import ClipOrFrame
from motion.core.clips import shuffle
from motion.core.files import digest
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import Kind
from workflow.data.features import failure_limit, plan_stream_source
from workflow.data.footage import VIDEO_PROBES
from workflow.data.planner import Planner
from workflow.learners.base import Fit, Learner, TrainingSet

MAX_VOCABULARY_CLIPS = 256


class _Vocabularies(NamedTuple):
    """The vocabularies of all folds. Jobs serve all at once, so that they read each clip once.

    Attributes:
        by_stream: Each stream's file, with a vocabulary for each fold.
        fold: Which of them a fit uses.
    """

    by_stream: dict[Kind, Path]
    fold: int


class DescriptorsLearner(Learner):
    """Plans a vocabulary for each stream, the clips' vectors by it, and a classifier of those."""

    names = {"descriptors": "Descriptors"}

    def fit(self, data: TrainingSet) -> Fit:
        """Check the training set. The classifier is fitted by the job that uses it."""
        data.check_values()
        return super().fit(data)

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the job that fits a classifier for each target, and scores the test clips."""
        assert fit.data is not None
        vocabularies = self._plan_vocabularies(fit.data.clips, fit.data.all_folds)
        spec = ScoresSpec(
            train=self._plan_training_vectors(vocabularies, fit.data),
            test=self._plan_vectors(vocabularies, test),
            targets=list(fit.data.targets),
            group=fit.data.group,
        )
        name = f"descriptors/scores-{test.benchmark}"
        return self.graph.run("evaluate", name, "models.descriptors.classify", spec)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan a model of the vocabularies, with a classifier that is fitted as it is saved."""
        assert fit.data is not None
        vocabularies = self._plan_vocabularies(fit.data.clips)
        spec = SaveSpec(
            train=self._plan_training_vectors(vocabularies, fit.data),
            group=fit.data.group,
            streams=list(self.planner.streams(self.streams).values()),
            vocabularies=list(vocabularies.by_stream.values()),
            held_out=held_out,
            probes=VIDEO_PROBES,
            clips=clips_to_measure(fit.data.clips.clips),
        )
        return self.graph.add("pack", study, "models.descriptors.pack", spec)

    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan each stream's vectors as a cue of its own.

        Whoever receives a store holds all of its clips, and may learn a vocabulary from them.
        """
        vectors = self._plan_vectors(self._plan_vocabularies(clips.whole or clips), clips)
        return [Cue(attacker=self.name, features=stream) for stream in vectors.each_set()]

    def _plan_vocabularies(
        self, train: Selection, all_folds: Sequence[Selection] = ()
    ) -> _Vocabularies:
        folds = tuple(all_folds or [train])
        by_stream = {
            kind: _plan_vocabulary_file(self.planner, kind, folds) for kind in self.streams
        }
        return _Vocabularies(by_stream, fold=folds.index(train))

    def _plan_training_vectors(
        self, vocabularies: _Vocabularies, data: TrainingSet
    ) -> FeatureSource:
        known = list(data.targets)
        if data.group:  # for the folds on which the classifier chooses its settings
            known.append(data.group)
        return self._plan_vectors(vocabularies, data.clips, *known)

    def _plan_vectors(
        self, vocabularies: _Vocabularies, clips: Selection, *known: str
    ) -> FeatureSource:
        """Plan some clips' vectors. The job that reads them is told only the `known` columns."""
        sets = [
            self._plan_vector_files(kind, path, clips)
            for kind, path in vocabularies.by_stream.items()
        ]
        listing = self.planner.listing(clips, *known)
        return FeatureSource(listing=listing, sets=sets, part=str(vocabularies.fold))

    def _plan_vector_files(self, kind: Kind, vocabularies: Path, clips: Selection) -> list[Path]:
        def build_spec(batch: Selection, max_failed: float) -> VectorsSpec:
            stream_source = plan_stream_source(self.planner, kind, batch)
            max_failed = failure_limit(stream_source, max_failed)
            return VectorsSpec(
                stream_source=stream_source, vocabularies=vocabularies, max_failed=max_failed
            )

        name = f"{kind}-vectors-{digest(vocabularies.name)}"
        return self.planner.features.files(name, clips, "models.descriptors.vectors", build_spec)


@cache
def _plan_vocabulary_file(planner: Planner, kind: Kind, folds: tuple[Selection, ...]) -> Path:
    """Plan each fold's vocabulary of a stream, from a seeded sample of its clips and no label."""
    seed = planner.config.seed
    samples = [shuffle(train.clips, seed)[:MAX_VOCABULARY_CLIPS] for train in folds]
    sampled = {clip.id: clip for sample in samples for clip in sample}
    to_read = folds[0].subset(shuffle(sampled.values(), seed))
    positions = {clip.id: position for position, clip in enumerate(to_read.clips)}
    spec = VocabularySpec(
        stream_source=plan_stream_source(planner, kind, to_read),
        folds=[[positions[clip.id] for clip in sample] for sample in samples],
        seed=seed,
    )
    name = f"{to_read.dataset}/{kind}-vocabulary"
    return planner.graph.run("features", name, "models.descriptors.vocabulary", spec)
