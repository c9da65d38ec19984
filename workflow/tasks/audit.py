"""The task `audit`: attack each attribute on folds that could show leakage, and test the result."""

from collections.abc import Iterator, Sequence
from typing import Literal

from motion.audit.designs.build import AttackDesign, attack_design
from motion.audit.results import Threat
from motion.core.errors import UnavailableError
from reports.metrics import with_intervals
from reports.specs.table import FormName
from workflow.config.schema import StageName
from workflow.learners.base import Learner, TrainingSet
from workflow.learners.panel import PanelLearner, panel_attackers
from workflow.tasks.base import Metrics, PlannedTrial, Problem, train_and_test
from workflow.tasks.common.attributes import AttributeTask
from workflow.tasks.common.audits import plan_audit
from workflow.tasks.common.folds import AuditFoldTask

CLASS_METRICS = [*with_intervals("top1", "balanced_top1"), "macro_f1"]  # of naming a value


class AuditTask(AttributeTask, AuditFoldTask):
    """Set the panel on an attribute in one job. A learner outside it trains on the same folds.

    Attributes:
        threat: What the attacker tries to do. `docs/reference/audit.md` describes each.
        numeric: Whether the attribute is predicted as a number.
        stage: The key of `training` that a learner outside the panel is trained by.
    """

    task: str = "audit"
    metrics: Metrics = [*CLASS_METRICS, "p_value"]
    each_attribute: Literal[True] = True
    threat: Threat = "naming"
    numeric: bool = False
    stage: StageName = "study_attack"

    def output_form(self, trials: Sequence[PlannedTrial]) -> FormName:
        by_panel = any(trial.attacker for trial in trials)
        if not by_panel:
            return "scores"
        return "pairs" if self.threat == "linking" else "guesses"

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        attack = self.specify_attack(problem, learner.config.seed, self.threat, self.numeric)
        design = attack_design(problem.benchmarks.used(problem.target_benchmark), attack)
        panel = [*panel_attackers(learner.planner), *PanelLearner.names]
        if learner.name in panel or not learner.reads_footage:
            yield self._panel_trial(learner, design)
        else:
            yield from self._trials_outside_panel(learner, problem, design)

    def _panel_trial(self, learner: Learner, design: AttackDesign) -> PlannedTrial:
        """Plan the panel's job. It holds the guesses of each attacker, and of the baselines."""
        roles = learner.graph.listing(design.roles)
        output, attacker = plan_audit(learner, design.clips, roles, self.threat, self.numeric)
        return PlannedTrial(output, design.tested, attacker=attacker, notes=design.notes)

    def _trials_outside_panel(
        self, learner: Learner, problem: Problem, design: AttackDesign
    ) -> Iterator[PlannedTrial]:
        for train, test in design.sides():
            shares_videos = train.videos & test.videos
            if self.numeric or self.threat == "linking" or shares_videos:
                raise UnavailableError("only the panel attacks numbers, pairs and blocks of time")
            data = TrainingSet(
                stage=self.stage,
                clips=train,
                targets=problem.predicted,
                group=problem.group,
            )
            yield train_and_test(learner, data, test)
