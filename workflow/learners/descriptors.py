"""Fisher vectors of local histograms, under a ridge classifier. It needs no download, no torch."""

from pathlib import Path

from models.audit.settings import Cue, View
from models.descriptors.settings import SaveSpec, ScoresSpec, VectorsSpec, VocabularySpec
from models.export.settings import timed_clips
from models.features.settings import FeatureSource
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from motion.streams.kinds import Kind
from workflow.data.features import footage_of
from workflow.data.footage import PROBES
from workflow.learners.base import Fit, Learner, TrainingSet

PACKAGE = "models.descriptors"
VOCABULARY_CLIPS = 256


class DescriptorsLearner(Learner):
    names = {"descriptors": "Descriptors", "blind_descriptors": "Action-blind descriptors"}
    reads_one_frame = False

    def title(self, fit: Fit | None) -> str:
        shown_more = fit and fit.data and self.frames_seen(fit.data)
        return super().title(fit) + (" (whole clip)" if shown_more else "")

    def fit(self, data: TrainingSet) -> Fit:
        data.check_values()
        return super().fit(data)

    def scores(self, fit: Fit, test: Selection) -> Path:
        data = fit.data
        assert data is not None
        blind, vocabularies = self._blind(data.targets), self._vocabularies(data.clips)
        known = [*data.targets, *filter(None, [data.group]), *[LABEL] * blind]
        spec = ScoresSpec(
            train=self._vectors(vocabularies, data.clips, *known),
            test=self._vectors(vocabularies, test),
            targets=list(data.targets),
            group=data.group,
            blind=blind,
        )
        about = f"descriptors/scores-{test.benchmark}"
        return self.graph.run("evaluate", about, f"{PACKAGE}.classify", spec)

    def cues(self, clips: Selection, view: View) -> list[Cue]:
        """A recipient holds all the clips, and may learn a vocabulary from them."""
        return [
            Cue(attacker=self.name, features=self._vectors({kind: vocabulary}, clips))
            for kind, vocabulary in self._vocabularies(clips.whole or clips).items()
        ]

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        data = fit.data
        assert data is not None
        self._blind(data.targets)
        vocabularies = self._vocabularies(data.clips)
        spec = SaveSpec(
            train=self._vectors(
                vocabularies, data.clips, *data.targets, *filter(None, [data.group])
            ),
            group=data.group,
            streams=list(self.planner.streams(self.streams).values()),
            vocabularies=list(vocabularies.values()),
            held_out=held_out,
            probes=PROBES,
            clips=timed_clips(data.clips.clips),
        )
        return self.graph.add("pack", study, f"{PACKAGE}.pack", spec)

    def _vocabularies(self, train: Selection) -> dict[Kind, Path]:
        """Each stream's is learnt from a seeded sample of the training clips, without labels."""
        seed, paths = self.config.seed, {}
        sample = train.of(
            sorted(train.clips, key=lambda c: digest([seed, c.id]))[:VOCABULARY_CLIPS]
        )
        for kind in self.streams:
            spec = VocabularySpec(footage=footage_of(self.planner, kind, sample), seed=seed)
            about = f"{train.dataset}/{kind}-vocabulary"
            paths[kind] = self.graph.run("features", about, f"{PACKAGE}.vocabulary", spec)
        return paths

    def _vectors(
        self, vocabularies: dict[Kind, Path], clips: Selection, *known: str
    ) -> FeatureSource:
        """Plan these clips' vectors. The job is told their `known` columns, and no other label."""
        sets = [self._files(kind, vocabulary, clips) for kind, vocabulary in vocabularies.items()]
        return FeatureSource(listing=self.planner.listing(clips, *known), sets=sets)

    def _files(self, kind: Kind, vocabulary: Path, clips: Selection) -> list[Path]:
        def spec(batch: Selection, limit: float) -> VectorsSpec:
            footage = footage_of(self.planner, kind, batch)
            limit = 1 if footage.source else limit
            return VectorsSpec(footage=footage, vocabulary=vocabulary, max_failed=limit)

        about = f"{kind}-vectors-{digest(vocabulary.name)}"
        return self.planner.features.files(about, clips, f"{PACKAGE}.vectors", spec)
