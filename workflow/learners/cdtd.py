"""CDTD on frozen features: both phases where there are base classes, and else the first alone."""

import copy
import math
from collections import Counter
from collections.abc import Sequence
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
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from workflow.data.stores import UnavailableError
from workflow.data.texts import UndescribedError, text_bank
from workflow.learners.base import Fit, TrainingSet
from workflow.learners.frozen import OnFeatures

MOST_HELD_OUT_CLIPS = 60  # of a class
TITLES: dict[Head, str] = {
    "ce": "CDTD, CE",
    "nce": "CDTD, NCE",
    "linear_u": "Linear probe + u",
    "clip": "CDTD, CLIP head",
}


class CdtdLearner(OnFeatures):
    names, heads, reads_one_frame = {"cdtd": "CDTD"}, tuple(TITLES), False

    @property
    def head(self) -> Head:
        return next((head for head in TITLES if head == self.row.head), "ce")

    def kind_title(self, fit: Fit | None) -> str:
        more = fit and fit.data and self.frames_seen(fit.data)
        return (TITLES[self.head] if self.row.head else "CDTD") + (" (whole clip)" if more else "")

    def fit(self, data: TrainingSet) -> Fit:
        fit = super().fit(data)
        if data.base:
            return self._first_phase(data.base, self.head).then([data.clips])._replace(data=data)
        if self.head not in ("ce", "nce"):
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
            return self._second_phase(fit, fit.data.base, problem, shots, test)
        classes = {target: clips.labelled_by(target).classes for target in targets}
        spec = ClassifierTestSpec(
            models=dict(zip(targets, fit.models, strict=True)),
            classes=classes,
            text_banks={
                x: bank for x in targets if (bank := self._bank(classes[x], test.benchmark))
            },
            test=self.features(test),
        )
        about = f"{fit.runs[-1].name}/scores-{test.benchmark}"
        return self.graph.run("evaluate", about, "models.cdtd.evaluate", spec, gpu=True)

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        fit = self._first_phase(base, self.head)
        problem = self.problem(pool, shots, self.config.cdtd.episodes)
        return fit, self._second_phase(fit, base, problem, shots, pool)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        return self.pack(study, fit.seen[-1], fit.model, held_out)

    def layers(self, base: Selection) -> tuple[Fit, Path]:
        fit = self._first_phase(base.benchmark, "nce")
        spec = LayersSpec(model=fit.models[0])
        return fit, self.graph.run("measure", "layers", "models.cdtd.shapes", spec)

    def comparison(self, base: Selection, novel: Selection) -> Path:
        """Plan what a base model, and a model of the novel clips alone, make of their own clips."""
        spec = ComparisonSpec(
            base_model=self._first_phase(base.benchmark, "ce").models[0],
            novel_model=(model := self._dynamics(novel)),
            base=self.features(base),
            novel=self.features(novel),
            seed=self.config.seed,
        )
        about = f"{model.parent.name}/comparison"
        return self.graph.run("evaluate", about, "models.cdtd.compare", spec)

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
            text_bank=text_bank(self.planner, clips.classes) if head == "nce" else None,
            seed=self.config.seed,
        )
        about = f"classifier-{head}-{clips.benchmark}"
        return spec.start, self.graph.run("train", about, "models.cdtd.classify", spec, gpu=True)

    def _stages(self, clips: Selection, head: Head) -> Sequence[Path]:
        """Every head but `nce` starts afresh on novel classes, and needs no base classifier."""
        return self._classifier(clips, head) if head == "nce" else [self._dynamics(clips)]

    def _first_phase(self, base: str, head: Head) -> Fit:
        start, clips = self.start(base), self.base_clips(base)
        models = self._stages(clips, head)
        return start.then([clips], *models)._replace(models=(models[-1],))

    def _second_phase(
        self, fit: Fit, base: str, problem: Problem, shots: int, test: Selection
    ) -> Path:
        choosing = self.config.cdtd.few_shot.has_choice(self.head)
        choice = self._choice(self.base_clips(base), shots) if choosing else None
        spec = self._episodes(fit.models[0], problem, test.benchmark, choice)
        about = f"{self.head}-{test.benchmark}"
        return self.graph.run("experiment", about, "models.cdtd.episodes", spec, gpu=True)

    def _choice(self, base: Selection, shots: int) -> Path:
        """Plan episodes of some base classes, for a backbone and a model that saw only the rest."""
        settings = self.config.cdtd
        share = math.ceil(settings.held_out_share * len(base.classes))
        kept, held = _split_classes(base, max(share, settings.ways))
        # Episodes like the real ones, but a third of each class's clips are left to be queries.
        most = max(2 * min(Counter(clip.label for clip in held.clips).values()) // 3, 1)
        (twin := copy.copy(self)).tune(kept)
        problem = twin.problem(held, min(shots, most), settings.choice_episodes)
        spec = twin._episodes(twin._stages(kept, self.head)[-1], problem, base.benchmark)
        about = f"choice-{self.head}-{base.benchmark}"
        return self.graph.run("experiment", about, "models.cdtd.choose", spec, gpu=True)

    def _episodes(
        self, model: Path, problem: Problem, benchmark: str, choice: Path | None = None
    ) -> EpisodesSpec:
        texts = self._bank(problem.classes, benchmark)
        return EpisodesSpec(
            model=model,
            head=self.head,
            few_shot=self.config.cdtd.few_shot,
            problem=problem.model_copy(update={"text_bank": texts}),
            choice=choice,
            seed=self.config.seed,
        )

    def _bank(self, classes: list[str], benchmark: str) -> Path | None:
        """The paper's head has the classes' names. Ours has their descriptions too."""
        if self.head != "clip":
            return text_bank(self.planner, classes) if self.head == "nce" else None
        try:
            return text_bank(self.planner, classes, benchmark, self.own_text_encoder())
        except UndescribedError as reason:
            raise UnavailableError(str(reason).removesuffix(".")) from None


@cache
def _split_classes(base: Selection, count: int) -> tuple[Selection, Selection]:
    if len(base.classes) < count + 2:
        raise UnavailableError(
            f"{base.benchmark} has too few classes to hold {count} out. Give each list of "
            "`cdtd.few_shot` one value, so that there is nothing to choose"
        )
    held = set(sorted(base.classes, key=digest)[:count])
    held_out = base.of(c for c in base.clips if c.label in held).sample(MOST_HELD_OUT_CLIPS, 0)
    return base.of(clip for clip in base.clips if clip.label not in held), held_out
