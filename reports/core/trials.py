"""The scores of a cell's trials, joined with the labels. Metrics are computed from these."""

from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.scores import Scores, label_of
from reports.core.estimates import Coverage
from reports.core.splits import Split


class Prediction(NamedTuple):
    """One clip's true class, and the class that was guessed."""

    clip_id: str
    truth: str
    guess: str

    @property
    def is_right(self) -> bool:
        return self.guess == self.truth


class ScoredTrial(NamedTuple):
    """One split, seed or fold. `scores` lack the test clips that could not be read."""

    scores: Scores
    split: Split

    def scored_clips(self) -> list[Clip]:
        """Return the test clips that were scored, in the order of the scores."""
        by_id = {clip.id: clip for clip in self.split.test}
        return [by_id[clip_id] for clip_id in self.scores.ids]

    def predictions(self, target: str) -> list[Prediction]:
        """Return the prediction for each scored clip whose true class is known."""
        predictions = []
        for clip, guess in zip(self.scored_clips(), self.scores.guesses(target), strict=True):
            truth = label_of(clip, target)
            if truth is not None:
                predictions.append(Prediction(clip.id, truth, guess))
        return predictions


class Evaluation(NamedTuple):
    """All trials of one method in one setting.

    Attributes:
        trials: The splits, seeds or folds.
        targets: The attributes that were predicted, or just `label`.
        reference_trials: Those of another setting that some metrics compare with, if any.
        group: The attribute whose values count as independent in an interval. None means videos.
        pooled: Whether the trials are folds, whose clips together are one test.
    """

    trials: list[ScoredTrial]
    targets: list[str]
    reference_trials: list[ScoredTrial] = []
    group: str | None = None
    pooled: bool = False


def clip_groups(trials: list[ScoredTrial], group: str | None) -> dict[str, str]:
    """Map each test clip's id to its value of the attribute `group`, or else to its video."""
    groups = {}
    for trial in trials:
        for clip in trial.split.test:
            groups[clip.id] = clip.attributes.get(group or "", clip.video)
    return groups


def count_coverage(trials: list[ScoredTrial]) -> Coverage:
    """Count the test clips of some trials, and those that were not scored."""
    n_listed = sum(len(trial.split.test) for trial in trials)
    n_scored = sum(len(trial.scores.ids) for trial in trials)
    return Coverage(n_listed, n_missing=n_listed - n_scored)
