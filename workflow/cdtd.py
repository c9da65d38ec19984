"""Plan CDTD's two phases, and the other learners on frozen features."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from models.cdtd.settings import ClassifierSpec, DynamicsSpec, EpisodesSpec, FewShot, Head, Problem
from models.features.settings import FeatureSource
from motion.errors import InputError
from motion.files import digest
from motion.settings import Settings
from workflow.features import FeatureFiles, Features
from workflow.jobs import RESULTS
from workflow.runs import Runs, Trained, identity, trained_by
from workflow.schema import RuleName
from workflow.selection import Selection
from workflow.texts import text_bank

MOST_HELD_OUT_CLIPS = 60  # of a class


class Featured(NamedTuple):
    """Clips, and the sets of their features."""

    clips: Selection
    sets: Sequence[FeatureFiles]

    def source(self, *, labelled: bool) -> FeatureSource:
        listing = self.clips.labelled if labelled else self.clips.anonymous
        return FeatureSource(listing=listing, sets=[files.paths for files in self.sets])


@cache
def split_base(base: Selection, share: float, ways: int) -> tuple[Selection, Selection]:
    """Return the base clips that are trained on, and those of the classes that are held out."""
    count = max(math.ceil(share * len(base.classes)), ways)
    if len(base.classes) < count + 2:
        raise InputError(
            f"{base.benchmark} has too few classes to hold {count} out. Give `cdtd.few_shot` one "
            "length for each stage, so that there is nothing to choose."
        )
    held = set(sorted(base.classes, key=digest)[:count])
    held_out = base.of(c for c in base.clips if c.label in held).sample(MOST_HELD_OUT_CLIPS, 0)
    return base.of(clip for clip in base.clips if clip.label not in held), held_out


class CdtdRuns:
    def __init__(self, runs: Runs) -> None:
        self._runs, self._config, self.features = runs, runs.config, Features(runs)

    def featured(self, name: str, clips: Selection) -> Featured:
        return Featured(clips, [self.features.files(name, clips)])

    def dynamics(self, base: Featured) -> Trained:
        settings = self._config.cdtd
        spec = DynamicsSpec(
            dynamics=settings.dynamics,
            training=settings.representation,
            source=base.source(labelled=False),
            seed=self._config.seed,
        )
        name = self.add(
            "train", f"dynamics-{base.clips.benchmark}", "models.cdtd.dynamics", spec, [base]
        )
        return trained_by(name, base.sets[0].start, [base.clips])

    def classifier(self, base: Featured, head: Head, classes: list[str]) -> Trained:
        start = self.dynamics(base)
        spec = ClassifierSpec.model_validate(
            {
                "start": start.folder,
                "head": head,
                "training": self._config.cdtd.classifier,
                "source": base.source(labelled=True),
                "classes": classes,
                "text_bank": self._bank(head, classes),
                "seed": self._config.seed,
            }
        )
        about = f"classifier-{head}-{base.clips.benchmark}"
        name = self.add(
            "train", about, "models.cdtd.classify", spec, [base], [start], [spec.text_bank]
        )
        return trained_by(name, start, [])

    def first_phase(
        self, features: str, head: Head, base: Selection
    ) -> tuple[Trained, Featured | None]:
        """Return the base model, and the held-out clips on which adaptation's length is chosen."""
        settings, whole, held_out = self._config.cdtd, self.featured(features, base), None
        if (
            len(settings.few_shot.representation_steps) * len(settings.few_shot.classifier_steps)
            > 1
        ):
            kept, held = split_base(base, settings.held_out_share, settings.ways)
            whole, held_out = whole._replace(clips=kept), whole._replace(clips=held)
        if head == "nce":
            return self.classifier(whole, head, whole.clips.classes), held_out
        # Every other head starts afresh on novel classes, so it needs no base classifier.
        return self.dynamics(whole), held_out

    def few_shot(
        self,
        features: str,
        head: Head,
        base: Selection,
        novel: Selection,
        tested: Selection | None,
        shots: int,
    ) -> tuple[Trained, Path]:
        """Adapt to all of `novel` and score `tested`. Without it, draw episodes from `novel`."""
        settings, (trained, held_out) = self._config.cdtd, self.first_phase(features, head, base)
        trained._replace(seen=(*trained.seen, *([novel] if tested else []))).check_unseen(
            tested or novel
        )
        used = [self.featured(features, clips) for clips in (novel, tested) if clips]
        if tested:
            shots = max(len(novel.clips) // len(novel.classes), 1)
            problem = self._problem(used[0], head, queries=used[1].source(labelled=False))
        else:
            problem = self._problem(
                used[0], head, ways=settings.ways, shots=shots, episodes=settings.episodes
            )
        choice = held_out and self._choice(held_out, head, shots)
        few_shot = settings.few_shot
        if head == "linear":  # the probe sees none of the representation
            few_shot = few_shot.model_copy(update={"adapts": [], "representation_steps": [0]})
        spec = EpisodesSpec(
            model=trained.folder,
            head=head,
            few_shot=few_shot,
            problem=problem,
            choice=choice,
            seed=self._config.seed,
        )
        banks = [problem.text_bank, choice.text_bank if choice else None]
        used += [held_out] if held_out else []
        name = self.add(
            "experiment",
            f"{head}-{novel.benchmark}",
            "models.cdtd.episodes",
            spec,
            used,
            [trained],
            banks,
        )
        return trained, RESULTS / "experiments" / f"{name}.npz"

    def scores(self, trained: Trained, train: Featured, test: Featured, question: str) -> Path:
        """Plan the test of a classifier on its own classes, with no adaptation."""
        trained.check_unseen(test.clips)
        spec = EpisodesSpec(
            model=trained.folder,
            head="ce",
            few_shot=FewShot(
                adapts=[],
                representation_steps=[0],
                classifier_steps=[0],
                learning_rate=1,
                weight_decay=0,
            ),
            problem=self._problem(train, "ce", queries=test.source(labelled=False)),
            question=question,
            seed=self._config.seed,
        )
        name = self.add(
            "evaluate",
            f"{trained.identity}/scores",
            "models.cdtd.episodes",
            spec,
            [train],
            [trained],
        )
        return RESULTS / "runs" / f"{name}.npz"

    def add(
        self,
        rule: RuleName,
        about: str,
        module: str,
        spec: Settings,
        used: Sequence[Featured],
        models: Sequence[Trained] = (),
        inputs: Sequence[Path | None] = (),
    ) -> str:
        """Plan a job on features, and return its name."""
        sets = [files for each in used for files in each.sets]
        name = f"{about}-{identity(spec, [x.identity for x in sets], [x.identity for x in models])}"
        made = [path for files in sets if files.made for path in files.paths]
        inputs = [*made, *inputs, *(model.made for model in models)]
        gpu = module.startswith("models.cdtd") and module != "models.cdtd.compare"
        self._runs.jobs.add(rule, name, module, spec, gpu=gpu, inputs=inputs)
        return name

    def _choice(self, held_out: Featured, head: Head, shots: int) -> Problem:
        """Episodes like the real ones, but a third of each class's clips are left to be queries."""
        fewest = min(Counter(clip.label for clip in held_out.clips.clips).values())
        settings, shots = self._config.cdtd, min(shots, max(2 * fewest // 3, 1))
        return self._problem(
            held_out, head, ways=settings.ways, shots=shots, episodes=settings.choice_episodes
        )

    def _problem(self, pool: Featured, head: Head, **rest: Any) -> Problem:
        classes = pool.clips.classes
        return Problem(
            pool=pool.source(labelled=True),
            classes=classes,
            text_bank=self._bank(head, classes),
            **rest,
        )

    def _bank(self, head: Head, classes: list[str]) -> Path | None:
        return text_bank(self._config, self._runs.jobs, classes) if head == "nce" else None
