"""Predict a column on held-out clips, with the true values and with permuted ones."""

from collections import defaultdict

import numpy as np

from motion.audit.designs.permutations import p_value
from motion.audit.designs.roles import Fold, encode
from motion.audit.formulas import balanced_accuracy
from motion.audit.panel.fit import fit_panel
from motion.audit.panel.members import Member, Panel
from motion.audit.results import AuditResult
from motion.core.baselines import ACTION_ONLY, MAJORITY
from motion.core.progress import progress

MAX_SCORES_IN_MEMORY = 2**20  # of one smoother. Permutations are fitted in batches of this size


def predict_column(
    panel: Panel, permutations: np.ndarray, *, numeric: bool = False, with_action: bool = False
) -> AuditResult:
    """Have each attacker guess the value of each test clip.

    Args:
        panel: The attackers. If it has no cue, only the baselines guess.
        permutations: From `draw_permutations`, [P, N].
        numeric: Whether the values are numbers, and not classes.
        with_action: Lets the panel use what the action tells, and tests its gain over that alone.
    """
    table = panel.table
    if numeric:
        classes: list[str] = []
        true_values = np.array(table.values, float)
    else:
        classes, true_values = encode(table.values)
    values = true_values[permutations]

    folds = table.folds()
    chosen = []
    guesses_by_fold = defaultdict[str, list[np.ndarray]](list)
    for fold in progress(folds, len(folds), "fold"):
        members = panel.members(fold, with_action)
        fold_guesses, strongest = _guess_fold(members, values, len(classes), fold)
        chosen.append(strongest)
        for attacker, guessed in fold_guesses.items():
            guesses_by_fold[attacker].append(guessed)
    guesses = {attacker: np.hstack(parts) for attacker, parts in guesses_by_fold.items()}

    tested_clips = table.tested_clips()
    tested = values[:, tested_clips.indices]
    merits = {name: _merit(tested, guessed, len(classes)) for name, guessed in guesses.items()}
    baseline = merits[ACTION_ONLY if with_action else MAJORITY]
    return AuditResult(
        ids=tested_clips.ids,
        classes=classes,
        groups=tested_clips.groups,
        p_values={attacker: p_value(merit - baseline) for attacker, merit in merits.items()},
        chosen=chosen,
        values=tested[0],
        group_indices=tested_clips.group_indices,
        folds=tested_clips.folds,
        guesses={attacker: guessed[0] for attacker, guessed in guesses.items()},
    )


def _guess_fold(
    members: list[Member], values: np.ndarray, n_classes: int, fold: Fold
) -> tuple[dict[str, np.ndarray], str]:
    """Return each attacker's guesses [P, test], and the strongest one for the true values."""
    n_permutations, n_clips = values.shape
    train_values = values[:, fold.train]
    batch_size = max(MAX_SCORES_IN_MEMORY // (n_clips * max(n_classes, 1)), 1)
    batches = [
        fit_panel(members, train_values[start : start + batch_size], n_classes)
        for start in range(0, n_permutations, batch_size)
    ]

    if n_classes:
        majority = np.array([np.bincount(row).argmax() for row in train_values])[:, None]
    else:
        majority = train_values.mean(axis=1, keepdims=True)
    guesses = {MAJORITY: majority.repeat(len(fold.test), axis=1)}
    for attacker in batches[0].test:
        scores = [batch.test[attacker] for batch in batches]
        if n_classes:
            guesses[attacker] = np.concatenate([batch.argmax(axis=1) for batch in scores])
        else:
            guesses[attacker] = majority + np.concatenate([batch[:, 0] for batch in scores])
    return guesses, batches[0].strongest


def _merit(values: np.ndarray, guesses: np.ndarray, n_classes: int) -> np.ndarray:
    """Return the statistic of the test under each permutation, [P]. Higher is better."""
    if n_classes:
        return balanced_accuracy(values, guesses, n_classes)
    return -np.abs(guesses - values).mean(axis=1)
