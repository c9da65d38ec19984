"""The protocols: each chooses the clips of a cell's trials, and calls the learner on them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.cdtd.settings import KnownAnswerSpec
from models.core.settings import Attack, Training
from models.text.descriptions import spoken
from motion.audit.results import STRONGEST
from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError, a_few
from motion.core.scores import LABEL
from motion.datasets.benchmarks import Benchmarks
from motion.datasets.selection import Selection
from workflow.config.layers import training_of
from workflow.config.layout import Column
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.learners.base import Fit, Learner, TrainingSet
from workflow.learners.panel import PanelLearner, attackers, plan_audit, plan_reconstruction
from workflow.tasks.designs import Aim, attack_design, on_split, reconstruction_design
from workflow.tasks.grouping import default_group, named_group, people_column

# The tasks that make folds of their own, and so can keep people apart.
FOLDED = ("cross_validate", "unseen_classes", "audit", "reconstruct")


class Setting(NamedTuple):
    """A column, with one benchmark for each of its roles, and what is `predicted` of the clips."""

    benchmarks: Benchmarks
    column: Column
    source: str
    target: str
    predicted: list[str]

    @property
    def group(self) -> str | None:
        """Where none is named, folds keep people apart, unless it is they who are predicted."""
        if not self.target:
            return None
        group = named_group(self.benchmarks, self.target, self.column.group)
        if group or self.column.group or self.column.task not in FOLDED:
            return group
        if people_column(self.benchmarks, self.target) in self.predicted:
            return None
        return default_group(self.benchmarks, self.target, self.column.split)

    def aim(self, seed: int) -> Aim:
        """An audit uses the benchmark's own split if asked, and if that can show the leakage."""
        column, (predicted,) = self.column, self.predicted
        recording = (
            column.recording and self.benchmarks.attributes(self.target, column.recording)[0]
        )
        aim = Aim(
            predicted, column.threat, column.numeric, self.group, recording, column.folds, seed
        )
        sides = self.benchmarks.own_split(self.target, 1, self.group) if column.split else []
        return on_split(self.benchmarks.used(self.target), sides, aim)

    def splits(self, learner: Learner) -> range:
        """All draws of a benchmark's shots count, since they stand for one split."""
        most = min(self.column.splits or learner.config.splits, learner.config.splits)
        most = learner.config.benchmark(self.target).draws or most
        return range(1, max(min(self.benchmarks.listed(self.target).split_count, most), 1) + 1)

    def same_classes(self) -> None:
        source, target = (
            set(self.benchmarks.listed(x).classes) for x in (self.source, self.target)
        )
        if source != target:
            raise InputError(
                f"{self.source} and {self.target} must have the same classes, but only one has "
                f"{a_few(sorted(source ^ target))}. Map them with a benchmark's `classes`."
            )


class Planned(NamedTuple):
    """One trial: its file of scores or measurements, and the clips and the fit behind it."""

    output: Path | None
    test: Selection | None = None
    fit: Fit = Fit()
    attacker: str | None = None  # whose guesses to read, if the file is an audit
    notes: Sequence[str] = ()


Trials = Iterator[Planned]


def plan_trials(learner: Learner, setting: Setting) -> list[Planned]:
    """No fit is tested on a video that it has seen, whatever the learner and the protocol."""
    protocol = PROTOCOLS[setting.column.task]
    if not learner.reads_footage and protocol in (zero_shot, few_shot, train, adapt):
        protocol = attack  # a baseline knows the target's own training list
    trials = list(protocol(learner, setting))
    for trial in trials:
        if trial.test:
            trial.fit.check_unseen(trial.test)
    return [_noting_small_classes(learner, trial) for trial in trials]


def _noting_small_classes(learner: Learner, trial: Planned) -> Planned:
    """Outside few-shot tasks, a benchmark's `per_class` is a limit that a class may not reach."""
    notes = list(trial.notes)
    for name in dict.fromkeys(seen.benchmark for seen in trial.fit.seen):
        if wanted := learner.config.benchmark(name).per_class:
            clips = learner.planner.benchmarks.part(name, 1, TRAIN)
            if short := _short_of(wanted, clips):
                notes.append(f"{name} keeps up to {wanted} clips of each class, but {short}.")
    return trial._replace(notes=notes)


@cache
def _short_of(wanted: int, clips: Selection) -> str:
    """Say how many classes have fewer than the `wanted` number of clips, or nothing if none has."""
    sizes = Counter(clip.label for clip in clips.clips)
    short = [size for size in sizes.values() if size < wanted]
    if not short:
        return ""
    return f"{len(short)} of its {len(sizes)} classes have fewer, down to {min(short)}"


def _require_shots(wanted: int | None, clips: Selection, key: str) -> None:
    """A figure from fewer shots must not pass for one from the number that was asked for."""
    if wanted and (short := _short_of(wanted, clips)):
        raise UnavailableError(
            f"`{key}` asks for {wanted} training clips of each class of {clips.benchmark}, "
            f"but {short}"
        )


def _trial(learner: Learner, data: TrainingSet, test: Selection) -> Planned:
    fit = learner.fit(data)
    return Planned(learner.scores(fit, test), test, fit)


def zero_shot(learner: Learner, on: Setting) -> Trials:
    """The very classes that were trained on are refused, and another dataset's namesakes noted."""
    fit, table, notes = learner.zero_shot(), on.benchmarks.listed(on.target), []
    of_all = f"of the {len(table.classes)} classes of {on.target}"
    for seen in fit.seen:
        if seen.dataset == on.benchmarks.dataset_of(on.target):
            # Either benchmark may rename the dataset's classes, so their clips are compared too.
            names = set(seen.classes)
            ids = {c.id for c in on.benchmarks.listed(seen.benchmark).clips if c.label in names}
            if known := {c.label for c in table.clips if c.id in ids or c.label in names}:
                why = f"{seen.benchmark} trained on {len(known)} {of_all}"
                raise UnavailableError(f"not zero-shot, as {why}")
    trained = [*fit.saved_classes, *(name for seen in fit.seen for name in seen.classes)]
    if known := set(map(spoken, trained)) & set(map(spoken, table.classes)):
        notes.append(f"{len(known)} {of_all} have the name of one that a model was pretrained on.")
    for split in on.splits(learner):
        test = on.benchmarks.part(on.target, split, TEST)
        yield Planned(learner.scores(fit, test), test, fit, notes=notes)


def few_shot(learner: Learner, on: Setting) -> Trials:
    """The target's training list is the shots, and the source has the base classes."""
    base = on.source if on.column.source or learner.row.head else None
    if base == on.target and learner.config.benchmark(base).draws:
        raise UnavailableError("draws of the shots need other base classes: give a `source`")
    for split in on.splits(learner):
        test, shots = (on.benchmarks.part(on.target, split, side) for side in (TEST, TRAIN))
        _require_shots(learner.config.benchmark(on.target).per_class, shots, "per_class")
        shots = on.benchmarks.used(on.target).of(shots.listed)  # all draws share feature jobs
        on.benchmarks.classes(shots)
        data = TrainingSet("few_shot", on.column.stage or "few_shot", shots, base=base)
        yield _trial(learner, data, test)


def train(learner: Learner, on: Setting) -> Trials:
    """From scratch, on seeded shots of the source's first training list."""
    on.same_classes()
    ablation, first = learner.config.ablation, learner.config.seed
    test = on.benchmarks.part(on.target, 1, on.column.tested_on)
    if on.column.tested_on == TRAIN:
        test = test.sample(ablation.shots, first)
    pool = on.benchmarks.part(on.source, 1, TRAIN)
    _require_shots(ablation.shots, pool, "ablation.shots")
    for seed in range(first, first + ablation.seeds):
        shots = pool.sample(ablation.shots, seed)
        reseeded = type(learner)(learner.planner.varied({"seed": seed}, {}, "config"), learner.row)
        yield _trial(reseeded, TrainingSet("train", on.column.stage or "ablation", shots), test)


def adapt(learner: Learner, on: Setting) -> Trials:
    on.same_classes()
    for split in on.splits(learner):
        test = on.benchmarks.part(on.target, split, TEST)
        source, target = (on.benchmarks.part(x, split, TRAIN) for x in (on.source, on.target))
        yield _trial(learner, TrainingSet("adapt", "adapt", source, unlabelled=target), test)


def attack(learner: Learner, on: Setting) -> Trials:
    stage, targets = on.column.stage or "attack", on.predicted
    if (apart := on.benchmarks.apart(on.target)) in targets:
        raise InputError(f"{on.target} keeps {apart} apart, so no attacker could learn its values")
    settings = getattr(learner.config.training, stage)
    if learner.name in learner.config.models:
        settings = training_of(learner.config, learner.name, stage, Training)
    if on.column.each_attribute and isinstance(settings, Attack) and settings.jointly:
        targets = on.benchmarks.attributes(on.target, on.column.attribute)
    for split in on.splits(learner):
        test, clips = (
            on.benchmarks.part(on.target, split, side, footage=learner.reads_footage)
            for side in (TEST, TRAIN)
        )
        data = TrainingSet("attack", stage, clips, targets, group=apart)
        told = clips.shuffled(targets, learner.config.seed) if learner.row.shuffled else clips
        trial = _trial(learner, data._replace(clips=told), test)
        yield trial._replace(fit=trial.fit._replace(data=data))  # baselines know the true values


def _folds(learner: Learner, on: Setting) -> list[list[Selection]]:
    if on.column.split:
        return [on.benchmarks.own_split(on.target, n, on.group) for n in on.splits(learner)]
    return on.benchmarks.folds(on.target, on.predicted[0], on.column.folds, on.group)


def _lacking(on: Setting, clips: Selection) -> frozenset[str]:
    """Return the classes that a fold cannot train on, such as one that a single person performs."""
    return frozenset(on.benchmarks.used(on.target).classes) - set(clips.classes)


def cross_validate(learner: Learner, on: Setting) -> Trials:
    stage = on.column.stage or ("study" if on.predicted == [LABEL] else "study_attack")
    for clips, test in _folds(learner, on):
        data = TrainingSet("cross_validate", stage, clips, on.predicted, group=on.group)
        yield _trial(learner, data._replace(left_out=_lacking(on, clips)), test)


def unseen_classes(learner: Learner, on: Setting) -> Trials:
    """Each fold trains without another third of the classes, and is tested on those alone."""
    folds, sides = _folds(learner, on), []
    for number, (clips, test) in enumerate(folds):
        left_out = set(test.classes[number :: max(len(folds), 3)])
        clips = clips.of(clip for clip in clips.listed if clip.label not in left_out)
        if left_out and len(clips.classes) > 1:
            sides.append((clips, test.of(clip for clip in test.listed if clip.label in left_out)))
    if not sides:
        raise UnavailableError("leaving a class out needs three or more")
    for clips, test in sides:
        data = TrainingSet("cross_validate", on.column.stage or "study", clips, group=on.group)
        yield _trial(learner, data._replace(left_out=_lacking(on, clips)), test)


def audit(learner: Learner, on: Setting) -> Trials:
    """The panel attacks in one job. A learner outside it is trained on the same folds."""
    design = attack_design(on.benchmarks.used(on.target), aim := on.aim(learner.config.seed))
    panel = [*attackers(learner.planner), *PanelLearner.names]
    if learner.name in panel or not learner.reads_footage:
        output = plan_audit(
            learner, design.clips, learner.graph.listing(design.roles), aim.threat, aim.numeric
        )
        yield Planned(output, design.tested, attacker=learner.name, notes=design.notes)
        return
    for clips, test in design.sides():
        if aim.numeric or aim.threat == "linking" or clips.videos & test.videos:
            raise UnavailableError("only the panel attacks numbers, pairs and blocks of time")
        stage = on.column.stage or "study_attack"
        yield _trial(
            learner, TrainingSet("audit", stage, clips, on.predicted, group=on.group), test
        )


def reconstruct(learner: Learner, on: Setting) -> Trials:
    if learner.name != STRONGEST:
        raise UnavailableError(f"only the learner `{STRONGEST}` rebuilds pictures")
    design = reconstruction_design(on.benchmarks.used(on.target), on.aim(learner.config.seed))
    output = plan_reconstruction(learner, design.clips, learner.graph.listing(design.roles))
    yield Planned(output, design.tested, attacker=STRONGEST)


def episodes(learner: Learner, on: Setting) -> Trials:
    """Episodes are drawn from the target's test list."""
    pool = on.benchmarks.part(on.target, 1, TEST)
    fit, scores = learner.episodes(on.source, pool, on.column.shots)
    yield Planned(scores, pool, fit)


def cost(learner: Learner, on: Setting) -> Trials:
    yield Planned(learner.cost())


def layers(learner: Learner, on: Setting) -> Trials:
    fit, shapes = learner.layers(on.benchmarks.part(on.target, 1, TRAIN))
    yield Planned(shapes, None, fit)


def values(planner: Planner, on: Setting) -> Planned:
    clips = on.benchmarks.listed(on.target).clips
    return Planned(None, Selection(on.target, on.benchmarks.dataset_of(on.target), clips))


def known_answer(planner: Planner, on: Setting) -> Planned:
    settings = planner.config.cdtd
    own = settings.known_answer.model_dump(exclude={"solver", "dynamics"})
    dynamics = settings.known_dynamics() if settings.known_answer.solver == "cdtd" else None
    spec = KnownAnswerSpec(**own, dynamics=dynamics, seed=planner.config.seed)
    output = planner.graph.run("experiment", "known-answer", "models.cdtd.known_answer", spec)
    return Planned(output)


PROTOCOLS: dict[str, Callable[[Learner, Setting], Trials]] = {
    each.__name__: each
    for each in (
        *(zero_shot, few_shot, train, adapt, attack, cross_validate, episodes),
        *(unseen_classes, audit, reconstruct, cost, layers),
    )
}
WITHOUT_LEARNER = {each.__name__: each for each in (values, known_answer)}
