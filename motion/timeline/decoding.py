"""Choose labels that follow each other as those of the training recordings did.

This is a hidden Markov model with fixed-lag smoothing. Each class is a chain of `N_STAGES` stages,
which makes a very short bout unlikely.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

N_STAGES = 2
MAX_ADVANCE = 0.9  # the chance of going on from a stage in one step, however short its class is
DECISION_LAG = 20  # later steps that are waited for, before a step gets its label
# Neighbouring steps see nearly the same motion, so each one's likelihood counts only in part.
EVIDENCE_POWER = 0.4
# The order of the classes counts only in part too. In full, it would invent a fall before each
# bout that looks like lying on the floor. The price is that a few more such bouts are missed.
ORDER_POWER = 0.25
PRIOR_POWER = 0.3  # of a class's share of training, by which its probability is divided
MIN_PROBABILITY = 1e-6


class Grammar(NamedTuple):
    """How the classes of the training recordings went on.

    Attributes:
        shares: [classes]. Each one's share of the steps.
        mean_steps: [classes]. The mean length of its bouts.
        successors: [classes, classes]. Each row has the chances of what comes after that class.
        lasting: [classes], bool. Whether it is a state that lasts through stillness.
        leaving: [classes], bool. Whether it is an action in which people have left the picture.
    """

    shares: np.ndarray
    mean_steps: np.ndarray
    successors: np.ndarray
    lasting: np.ndarray
    leaving: np.ndarray

    def transitions(self) -> np.ndarray:
        """Return the chances of going from each stage to each other, in one step."""
        advancing = np.repeat(np.minimum(N_STAGES / self.mean_steps, MAX_ADVANCE), N_STAGES)
        onward = np.eye(len(advancing), k=1)
        last_stages = slice(N_STAGES - 1, None, N_STAGES)
        onward[last_stages] = 0
        odds = self.successors**ORDER_POWER
        onward[last_stages, ::N_STAGES] = odds / odds.sum(axis=1, keepdims=True)
        return np.diag(1 - advancing) + advancing[:, None] * onward

    def resting_class(self, beliefs: np.ndarray) -> tuple[int | None, float]:
        """Return the class of someone who has stopped moving, or None, and its probability.

        A state lasts. An action gives way to its usual successor if that is a state, as a fall
        gives way to lying on the floor. After any other action, such as a walk, there is no class.

        Args:
            beliefs: The probability of each class when they stopped.
        """
        no_class = len(beliefs)
        usual = self.successors.argmax(axis=1)
        after_action = np.where(self.lasting[usual], usual, no_class)
        resting = np.where(self.lasting, np.arange(no_class), after_action)
        totals = np.bincount(resting, beliefs, minlength=no_class + 1)
        best = int(totals.argmax())
        return (None if best == no_class else best), float(totals[best])


class Smoother:
    """Turns one person's class probabilities into beliefs that take all steps into account."""

    def __init__(self, grammar: Grammar) -> None:
        self._transitions = grammar.transitions()
        self._prior = grammar.shares**PRIOR_POWER
        self._filtered = np.repeat(grammar.shares, N_STAGES) / N_STAGES
        self._waiting = deque[tuple[np.ndarray, np.ndarray]]()  # each one's filter and evidence

    @property
    def beliefs(self) -> np.ndarray:
        """The probability of each class in the latest step."""
        return _by_class(self._filtered)

    def add(self, probabilities: np.ndarray) -> list[np.ndarray]:
        """Take the next step, and return the beliefs of the one that is now decided, if any."""
        likelihoods = np.maximum(probabilities, MIN_PROBABILITY) / self._prior
        evidence = np.repeat(likelihoods**EVIDENCE_POWER, N_STAGES)
        filtered = (self._filtered @ self._transitions) * evidence
        self._filtered = filtered / filtered.sum()
        self._waiting.append((self._filtered, evidence))
        return self._decide(len(self._waiting) - DECISION_LAG)

    def flush(self) -> list[np.ndarray]:
        """Return the beliefs of all the steps that are still waiting, the oldest first."""
        return self._decide(len(self._waiting))

    def _decide(self, n_steps: int) -> list[np.ndarray]:
        if n_steps <= 0:
            return []
        smoothed = deque[np.ndarray](maxlen=n_steps)
        future = np.ones(len(self._transitions))
        for filtered, evidence in reversed(self._waiting):
            smoothed.appendleft(filtered * future)
            future = self._transitions @ (future * evidence)
        for _ in range(n_steps):
            self._waiting.popleft()
        return [_by_class(states) for states in smoothed]


def _by_class(states: np.ndarray) -> np.ndarray:
    return states.reshape(-1, N_STAGES).sum(axis=1) / states.sum()
