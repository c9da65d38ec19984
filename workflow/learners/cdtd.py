"""CDTD on frozen features: both phases where there are base classes, and else the first alone."""

import math
from collections import Counter
from functools import cache
from pathlib import Path

from models.cdtd.settings import (
    ClassifierSpec,
    ClassifierTestSpec,
    ComparisonSpec,
    DynamicsSpec,
    EpisodesSpec,
    Head,
    LayersSpec,
)
from models.features.settings import Problem
from motion.clips import TRAIN
from motion.datasets.selection import Selection
from motion.errors import InputError
from motion.files import digest
from motion.scores import LABEL
from workflow.data.texts import text_bank
from workflow.learners.base import Fit, TrainingSet
from workflow.learners.frozen import OnFeatures

MOST_HELD_OUT_CLIPS = 60  # of a class
TITLES = {"ce": "CDTD, CE", "nce": "CDTD, NCE", "linear_u": "Linear probe + u"}


class CdtdLearner(OnFeatures):
    names, heads, reads_one_frame = {"cdtd": "CDTD"}, tuple(TITLES), False

    @property
    def head(self) -> Head:
        return self.row.head if self.row.head in ("nce", "linear_u") else "ce"

    def kind_title(self, fit: Fit | None) -> str:
        more = fit and fit.data and self.frames_seen(fit.data)
        return TITLES.get(str(self.row.head), "CDTD") + (" (whole clip)" if more else "")

    def fit(self, data: TrainingSet) -> Fit:
        fit = super().fit(data)
        if data.base:
            start = self._first_phase(self._base(data.base), self.head)
            return start.then([data.clips])._replace(data=data)
        if self.head == "linear_u":
            raise self._cannot("be fitted without base classes")
        stages = [self._classifier(data.clips.labelled_by(x), self.head) for x in data.targets]
        fit = fit.then([], *dict.fromkeys(model for pair in stages for model in pair))
        return fit._replace(models=tuple(classifier for _, classifier in stages))

    def scores(self, fit: Fit, test: Selection) -> Path:
        assert fit.data is not None
        clips, targets = fit.data.clips, fit.data.targets
        if fit.data.base:
            pool, queries = self.features(clips, LABEL), self.features(test)
            problem = Problem(pool=pool, classes=clips.classes, queries=queries)
            shots = max(len(clips.clips) // len(clips.classes), 1)
            return self._second_phase(fit, self._base(fit.data.base), problem, shots, test)
        classes = {target: clips.labelled_by(target).classes for target in targets}
        spec = ClassifierTestSpec(
            models=dict(zip(targets, fit.models, strict=True)),
            classes=classes,
            text_banks={x: bank for x in targets if (bank := self._bank(classes[x], self.head))},
            test=self.features(test),
        )
        about = f"{fit.runs[-1].name}/scores-{test.benchmark}"
        return self.graph.run("evaluate", about, "models.cdtd.evaluate", spec, gpu=True)

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        fit = self._first_phase(self._base(base), self.head)
        problem = self.problem(pool, shots, self.config.cdtd.episodes)
        return fit, self._second_phase(fit, self._base(base), problem, shots, pool)

    def save(self, fit: Fit, study: str) -> Path:
        return self.pack(study, fit.seen[-1], fit.model)

    def layers(self, base: Selection) -> tuple[Fit, Path]:
        fit = self._first_phase(base, "nce")
        spec = LayersSpec(model=fit.models[0])
        return fit, self.graph.run("measure", "layers", "models.cdtd.shapes", spec)

    def comparison(self, base: Selection, novel: Selection) -> Path:
        """Plan what a base model, and a model of the novel clips alone, make of their own clips."""
        spec = ComparisonSpec(
            base_model=self._first_phase(base, "ce").models[0],
            novel_model=(model := self._dynamics(novel)),
            base=self.features(base),
            novel=self.features(novel),
            seed=self.config.seed,
        )
        about = f"{model.parent.name}/comparison"
        return self.graph.run("evaluate", about, "models.cdtd.compare", spec)

    def _base(self, benchmark: str) -> Selection:
        return self.planner.benchmarks.part(benchmark, 1, TRAIN)

    def _dynamics(self, clips: Selection) -> Path:
        settings, source, seed = self.config.cdtd, self.features(clips), self.config.seed
        spec = DynamicsSpec(
            dynamics=settings.dynamics, training=settings.representation, source=source, seed=seed
        )
        about = f"dynamics-{clips.benchmark}"
        return self.graph.run("train", about, "models.cdtd.dynamics", spec, gpu=True)

    def _classifier(self, clips: Selection, head: Head) -> tuple[Path, Path]:
        """Return the models of both stages of the first phase."""
        spec = ClassifierSpec(
            start=self._dynamics(clips),
            head="nce" if head == "nce" else "ce",
            training=self.config.cdtd.classifier,
            source=self.features(clips, LABEL),
            classes=clips.classes,
            text_bank=self._bank(clips.classes, head),
            seed=self.config.seed,
        )
        about = f"classifier-{head}-{clips.benchmark}"
        return spec.start, self.graph.run("train", about, "models.cdtd.classify", spec, gpu=True)

    def _first_phase(self, base: Selection, head: Head) -> Fit:
        """Every head but `nce` starts afresh on novel classes, and needs no base classifier."""
        kept, _ = self._held_out(base)
        models = self._classifier(kept, head) if head == "nce" else [self._dynamics(kept)]
        return self.start().then([base], *models)._replace(models=(models[-1],))

    def _second_phase(
        self, fit: Fit, base: Selection, problem: Problem, shots: int, test: Selection
    ) -> Path:
        def with_texts(each: Problem) -> Problem:
            return each.model_copy(update={"text_bank": self._bank(each.classes, self.head)})

        choice, settings, (_, held) = None, self.config.cdtd, self._held_out(base)
        if held:
            # Episodes like the real ones, but a third of each class's clips are left to be queries.
            most = max(2 * min(Counter(clip.label for clip in held.clips).values()) // 3, 1)
            choice = with_texts(self.problem(held, min(shots, most), settings.choice_episodes))
        spec = EpisodesSpec(
            model=fit.models[0],
            head=self.head,
            few_shot=settings.few_shot,
            problem=with_texts(problem),
            choice=choice,
            seed=self.config.seed,
        )
        about = f"{self.head}-{test.benchmark}"
        return self.graph.run("experiment", about, "models.cdtd.episodes", spec, gpu=True)

    def _held_out(self, base: Selection) -> tuple[Selection, Selection | None]:
        """Return the base clips to train on, and any on which adaptation's length is chosen."""
        settings, few_shot = self.config.cdtd, self.config.cdtd.few_shot
        if len(few_shot.representation_steps) == len(few_shot.classifier_steps) == 1:
            return base, None
        share = math.ceil(settings.held_out_share * len(base.classes))
        return _split_classes(base, max(share, settings.ways))

    def _bank(self, classes: list[str], head: Head) -> Path | None:
        return text_bank(self.planner, classes) if head == "nce" else None


@cache
def _split_classes(base: Selection, count: int) -> tuple[Selection, Selection]:
    if len(base.classes) < count + 2:
        raise InputError(
            f"{base.benchmark} has too few classes to hold {count} out. Give `cdtd.few_shot` one "
            "length for each stage, so that there is nothing to choose."
        )
    held = set(sorted(base.classes, key=digest)[:count])
    held_out = base.of(c for c in base.clips if c.label in held).sample(MOST_HELD_OUT_CLIPS, 0)
    return base.of(clip for clip in base.clips if clip.label not in held), held_out
