"""What the tasks share that use a benchmark's own training and test lists."""

from collections.abc import Iterator

from pydantic import PositiveInt

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError, a_few
from workflow.config.schema import Config
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import LearnerTask, Metrics, PlannedTrial, Problem, train_and_test


class RecognitionTask(LearnerTask):
    """A task that recognises the actions of the target's test lists.

    Attributes:
        splits: The most splits to use, if that is fewer than config's `splits`.
    """

    metrics: Metrics = ["top1"]
    splits: PositiveInt | None = None

    def plan_baseline_trials(self, baseline: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        """Give a baseline the target's own training list, whatever the other rows learn from."""
        benchmarks = problem.benchmarks
        group = benchmarks.apart(problem.target_benchmark)
        for split in split_numbers(baseline.config, problem, self.splits):
            test = benchmarks.part(problem.target_benchmark, split, TEST, needs_footage=False)
            train = benchmarks.part(problem.target_benchmark, split, TRAIN, needs_footage=False)
            # A training set must name a stage. A baseline trains nothing, so any would do.
            data = TrainingSet(stage="attack", clips=train, group=group)
            yield train_and_test(baseline, data, test)


def split_numbers(config: Config, problem: Problem, limit: int | None) -> range:
    """Return the numbers of the target's splits to use, from 1. `limit` is the column's."""
    max_splits = min(limit or config.splits, config.splits)
    draws = config.benchmark(problem.target_benchmark).draws
    if draws:  # all draws of a benchmark's shots count, since they stand for one split
        max_splits = draws
    n_splits = min(problem.benchmarks.listed(problem.target_benchmark).split_count, max_splits)
    return range(1, max(n_splits, 1) + 1)


def require_same_classes(problem: Problem) -> None:
    """Raise InputError unless the source and the target have the same classes."""
    source_classes = set(problem.benchmarks.listed(problem.source_benchmark).classes)
    target_classes = set(problem.benchmarks.listed(problem.target_benchmark).classes)
    unshared = sorted(source_classes ^ target_classes)
    if unshared:
        raise InputError(
            f"{problem.source_benchmark} and {problem.target_benchmark} must have the same "
            f"classes, but only one has {a_few(unshared)}. Map them with a benchmark's `classes`."
        )
