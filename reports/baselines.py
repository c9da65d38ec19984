"""What can be guessed of an attribute without looking at the clip."""

from collections import Counter, defaultdict

import numpy as np

from motion.clips import Clip, value_order
from motion.errors import InputError
from motion.scores import LABEL, Scores


def answer(clip: Clip, question: str) -> str | None:
    """Return a clip's label or attribute, or None where it is unknown."""
    return clip.label if question == LABEL else clip.attributes.get(question)


def baseline_scores(name: str, train: list[Clip], test: list[Clip], questions: list[str]) -> Scores:
    """Score each answer by its share of the training list: all of it, or the clip's true action's.

    Answers are in rising order, so ties go to the lower. An unseen action gets the overall shares.
    """
    answers, probabilities = {}, {}
    for question in questions:
        by_action: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for clip in train:
            if (value := answer(clip, question)) is not None:
                by_action[clip.label][value] += 1
        if not by_action:
            raise InputError(f"no training clip has a value for {question}")
        overall = Counter("1") if name == "always_positive" else sum(by_action.values(), Counter())
        answers[question] = sorted(overall, key=value_order)
        tallies = [
            by_action.get(c.label, overall) if name == "action_only" else overall for c in test
        ]
        counts = np.array([[tally[value] for value in answers[question]] for tally in tallies])
        probabilities[question] = counts / counts.sum(axis=1, keepdims=True)
    return Scores([clip.id for clip in test], answers, probabilities)
