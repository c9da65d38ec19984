"""Join a cell's saved scores with the truth."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.scores import EpisodeScores, Scores
from reports.baselines import answer, baseline_scores
from reports.metrics import measure
from reports.settings import Cell, Trial, Truth


class Outcome(NamedTuple):
    scores: Scores
    truth: Truth

    def pairs(self, question: str) -> list[tuple[str, str, str]]:
        """Return the id, the right answer and the guess of each scored clip that has an answer."""
        answers = {clip.id: answer(clip, question) for clip in self.truth.test}
        scored = zip(self.scores.ids, self.scores.guesses(question), strict=True)
        return [
            (name, right, guess) for name, guess in scored if (right := answers[name]) is not None
        ]


def outcomes(cell: Cell, trials: list[Trial], truths: dict[str, Truth]) -> list[Outcome]:
    found = []
    for trial in trials:
        truth = truths[str(trial.truth)]
        if trial.output:
            scores = _best_epoch(Scores.load(Path(trial.output)), truth, cell.questions)
        else:
            scores = baseline_scores(cell.method, truth.train, truth.test, cell.questions)
        found.append(Outcome(scores, truth))
    return found


def strongest(cell: Cell, truths: dict[str, Truth]) -> Cell:
    """Return the cell, with the rival that has the best macro-F1 in its place."""
    if not cell.rivals or cell.unavailable:
        return cell

    def strength(trials: list[Trial]) -> float:
        each = outcomes(cell, trials, truths)
        return float(np.mean([measure("macro_f1", *outcome, cell.questions) for outcome in each]))

    best = max(cell.rivals, key=lambda rival: strength(rival.trials))
    return cell.model_copy(update={"trials": best.trials, "rivals": [], "winner": best.title})


def episode_accuracies(scores: EpisodeScores, truth: Truth) -> np.ndarray:
    """Return each episode's top-1, in percent."""
    labels = {clip.id: clip.label for clip in truth.test}
    right = np.array([scores.classes.index(labels[name]) for name in scores.ids])
    episode, clip = scores.rows.T
    hits = scores.ways[episode, scores.probabilities.argmax(axis=1)] == right[clip]
    return 100 * np.bincount(episode, hits) / np.bincount(episode)


def _best_epoch(scores: Scores, truth: Truth, questions: list[str]) -> Scores:
    """Where every epoch was scored, take the attacker's best by test macro-F1: the worst case."""
    stacks = scores.probabilities
    if stacks[questions[0]].ndim == 2:
        return scores
    epochs = [
        scores._replace(probabilities={name: stack[epoch] for name, stack in stacks.items()})
        for epoch in range(len(stacks[questions[0]]))
    ]
    return max(epochs, key=lambda epoch: measure("macro_f1", epoch, truth, questions))
