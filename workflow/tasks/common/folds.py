"""What the tasks share that cut the target's clips into folds of their own."""

from pydantic import Field

from motion.audit.designs.build import use_split_if_testable
from motion.audit.designs.spec import AttackSpec
from motion.audit.results import Threat
from motion.datasets.benchmarks.catalogue import Benchmarks
from workflow.tasks.base import LearnerTask, Problem
from workflow.tasks.common.groups import default_group, named_group, people_column


class FoldTask(LearnerTask):
    """A task whose folds share no value of `group`, which is by default the column of people.

    Attributes:
        folds: Their number.
        split: Whether to use the benchmark's own split in their place.
    """

    folds: int = Field(default=3, ge=2, le=100)
    split: bool = False

    def choose_group(
        self, benchmarks: Benchmarks, target_benchmark: str, predicted: list[str]
    ) -> str | None:
        """Keep people apart where no group is named, unless it is they who are predicted."""
        group = named_group(benchmarks, target_benchmark, self.group)
        if group or self.group:
            return group
        if people_column(benchmarks, target_benchmark) in predicted:
            return None
        return default_group(benchmarks, target_benchmark, self.split)

    def notes(self, problem: Problem) -> list[str]:
        """Say what is kept apart, if the column did not ask for it."""
        if problem.group and not self.group:
            return [
                f"On {problem.target_benchmark}, no {problem.group} is in both training and test."
            ]
        return []


class AuditFoldTask(FoldTask):
    """A task whose folds the audit designs, so that they could show leakage.

    Attributes:
        recording: A second attribute to keep apart, beside the group.
    """

    recording: str | None = None

    def check_names(self, benchmarks: Benchmarks, target_benchmark: str, where: str) -> None:
        self._recording_attribute(benchmarks, target_benchmark)

    def specify_attack(
        self, problem: Problem, seed: int, threat: Threat = "naming", numeric: bool = False
    ) -> AttackSpec:
        """Return what the audit is to design folds for.

        The benchmark's own split is used if the column asks for it, and if it can show the leakage.
        """
        benchmarks = problem.benchmarks
        (attribute,) = problem.predicted
        attack = AttackSpec(
            column=attribute,
            threat=threat,
            numeric=numeric,
            group=problem.group,
            recording=self._recording_attribute(benchmarks, problem.target_benchmark),
            folds=self.folds,
            seed=seed,
        )
        if not self.split:
            return attack
        sides = benchmarks.listed_split(problem.target_benchmark, 1, problem.group)
        return use_split_if_testable(benchmarks.used(problem.target_benchmark), sides, attack)

    def _recording_attribute(self, benchmarks: Benchmarks, target_benchmark: str) -> str | None:
        """Return the attribute that `recording` spells, or raise InputError if there is none."""
        if not self.recording:
            return None
        return benchmarks.attributes(target_benchmark, self.recording)[0]
