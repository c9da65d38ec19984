"""How often a study of many columns cries wolf, and whether it still finds the wolf."""

from statistics import NormalDist

import numpy as np
import pytest

from motion.audit.correction import permutations_needed
from reports.specs.study import Representation
from reports.study.conclusion import conclusion
from tests.reports.studies import attribute, result, summarise, within

INPUTS = [Representation(title=name, streams=name) for name in ("flow", "mhi", "flow_mhi")]
NETWORK = "i3d"  # which has no permutation test
# Each attacker, and what follows the column's name in its setting.
ATTACKS = [
    ("whole_clip", ""),
    ("frame", ""),
    ("whole_clip", "/with action"),
    ("background", ""),
    ("body", ""),
    ("descriptors", ""),
    (NETWORK, ""),
]
LEAK_DEVIATIONS = 6


def column_results(name, rng, permutations, leaking=()):
    """Return a column's results. Its tests share half their luck, and `leaking` streams leak."""
    results = []
    shared_luck = rng.normal()
    for representation in INPUTS:
        for attacker, threat in ATTACKS:
            z = (shared_luck + rng.normal()) / 2**0.5
            if representation.streams in leaking:
                z += LEAK_DEVIATIONS
            n_beaten_by = rng.binomial(permutations, NormalDist().cdf(-z))
            p = None if attacker == NETWORK else (1 + n_beaten_by) / (1 + permutations)
            gain = 5 * z
            margin = 5 * 1.96
            outcomes = {
                "balanced_top1": within(
                    50 + gain, 50 + gain - margin, 50 + gain + margin, p_value=p
                ),
                "beyond_action": within(gain, gain - margin, gain + margin, p_value=p),
            }
            results.append(
                result(f"{attacker}_{representation.streams}", name + threat, **outcomes)
            )
    return results


def column_findings(results, columns, **design):
    """Return each column's finding, where chance is 50%."""
    chances = [result("chance", name, balanced_top1=50) for name in columns]
    sensitive = [attribute(name, **design) for name in columns]
    *findings, _protection = conclusion(summarise([*results, *chances], sensitive, inputs=INPUTS))
    return dict(zip(columns, findings, strict=True))


def alarms(seed, n_coins, leaking=()):
    """Simulate a study of the column `real` and of some coin flips, and return its alarms."""
    rng = np.random.default_rng(seed)
    coins = [f"coin{n}" for n in range(n_coins)]
    permutations = max(399, permutations_needed(1 + n_coins))
    results = column_results("real", rng, permutations, leaking)
    for coin in coins:
        results += column_results(coin, rng, permutations)
    findings = column_findings(results, ["real", *coins])
    return {name: finding for name, finding in findings.items() if finding.alarm}


def test_few_studies_of_sixteen_coin_flips_raise_any_alarm():
    # At 5% a study, more than 7 of 60 happens once in a hundred. Uncorrected, nearly all do.
    assert sum(bool(alarms(seed, n_coins=15)) for seed in range(60)) <= 7


@pytest.mark.parametrize("n_coins", [0, 16, 60])
def test_a_leak_in_flow_is_found_among_any_number_of_coin_flips(n_coins):
    studies = [alarms(seed, n_coins, leaking=["flow", "flow_mhi"]) for seed in range(5)]
    for found in studies:
        assert found["real"].lead.lower() in ('flow reveals "real".', 'flow_mhi reveals "real".')
    n_false_alarms = sum(len(found) - 1 for found in studies)
    assert n_false_alarms <= 1


@pytest.mark.parametrize(
    ("min_p_value", "lead", "alarm"),
    [(1 / 27, 'Whether "a"', True), (1 / 54, "The main attack", False)],
)
def test_a_design_that_no_result_could_pass_is_unknown_and_not_quiet(min_p_value, lead, alarm):
    rng = np.random.default_rng(0)
    results = column_results("a", rng, 399) + column_results("b", rng, 399)
    finding = column_findings(results, "ab", min_p_value=min_p_value)["a"]
    assert finding.lead.startswith(lead)
    assert finding.alarm == alarm


def test_a_plain_leak_that_few_people_cannot_confirm_is_an_alarm():
    headline = result("whole_clip_flow", "a", balanced_top1=within(98, 80, 100, p_value=0.0252))
    finding = column_findings([headline], "ab", min_p_value=1 / 54)["a"]
    assert finding.lead == 'Whether "a" leaks is unknown.'
    assert "corrected p = 0.051)" in finding.text
    assert finding.alarm
