"""Read the audit behind a table's cell. `motion.audit.leakage` computes its statistics."""

from functools import cache
from pathlib import Path

import numpy as np

from motion.audit.leakage import (
    Statistics,
    chance_statistics,
    class_statistics,
    linking_statistics,
    number_statistics,
    reconstruction_statistics,
)
from motion.audit.results import AuditResult
from motion.core.baselines import CHANCE, MAJORITY
from reports.specs.table import FormName


@cache
def load(path: Path, compared_outputs: tuple[Path, ...] = ()) -> AuditResult:
    """Read an attack's result, on the clips that the `compared_outputs` all have too.

    A baseline reads no footage, so its result may have clips that extraction skipped.
    """
    result = AuditResult.load(path)
    shared_ids = set(result.ids)
    for other in compared_outputs:
        shared_ids &= set(load(other).ids)
    kept = np.array([clip_id in shared_ids for clip_id in result.ids], bool)
    return result if kept.all() else result.select(kept)


@cache
def audit_statistics(
    path: Path, form: FormName, attacker: str, compared_outputs: tuple[Path, ...] = ()
) -> Statistics:
    """Return all that is measured of one attacker, by metric. One that took no part has nothing.

    Args:
        path: The attack's result.
        form: What the cell says that the result holds.
        attacker: The name of an attacker or a baseline.
        compared_outputs: As for `load`.
    """
    result = load(path, compared_outputs)
    if attacker == CHANCE and form == "guesses":
        if result.classes:
            return chance_statistics(result)
        attacker = MAJORITY  # for a number, chance is to guess the mean
    if attacker not in result.guesses:
        return {}
    if form == "pairs":
        return linking_statistics(result, attacker)
    if form == "pictures":
        return reconstruction_statistics(result, attacker)
    if result.classes:
        return class_statistics(result, attacker)
    return number_statistics(result, attacker)


def spread(result: AuditResult, attacker: str) -> float | None:
    """Return the standard deviation of the folds' top-1, or None with fewer than two folds."""
    if attacker not in result.guesses or not result.folds.any():
        return None
    n_hits = np.bincount(result.folds, result.guesses[attacker] == result.values)
    return float(np.std(100 * n_hits / np.bincount(result.folds), ddof=1))
