"""Predict a column on held-out clips, with the true values and with permuted ones."""

from collections import defaultdict

import numpy as np

from motion.audit.design import Fold, numbered, p_value
from motion.audit.evidence import Evidence
from motion.audit.panel import Member, attack, recall
from motion.audit.results import ACTION_ONLY, MAJORITY, Audit
from motion.core.progress import progress

MOST_SCORES = 2**20  # of one fit, that are held at once


def naming(evidence: Evidence, donors: np.ndarray, numeric: bool, with_action: bool) -> Audit:
    """`donors` [P, N] are the permutations. With no cues, only the baselines guess.

    `with_action` lets the panel use what the action tells, and tests what it gains over that alone.
    """
    design = evidence.design
    classes, values = numbered(design.column("value"))
    if numeric:
        classes, values = [], np.array(design.column("value"), float)
    values, folds, chosen = values[donors], design.folds(), []
    parts = defaultdict[str, list[np.ndarray]](list)
    for fold in progress(folds, len(folds), "fold"):
        members = evidence.members(fold, with_action)
        guesses, winner = _guesses(members, values, len(classes), fold)
        chosen.append(winner)
        for name, each in guesses.items():
            parts[name].append(each)
    tested, trials = design.tested()
    guessed, values = {name: np.hstack(each) for name, each in parts.items()}, values[:, tested]
    merits = {
        name: recall(each, values, len(classes)) if classes else -np.abs(each - values).mean(axis=1)
        for name, each in guessed.items()
    }
    base = merits[ACTION_ONLY if with_action else MAJORITY]
    return Audit(
        **trials,
        classes=classes,
        p_values={name: p_value(merit - base) for name, merit in merits.items()},
        chosen=chosen,
        values=values[0],
        guesses={name: each[0] for name, each in guessed.items()},
    )


def _guesses(
    members: list[Member], values: np.ndarray, classes: int, fold: Fold
) -> tuple[dict[str, np.ndarray], str]:
    """Return each attacker's guesses [P, test], and the strongest one for the true values."""
    known, size = values[:, fold.train], max(MOST_SCORES // (values.shape[1] * (classes or 1)), 1)
    verdicts = [attack(members, known[n : n + size], classes) for n in range(0, len(known), size)]
    if classes:
        usual = np.array([np.bincount(row).argmax() for row in known])[:, None]
    else:
        usual = known.mean(axis=1, keepdims=True)
    guesses = {MAJORITY: usual.repeat(len(fold.test), axis=1)}
    for name in verdicts[0].scores:
        each = [x.scores[name] for x in verdicts]
        picks = np.concatenate([x.argmax(axis=1) if classes else x[:, 0] for x in each])
        guesses[name] = picks if classes else usual + picks
    return guesses, verdicts[0].chosen
