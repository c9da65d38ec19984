"""An audit's figures, each with a 95% interval over its groups."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import f1_score

from motion.audit.results import ACTION_ONLY, CHANCE, MAJORITY, Audit
from reports import intervals
from reports.metrics import by_chance
from reports.settings import AuditForm

# A figure, from which of an audit's trials count.
Measure = Callable[[np.ndarray], float]
Figures = dict[str, float]


@cache
def load(path: Path, beside: tuple[Path, ...] = ()) -> Audit:
    """Read an audit. Of the baselines' one, keep the clips that the audits `beside` it all have."""
    audit = Audit.load(path)
    scored = [set(load(other).ids) for other in beside]
    kept = np.array([all(name in ids for ids in scored) for name in audit.ids], bool)
    return audit if kept.all() else _only(audit, kept)


def _only(audit: Audit, kept: np.ndarray) -> Audit:
    """Keep some of an audit's clips. A class that loses all its clips is no longer one to guess."""
    values, classes = audit.values[kept], audit.classes
    guesses = {name: each[kept] for name, each in audit.guesses.items()}
    if classes:
        lost = np.isin(np.arange(len(classes)), np.setdiff1d(audit.values, values))
        places = np.where(lost, -1, np.cumsum(~lost) - 1)
        classes = [name for name, gone in zip(classes, lost, strict=True) if not gone]
        values = places[values]
        guesses = {name: places[each] for name, each in guesses.items()}
    return audit._replace(
        ids=[name for name, keep in zip(audit.ids, kept, strict=True) if keep],
        classes=classes,
        values=values,
        members=audit.members[kept],
        folds=np.unique(audit.folds[kept], return_inverse=True)[1],
        guesses=guesses,
    )


@cache
def figures(path: Path, form: AuditForm, attacker: str, beside: tuple[Path, ...] = ()) -> Figures:
    """Return all that is measured of one attacker, over the test clips of all folds."""
    audit = load(path, beside)
    if attacker == CHANCE and form == "guesses":
        return _of_chance(audit) if audit.classes else figures(path, form, MAJORITY, beside)
    if attacker not in audit.guesses:
        return {}
    of_form = {"guesses": _of_classes if audit.classes else _of_numbers}
    found = (of_form | {"pairs": _of_pairs, "pictures": _of_pictures})[form](
        audit, audit.guesses[attacker]
    )
    return found | {"mae_p_value" if "mae" in found else "p_value": audit.p_values[attacker]}


def spread(audit: Audit, attacker: str) -> float | None:
    """Return the standard deviation of the folds' top-1."""
    if attacker not in audit.guesses or not audit.folds.any():
        return None
    hits = np.bincount(audit.folds, audit.guesses[attacker] == audit.values)
    return float(np.std(100 * hits / np.bincount(audit.folds), ddof=1))


def _ranged(name: str, value: float, low: float, high: float) -> Figures:
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _jackknifed(name: str, audit: Audit, measure: Measure, least: float, most: float) -> Figures:
    value, low, high = intervals.jackknife(measure, audit.members)
    return _ranged(name, value, max(low, least), min(high, most))


def _of_chance(audit: Audit) -> Figures:
    shares = np.unique(audit.values, return_counts=True)[1] / len(audit.values)
    even = by_chance(shares, 1 / len(audit.classes))
    return {name + end: 100 * x for name, x in even.items() for end in ("", "_low", "_high")}


def _of_classes(audit: Audit, guesses: np.ndarray) -> Figures:
    values, groups = audit.values, audit.members[:, 0]
    hits, weights = guesses == values, 1 / np.bincount(values)[values]
    found = {"macro_f1": 100 * f1_score(values, guesses, labels=np.unique(values), average="macro")}
    for name, each in (("top1", np.ones(len(hits))), ("balanced_top1", weights)):
        found |= _ranged(
            name, 100 * float(np.average(hits, 0, each)), *intervals.by_groups(hits, groups, each)
        )
    if ACTION_ONLY in audit.guesses:
        gains = 100.0 * hits - 100 * (audit.guesses[ACTION_ONLY] == values)
        found |= _jackknifed(
            "beyond_action",
            audit,
            lambda at: float(np.average(gains[at], 0, weights[at])),
            -100,
            100,
        )
    return found


def _of_numbers(audit: Audit, guesses: np.ndarray) -> Figures:
    errors = np.abs(guesses - audit.values)
    found = _jackknifed("mae", audit, lambda at: errors[at].mean(), 0, np.inf)
    if ACTION_ONLY in audit.guesses:
        gains = np.abs(audit.guesses[ACTION_ONLY] - audit.values) - errors
        found |= _jackknifed(
            "mae_beyond_action", audit, lambda at: gains[at].mean(), -np.inf, np.inf
        )
    return found


def _of_pairs(audit: Audit, scores: np.ndarray) -> Figures:
    def rates(at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the shares of same and of different pairs that each falling threshold accepts."""
        same, other = (
            np.bincount(ranks[at & x], minlength=ranks.max() + 1)
            for x in (audit.values, ~audit.values)
        )
        return same.cumsum() / same.sum(), other.cumsum() / other.sum()

    def auc(at: np.ndarray) -> float:
        return 100 * float(np.trapezoid(*rates(at)))

    def eer(at: np.ndarray) -> float:
        found, mistaken = rates(at)
        return 100 * float(np.interp(1, found + mistaken, mistaken))

    ranks = stats.rankdata(-scores, "dense").astype(int)
    return _jackknifed("auc", audit, auc, 0, 100) | _jackknifed("eer", audit, eer, 0, 100)


def _of_pictures(audit: Audit, errors: np.ndarray) -> Figures:
    plain = audit.values + 1e-12

    def explained(at: np.ndarray) -> float:
        return 100 * (1 - errors[at].sum() / plain[at].sum())

    psnr = {"psnr": errors + 1e-12, "mean_picture_psnr": plain}
    found = {name: -10 * float(np.log10(each.mean())) for name, each in psnr.items()}
    return found | _jackknifed("explained", audit, explained, -np.inf, 100)
