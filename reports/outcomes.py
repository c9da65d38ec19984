"""Join a cell's saved scores with the labels."""

from typing import NamedTuple

import numpy as np

from motion.core.scores import EpisodeScores, Scores, label_of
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
            scored = [set(Scores.load(path).ids) for path in trial.beside]
            tested = [clip for clip in split.test if all(clip.id in ids for ids in scored)]
            scores = baseline_scores(cell.method, split.train, tested, cell.targets)
        found.append(Outcome(scores, split))
    return found


def distinct(trials: list[Trial], each: list[Outcome]) -> list[int]:
    """Return the places of the trials that repeat no earlier one.

    A trial repeats another if it gives the same clips the same scores, and trained no network of
    its own. That happens to draws that take every clip, and to seeds that a learner does not use.
    """
    firsts: dict[object, int] = {}
    for place, (trial, (scores, _)) in enumerate(zip(trials, each, strict=True)):
        numbers = tuple(stack.tobytes() for stack in scores.probabilities.values())
        firsts.setdefault((tuple(trial.runs), tuple(scores.ids), numbers), place)
    return list(firsts.values())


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
    """Return each episode's top-1, in percent. A small pool repeats episodes, which count once."""
    labels = {clip.id: clip.label for clip in split.test}
    right = np.array([scores.classes.index(labels[name]) for name in scores.ids])
    episode, clip = scores.rows.T
    guesses = scores.ways[episode, scores.probabilities.argmax(axis=1)]
    accuracies = 100 * np.bincount(episode, guesses == right[clip]) / np.bincount(episode)
    answers = np.stack([clip, guesses, np.round(1000 * scores.probabilities.max(axis=1))], axis=1)
    in_order = answers[np.lexsort((clip, episode))]
    firsts: dict[bytes, int] = {}
    for number, own in enumerate(np.split(in_order, np.cumsum(np.bincount(episode))[:-1])):
        firsts.setdefault(own.tobytes(), number)
    return accuracies[list(firsts.values())]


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
