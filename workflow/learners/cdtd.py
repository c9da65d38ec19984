"""CDTD on frozen features. `models/cdtd/` has its jobs.

With base classes, the first phase learns from those, and the second adapts to the training clips.
With none, the first phase learns from the training clips themselves, and there is no second.
"""

import copy
import math
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Literal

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
from motion.core.errors import UnavailableError
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.benchmarks.selection import Selection
from workflow.data.texts import UndescribedError, plan_text_bank
from workflow.learners.base import Fit, TrainingSet
from workflow.learners.frozen import FrozenFeaturesLearner

HEAD_TITLES: dict[Head, str] = {
    "ce": "CDTD, CE",
    "nce": "CDTD, NCE",
    "linear_u": "Linear probe + u",
    "clip": "CDTD, CLIP head",
}
# In choosing the second phase's settings on held-out base classes:
MAX_HELD_OUT_CLIPS = 60  # of each class
MIN_KEPT_CLASSES = 2


class CdtdLearner(FrozenFeaturesLearner):
    """Plans CDTD with the row's `head`."""

    names = {"cdtd": "CDTD"}
    heads = tuple(HEAD_TITLES)
    honours_frames_seen = False

    @property
    def head(self) -> Head:
        """The row's head, or else `ce`."""
        head = self.row.head or "ce"
        assert head != "linear"  # that one is the probe's
        return head

    def classifier_title(self, fit: Fit | None) -> str:
        """Name the head, if the row does."""
        title = HEAD_TITLES[self.head] if self.row.head else self.names[self.name]
        return title + self.view_remark(fit)

    def fit(self, data: TrainingSet) -> Fit:
        """Plan the first phase: on the base classes, or else a classifier of each target."""
        if data.base:
            data.check_values()
            fit = self._plan_first_phase(data.base, self.head)
            return fit.followed_by([data.clips])._replace(data=data)

        fit = super().fit(data)
        if self.head not in ("ce", "nce"):
            raise self.cannot("be fitted without base classes")
        stages = []
        classifiers = []
        for target in data.targets:
            dynamics, classifier = self._plan_classifier(data.clips.labelled_by(target), self.head)
            stages += [dynamics, classifier]
            classifiers.append(classifier)
        # Targets that the same clips have share their dynamics.
        fit = fit.followed_by([], list(dict.fromkeys(stages)))
        return fit._replace(models=tuple(classifiers))

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the second phase as one episode of all classes, or the first phase's own scores."""
        assert fit.data is not None
        if not fit.data.base:
            return self._plan_classifier_scores(fit, fit.data, test)
        clips = fit.data.clips
        problem = Problem(
            pool=self.features(clips, LABEL), classes=clips.classes, queries=self.features(test)
        )
        shots = max(len(clips.clips) // len(clips.classes), 1)
        return self._plan_second_phase(fit, fit.data.base, problem, shots, test.benchmark)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan a model of the encoders and the first phase's classifier."""
        return self.plan_saved_model(study, fit.seen[-1], held_out, trained=fit.model)

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        """Plan the first phase on the base classes, and the second for each episode."""
        fit = self._plan_first_phase(base, self.head)
        problem = self.episode_problem(pool, shots, self.config.cdtd.episodes)
        return fit, self._plan_second_phase(fit, base, problem, shots, pool.benchmark)

    def layers(self, base: Selection) -> tuple[Fit, Path]:
        """Plan the list of layers of a model whose first phase has trained an `nce` head."""
        fit = self._plan_first_phase(base.benchmark, "nce")
        spec = LayersSpec(model=fit.models[0])
        return fit, self.graph.run("measure", "layers", "models.cdtd.shapes", spec)

    def comparison(self, base: Selection, novel: Selection) -> Path:
        """Plan what a base model, and a model of the novel clips alone, make of their own clips.

        Returns:
            The file of arrays behind Figures 6 and 7.
        """
        base_model = self._plan_first_phase(base.benchmark, "ce").models[0]
        novel_model = self._plan_dynamics(novel)
        spec = ComparisonSpec(
            base_model=base_model,
            novel_model=novel_model,
            base=self.features(base),
            novel=self.features(novel),
            seed=self.config.seed,
        )
        name = f"{novel_model.parent.name}/comparison"
        return self.graph.run("evaluate", name, "models.cdtd.compare", spec)

    def _plan_first_phase(self, base: str, head: Head) -> Fit:
        """Plan all training on a benchmark of base classes. The fit's model is the last stage's."""
        encoder_fit = self.fit_encoder(base)
        clips = self.base_clips(base)
        stages = self._plan_base_stages(clips, head)
        return encoder_fit.followed_by([clips], stages)._replace(models=(stages[-1],))

    def _plan_base_stages(self, clips: Selection, head: Head) -> list[Path]:
        """Every head but `nce` starts afresh on novel classes, and needs no base classifier."""
        if head == "nce":
            return list(self._plan_classifier(clips, head))
        return [self._plan_dynamics(clips)]

    def _plan_dynamics(self, clips: Selection) -> Path:
        """Plan the first stage, and return its model."""
        spec = DynamicsSpec(
            dynamics=self.config.cdtd.dynamics,
            training=self.config.cdtd.representation,
            source=self.features(clips),
            seed=self.config.seed,
        )
        name = f"dynamics-{clips.benchmark}"
        return self.graph.run("train", name, "models.cdtd.dynamics", spec, gpu=True)

    def _plan_classifier(self, clips: Selection, head: Literal["ce", "nce"]) -> tuple[Path, Path]:
        """Plan both stages of the first phase, and return their models."""
        dynamics = self._plan_dynamics(clips)
        spec = ClassifierSpec(
            start=dynamics,
            head=head,
            training=self.config.cdtd.classifier,
            source=self.features(clips, LABEL),
            classes=clips.classes,
            text_bank=plan_text_bank(self.planner, clips.classes) if head == "nce" else None,
            seed=self.config.seed,
        )
        name = f"classifier-{head}-{clips.benchmark}"
        return dynamics, self.graph.run("train", name, "models.cdtd.classify", spec, gpu=True)

    def _plan_classifier_scores(self, fit: Fit, data: TrainingSet, test: Selection) -> Path:
        classes = {target: data.clips.labelled_by(target).classes for target in data.targets}
        text_banks = {}
        for target in data.targets:
            bank = self._plan_head_texts(classes[target], test.benchmark)
            if bank:
                text_banks[target] = bank
        spec = ClassifierTestSpec(
            models=dict(zip(data.targets, fit.models, strict=True)),
            classes=classes,
            text_banks=text_banks,
            test=self.features(test),
        )
        name = f"{fit.runs[-1].name}/scores-{test.benchmark}"
        return self.graph.run("evaluate", name, "models.cdtd.evaluate", spec, gpu=True)

    def _plan_second_phase(
        self, fit: Fit, base: str, problem: Problem, shots: int, benchmark: str
    ) -> Path:
        """Plan the scores of a problem of `benchmark`, with settings that are chosen on `base`."""
        choice = None
        if self.config.cdtd.few_shot.has_choice(self.head):
            choice = self._plan_choice(self.base_clips(base), shots)
        spec = self._episodes_spec(fit.models[0], problem, benchmark, choice)
        name = f"{self.head}-{benchmark}"
        return self.graph.run("experiment", name, "models.cdtd.episodes", spec, gpu=True)

    def _plan_choice(self, base: Selection, shots: int) -> Path:
        """Plan episodes of some base classes, for an encoder and a model that saw only the rest."""
        settings = self.config.cdtd
        n_held_out = max(math.ceil(settings.held_out_share * len(base.classes)), settings.ways)
        kept, held_out = _hold_out_classes(base, n_held_out)
        # Episodes like the real ones, but a third of each class's clips are left to be queries.
        smallest_class = min(Counter(clip.label for clip in held_out.clips).values())
        max_shots = max(2 * smallest_class // 3, 1)

        # This learner's own encoder has been tuned on the held-out classes too.
        chooser = copy.copy(self)
        chooser.tune_encoder(kept)
        problem = chooser.episode_problem(held_out, min(shots, max_shots), settings.choice_episodes)
        model = chooser._plan_base_stages(kept, self.head)[-1]
        spec = chooser._episodes_spec(model, problem, base.benchmark, choice=None)
        name = f"choice-{self.head}-{base.benchmark}"
        return self.graph.run("experiment", name, "models.cdtd.choose", spec, gpu=True)

    def _episodes_spec(
        self, model: Path, problem: Problem, benchmark: str, choice: Path | None
    ) -> EpisodesSpec:
        bank = self._plan_head_texts(problem.classes, benchmark)
        return EpisodesSpec(
            model=model,
            head=self.head,
            few_shot=self.config.cdtd.few_shot,
            problem=problem.model_copy(update={"text_bank": bank}),
            choice=choice,
            seed=self.config.seed,
        )

    def _plan_head_texts(self, classes: list[str], benchmark: str) -> Path | None:
        """Plan the texts that the head reads: names for `nce`, and descriptions too for `clip`."""
        if self.head == "nce":
            return plan_text_bank(self.planner, classes)
        if self.head != "clip":
            return None
        try:
            return plan_text_bank(self.planner, classes, benchmark, self.require_text_encoder())
        except UndescribedError as error:
            raise UnavailableError(str(error).removesuffix(".")) from None


@cache
def _hold_out_classes(base: Selection, n_held_out: int) -> tuple[Selection, Selection]:
    """Return the clips of the classes that are kept, and a sample of those that are held out."""
    if len(base.classes) < n_held_out + MIN_KEPT_CLASSES:
        raise UnavailableError(
            f"{base.benchmark} has too few classes to hold {n_held_out} out. Give each list of "
            "`cdtd.few_shot` one value, so that there is nothing to choose"
        )
    shuffled = sorted(base.classes, key=digest)
    held_out_classes = set(shuffled[:n_held_out])
    kept = base.subset(clip for clip in base.clips if clip.label not in held_out_classes)
    held_out = base.subset(clip for clip in base.clips if clip.label in held_out_classes)
    return kept, held_out.sample(MAX_HELD_OUT_CLIPS, seed=0)
