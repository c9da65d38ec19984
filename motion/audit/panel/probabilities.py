"""Turn an attacker's scores into probabilities, so that it can be the learner of a table's row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from motion.audit.designs.roles import RoleTable, encode
from motion.audit.formulas import macro_f1
from motion.audit.panel.fit import fit_panel
from motion.audit.panel.members import Member

SHARPNESS = 6  # from a ridge regression's rough shares to logits
PRIOR_STRENGTHS = np.linspace(0, 3, 31)  # the powers of the classes' counts that are tried


class Prediction(NamedTuple):
    """The `probabilities` [len(ids), len(classes)] of some test clips."""

    ids: list[str]
    classes: list[str]
    probabilities: np.ndarray


def predict_probabilities(
    table: RoleTable, members: Sequence[Member], attacker: str, *, tune_prior: bool
) -> Prediction:
    """Return one attacker's prediction of the test clips of a design that has one fold.

    Args:
        table: The clips' roles. The test clips need no value.
        members: The panel's regressions on that fold.
        attacker: One of the panel's, or `COMBINED` or `STRONGEST`.
        tune_prior: Whether to add the `best_prior` to the logits.
    """
    roles = table.roles
    (fold,) = table.folds()
    classes, values = encode([roles[index].value for index in fold.train])
    scores = fit_panel(members, values[None], len(classes))

    def to_logits(attacker_scores: np.ndarray) -> np.ndarray:
        return attacker_scores[0].T * SHARPNESS * np.sqrt(len(values) / len(classes))

    logits = to_logits(scores.test[attacker])
    if tune_prior:
        logits = logits + best_prior(to_logits(scores.held_out[attacker]), values)
    return Prediction([roles[index].id for index in fold.test], classes, softmax(logits, axis=1))


def best_prior(logits: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return what to add to held-out `logits` [N, classes] for the best macro-F1 of `values` [N].

    The panel counts each value alike, and so guesses a rare one more often than F1 rewards.
    """
    priors = PRIOR_STRENGTHS[:, None] * np.log(np.bincount(values))
    return max(priors, key=lambda prior: macro_f1(values, (logits + prior).argmax(axis=1)))
