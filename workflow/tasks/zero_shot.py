"""The task `zero_shot`: score the target's classes by their texts, with no clip of them."""

from collections.abc import Iterator

from models.text.descriptions import label_to_words
from motion.core.clips import TEST
from motion.core.errors import UnavailableError
from workflow.learners.base import Fit, Learner
from workflow.tasks.base import PlannedTrial, Problem
from workflow.tasks.common.splits import RecognitionTask, split_numbers


class ZeroShotTask(RecognitionTask):
    """Test a pretrained model on each of the target's test lists."""

    task: str = "zero_shot"

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        fit = learner.zero_shot()
        _refuse_trained_classes(fit, problem)
        notes = _namesake_notes(fit, problem)
        for split in split_numbers(learner.config, problem, self.splits):
            test = problem.benchmarks.part(problem.target_benchmark, split, TEST)
            yield PlannedTrial(learner.scores(fit, test), test, fit, notes=notes)


def _refuse_trained_classes(fit: Fit, problem: Problem) -> None:
    """Make the cell unavailable if the model was trained on classes of the target's own dataset."""
    benchmarks = problem.benchmarks
    target = benchmarks.listed(problem.target_benchmark)
    for trained_on in fit.seen:
        if trained_on.dataset != benchmarks.dataset_name(problem.target_benchmark):
            continue
        # Either benchmark may rename the dataset's classes, so their clips are compared too.
        names = set(trained_on.classes)
        source = benchmarks.listed(trained_on.benchmark)
        ids = {clip.id for clip in source.clips if clip.label in names}
        trained = {clip.label for clip in target.clips if clip.id in ids or clip.label in names}
        if trained:
            raise UnavailableError(
                f"not zero-shot, as {trained_on.benchmark} trained on {len(trained)} of the "
                f"{len(target.classes)} classes of {problem.target_benchmark}"
            )


def _namesake_notes(fit: Fit, problem: Problem) -> list[str]:
    """Return a note if the model was trained on another dataset's classes of the same names."""
    trained = list(fit.initial_classes)
    for trained_on in fit.seen:
        trained += trained_on.classes
    classes = problem.benchmarks.listed(problem.target_benchmark).classes
    namesakes = set(map(label_to_words, trained)) & set(map(label_to_words, classes))
    if not namesakes:
        return []
    return [
        f"{len(namesakes)} of the {len(classes)} classes of {problem.target_benchmark} have the "
        "name of one that a model was pretrained on."
    ]
