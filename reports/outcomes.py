"""Join a cell's saved scores with the labels."""

from typing import NamedTuple

import numpy as np

from motion.scores import EpisodeScores, Scores, label_of
from reports.baselines import baseline_scores
from reports.metrics import measure
from reports.settings import Cell, Split, Trial


class Outcome(NamedTuple):
    scores: Scores
    split: Split

    def pairs(self, target: str) -> list[tuple[str, str, str]]:
        """Return the id, the true class and the guess of each scored clip whose class is known."""
        classes = {clip.id: label_of(clip, target) for clip in self.split.test}
        scored = zip(self.scores.ids, self.scores.guesses(target), strict=True)
        return [
            (name, right, guess) for name, guess in scored if (right := classes[name]) is not None
        ]


def outcomes(cell: Cell, trials: list[Trial], splits: dict[str, Split]) -> list[Outcome]:
    found = []
    for trial in trials:
        split = splits[str(trial.split)]
        if trial.output:
            scores = _best_epoch(Scores.load(trial.output), split, cell.targets)
        else:
            scores = baseline_scores(cell.method, split.train, split.test, cell.targets)
        found.append(Outcome(scores, split))
    return found


def groups_of(each: list[Outcome], group: str | None) -> dict[str, str]:
    """Return each test clip's value of `group`, or else its video."""
    return {c.id: c.attributes.get(group or "", c.video) for _, split in each for c in split.test}


def strongest(cell: Cell, splits: dict[str, Split]) -> Cell:
    """Return the cell, with the candidate that has the best macro-F1 in its place."""
    if not cell.candidates or cell.unavailable:
        return cell

    def strength(trials: list[Trial]) -> float:
        each = outcomes(cell, trials, splits)
        return float(np.mean([measure("macro_f1", *outcome, cell.targets) for outcome in each]))

    best = max(cell.candidates, key=lambda candidate: strength(candidate.trials))
    return cell.model_copy(update={"trials": best.trials, "candidates": [], "winner": best.title})


def episode_accuracies(scores: EpisodeScores, split: Split) -> np.ndarray:
    """Return each episode's top-1, in percent."""
    labels = {clip.id: clip.label for clip in split.test}
    right = np.array([scores.classes.index(labels[name]) for name in scores.ids])
    episode, clip = scores.rows.T
    hits = scores.ways[episode, scores.probabilities.argmax(axis=1)] == right[clip]
    return 100 * np.bincount(episode, hits) / np.bincount(episode)


def _best_epoch(scores: Scores, split: Split, targets: list[str]) -> Scores:
    """Where every epoch was scored, take the attacker's best by test macro-F1: the worst case."""
    stacks = scores.probabilities
    if stacks[targets[0]].ndim == 2:
        return scores
    epochs = [
        scores._replace(probabilities={name: stack[epoch] for name, stack in stacks.items()})
        for epoch in range(len(stacks[targets[0]]))
    ]
    return max(epochs, key=lambda epoch: measure("macro_f1", epoch, split, targets))
