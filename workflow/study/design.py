"""Make a study's choices: its folds, its attacks, its attackers, and what each learner reads."""

from functools import cache
from typing import NamedTuple

from motion.audit.correction import permutations_needed
from motion.core.errors import InputError, a_few
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import STREAM_SETS, streams_title
from reports.specs.study import ACTION, Representation, SensitiveAttribute
from reports.specs.timeline import TIMELINE
from workflow.config.schema import Config, Study
from workflow.data.planner import Planner
from workflow.learners import learner_classes
from workflow.learners.panel import can_join_panel, panel_attackers
from workflow.study.grouping import Grouping, choose_grouping
from workflow.study.inputs import InputChooser, LearnerInput
from workflow.study.sensitive import AttackChooser
from workflow.study.timeline import choose_timeline


class StudyDesign(NamedTuple):
    """All that is settled about a study before its table is laid out.

    Attributes:
        study: Its entry in config.
        clips: All the clips that it uses.
        reading_notes: What was remarked on in reading them.
        grouping: How the action is tested.
        learners: The learners of the action. The first makes the saved model.
        inputs: What each of those reads.
        timeline_notes: Why there is no timeline, or how its clips differ from the study's.
        attacks: The attacks on the sensitive columns. A column of numbers has two.
        attacked_on_folds: The columns that the dataset's own split cannot test, if that is used.
        attacked_input: What the attackers read.
        panel: The names of the audit's attackers.
        permutations: How many give a p-value. That is enough to correct for all the tests.
        sweep: The further inputs that a sweep compares, each under its description in the report.
    """

    name: str
    config: Config
    study: Study
    clips: Selection
    reading_notes: list[str]
    grouping: Grouping
    learners: list[str]
    inputs: dict[str, LearnerInput]
    timeline_notes: list[str]
    attacks: list[SensitiveAttribute]
    attacked_on_folds: list[str]
    attacked_input: LearnerInput
    panel: list[str]
    permutations: int
    sweep: dict[Representation, LearnerInput]

    @property
    def model_input(self) -> LearnerInput:
        """What the first learner reads."""
        return self.inputs[self.learners[0]]

    @property
    def has_timeline(self) -> bool:
        """Whether whole recordings are labelled."""
        return TIMELINE in self.learners

    @property
    def clip_learners(self) -> list[str]:
        """The learners that classify trimmed clips."""
        return [learner for learner in self.learners if learner != TIMELINE]

    @property
    def compares_rgb(self) -> bool:
        """Whether learners are also tested on the footage itself.

        That takes about as long as a timeline, so a default one has it only with an audit.
        """
        return not self.has_timeline or self.study.names_learners or bool(self.attacks)


def design_study(planner: Planner, name: str) -> StudyDesign:
    """Design the study that config has under this name.

    Raises:
        InputError: if its clips, columns or recipe allow no such study.
    """
    config = planner.config
    benchmarks = planner.benchmarks
    study = config.studies[name]
    clips = benchmarks.used(study.dataset)
    columns = _unique([benchmarks.attributes(study.dataset, text)[0] for text in study.sensitive])
    _check_classes(clips, columns, study.background)
    choose_input = cache(InputChooser(planner, study).choose)  # it may measure the footage
    attacked_input = choose_input(prefers_preset=False)
    attack_planner = planner.varied(attacked_input.changes, {}, "config")
    has_timeline, timeline_notes = choose_timeline(attack_planner, study)
    if has_timeline and TIMELINE in columns:
        raise InputError(f"a sensitive column cannot be named {TIMELINE}. Rename it.")
    grouping = choose_grouping(planner, study, has_timeline)

    attack_chooser = AttackChooser(clips, grouping, study.folds, config.seed)
    attacks = []
    for column in columns:
        attacks += attack_chooser.attacks_on(column)
    testable = [attack for attack in attacks if attack.testable]
    attacked_on_folds = []
    if study.split:
        on_folds = [attack for attack in testable if not attack_chooser.uses_own_split(attack)]
        attacked_on_folds = _unique([attack.name for attack in on_folds])

    classes = learner_classes(config)
    learner_names = _unique(study.learners)
    if has_timeline and not study.names_learners:
        learner_names = [TIMELINE, "descriptors"] if grouping.can_train_on_clips else [TIMELINE]
    inputs = {}
    for learner in learner_names:
        prefers_preset = classes[learner].reads_presets_recipe(learner, config)
        inputs[learner] = choose_input(prefers_preset=prefers_preset)

    joining = [learner for learner in learner_names if can_join_panel(classes[learner])]
    n_tested_columns = len({attack.name for attack in testable})
    permutations = max(
        attack_planner.config.audit.permutations, permutations_needed(n_tested_columns)
    )

    remarks = benchmarks.listed(study.dataset).notes
    return StudyDesign(
        name=name,
        config=config,
        study=study,
        clips=clips,
        reading_notes=[f"In reading the clips: {remark}." for remark in remarks],
        grouping=grouping,
        learners=learner_names,
        inputs=inputs,
        timeline_notes=timeline_notes,
        attacks=attacks,
        attacked_on_folds=attacked_on_folds,
        attacked_input=attacked_input,
        panel=_unique([*panel_attackers(attack_planner), *joining]),
        permutations=permutations,
        sweep=_sweep_inputs(planner, study, attacked_input),
    )


def describe_protected_flow(strength: float, variant: str = "") -> Representation:
    """Return how a report describes protected flow. Its rows' settings start with `variant`."""
    title = f"protected flow (strength {strength:g})"
    return Representation(title=title, streams="flow", variant=variant, strength=strength)


def _check_classes(clips: Selection, sensitive_columns: list[str], background: str | None) -> None:
    unlabelled = [clip.id for clip in clips.clips if not clip.label]
    if unlabelled:
        raise InputError(f"{a_few(unlabelled)} has no class. Put it in a folder of its class.")
    n_classes = len({*clips.classes, background} - {None})
    if ACTION in sensitive_columns or n_classes < 2:
        raise InputError(
            "a study needs two classes or more, and no column named action. To tell one class "
            "from all other time in your recordings, give `--background NAME`."
        )


def _sweep_inputs(
    planner: Planner, study: Study, base: LearnerInput
) -> dict[Representation, LearnerInput]:
    """Return what a sweep adds to the study's own input: no protection, and the other strengths."""
    if not study.sweep:
        return {}
    if planner.benchmarks.ready_store(study.dataset) or "flow" not in base.streams:
        raise InputError(
            "a sweep needs videos, and a recipe with flow. For a store, study each "
            "`motion export --protect --strength X` of it."
        )
    inputs = {}
    if base.strength is not None:
        for streams in ("flow", "mhi"):
            title = streams_title(STREAM_SETS[streams])
            inputs[Representation(title=title, streams=streams, variant="unprotected")] = (
                base.unprotected()
            )
    for strength in sorted(set(study.sweep) - {base.strength}):
        description = describe_protected_flow(strength, variant=f"strength {strength:g}")
        inputs[description] = base.protected(strength)
    return inputs


def _unique(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))
