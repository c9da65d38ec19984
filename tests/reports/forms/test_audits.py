import numpy as np
import pytest

from motion.audit.results import AuditResult
from reports.core.estimates import TOO_FEW_GROUPS, Unavailable
from reports.specs.table import Trial
from tests.reports.cells import make_cell, measure


def save_audit(path, values, groups, classes=()):
    """Save an audit of one fold, in which the majority always guesses 0."""
    zeros = np.zeros(len(values), int)
    AuditResult(
        ids=[str(value) for value in values],
        classes=list(classes),
        groups=[],
        p_values={"majority": 0.25},
        chosen=[],
        values=np.array(values),
        group_indices=np.array(groups)[:, None],
        folds=zeros,
        guesses={"majority": zeros},
    ).save(path)
    return path


@pytest.mark.parametrize("baseline", ["chance", "majority"])
def test_an_audits_chance_is_among_the_people_who_were_scored(tmp_path, baseline):
    baselines = save_audit(tmp_path / "baselines", [0, 1, 2, 3], [0, 1, 2, 3], "pqrs")
    attack = save_audit(tmp_path / "attack", [0, 3], [0, 3], "pqrs")
    trial = Trial(split="t", attacker=baseline, output=baselines, compared_outputs=[attack])
    estimate = measure(make_cell([trial], form="guesses"))
    assert estimate.value == 50
    assert estimate.coverage.n_missing == 2


def test_one_group_gives_an_error_and_its_p_value_but_no_upper_end(tmp_path):
    audit = save_audit(tmp_path / "audit", [0, 1, 2, 3], [0, 0, 0, 0])
    trial = Trial(split="t", attacker="majority", output=audit)
    estimate = measure(make_cell([trial], form="guesses", metrics=["mae", "mae_high"]), "mae")
    assert estimate.value == 1.5
    assert estimate.p_value == 0.25
    assert estimate.interval.high == Unavailable(TOO_FEW_GROUPS)
