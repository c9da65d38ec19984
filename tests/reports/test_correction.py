"""How often a study of many columns cries wolf, and whether it still finds the wolf."""

import csv

import numpy as np
import pytest
from scipy import stats

from motion.audit.correction import permutations_needed
from reports.settings import Sensitive, Shown, StudyFacts
from reports.study.brief import brief
from reports.study.chart import LEFT, WIDTH, chart
from reports.study.conclusion import conclusion
from reports.study.summary import StudySummary

INPUTS = [Shown(title=streams, streams=streams) for streams in ("flow", "mhi", "flow_mhi")]
PANEL = ["background", "body", "descriptors"]
TESTS = [("whole_clip", ""), ("frame", ""), ("whole_clip", "/with action")]
TESTS += [(attacker, "") for attacker in PANEL]


def summary_of(folder, rows, columns, majority=10, **design):
    rows = [("method", "setting", "metric", "value", "source", "data"), *rows]
    rows += [("chance", "action", "top1", 10, ""), ("majority", "action", "top1", majority, "")]
    for shown in INPUTS:
        figures = {"top1": 40, "top1_low": 28, "top1_high": 52}
        method = f"descriptors_{shown.streams}"
        data = "own (2 of 90 test clips missing)"
        rows += [(method, "action", metric, value, "", data) for metric, value in figures.items()]
    rows += [("chance", name, "balanced_top1", 50, "") for name in columns]
    with (folder / "summary.csv").open("w") as file:
        csv.writer(file).writerows((*row, "")[:6] for row in rows)
    sensitive = [
        Sensitive(
            name=name, setting=name, same_recording=None, numeric=False, identity=False, **design
        )
        for name in columns
    ]
    facts = StudyFacts.model_construct(
        group="person",
        recording=None,
        learners=["descriptors"],
        attackers=dict.fromkeys([*PANEL, "i3d"]),
        inputs=INPUTS,
        sensitive=sensitive,
    )
    return StudySummary(folder / "summary.csv", facts)


def attacks(name, rng, permutations, leaking=()):
    """Yield a column's rows. Its tests share half their luck, and a leak is 6 deviations."""
    shared = rng.normal()
    for shown in INPUTS:
        for method, ending in [*TESTS, ("i3d", "")]:
            z = (shared + rng.normal()) / 2**0.5 + 6 * (shown.streams in leaking)
            beaten_by = rng.binomial(permutations, stats.norm.sf(z))
            figures = {"balanced_top1": 50 + 5 * z, "balanced_top1_low": 50 + 5 * (z - 1.96)}
            figures["beyond_action"] = 5 * z
            if method != "i3d":  # a network has no permutation test
                figures["p_value"] = f"{(1 + beaten_by) / (1 + permutations):.4f}"
            for metric, value in figures.items():
                yield f"{method}_{shown.streams}", name + ending, metric, value, "measured"


def alarms(folder, seed, coins, leaking=()):
    """Simulate a study of the column `real` and some coin flips. Return each column's alarm."""
    rng = np.random.default_rng(seed)
    coin_columns = [f"coin{n}" for n in range(coins)]
    columns = ["real", *coin_columns]
    permutations = max(399, permutations_needed(len(columns)))
    rows = list(attacks("real", rng, permutations, leaking))
    for name in coin_columns:
        rows += attacks(name, rng, permutations)
    points = conclusion(summary_of(folder, rows, columns))[1:-1]
    return {name: point for name, point in zip(columns, points, strict=True) if point.alarm}


def test_few_studies_of_sixteen_coin_flips_raise_any_alarm(tmp_path):
    # At 5% a study, more than 7 of 60 happens once in a hundred. Uncorrected, nearly all do.
    assert sum(bool(alarms(tmp_path, seed, coins=15)) for seed in range(60)) <= 7


@pytest.mark.parametrize("coins", [0, 16, 60])
def test_a_leak_in_flow_is_found_among_any_number_of_coin_flips(tmp_path, coins):
    n_false_alarms = 0
    for seed in range(5):
        found = alarms(tmp_path, seed, coins, ["flow", "flow_mhi"])
        assert found["real"].lead.endswith("reveals real.")
        assert "did not show" not in found["real"].lead
        n_false_alarms += len(found) - 1
    assert n_false_alarms <= 1


@pytest.mark.parametrize(("least_p", "lead"), [(1 / 27, "Whether a"), (1 / 54, "The main attack")])
def test_a_design_that_no_result_could_pass_is_unknown_and_not_quiet(tmp_path, least_p, lead):
    rng = np.random.default_rng(0)
    rows = [row for name in "ab" for row in attacks(name, rng, 399)]
    point = conclusion(summary_of(tmp_path, rows, "ab", least_p=least_p))[1]
    assert point.lead.startswith(lead)
    assert point.alarm == (lead == "Whether a")


def test_a_plain_leak_that_few_people_cannot_confirm_is_an_alarm(tmp_path):
    figures = {"balanced_top1": 98, "balanced_top1_low": 80, "balanced_top1_high": 100}
    figures["p_value"] = 0.0252
    rows = [
        ("whole_clip_flow", "a", metric, value, "measured") for metric, value in figures.items()
    ]
    point = conclusion(summary_of(tmp_path, rows, "ab", least_p=1 / 54))[1]
    assert point.lead == "Whether a leaks is unknown."
    assert point.alarm
    assert "corrected p = 0.051)" in point.text


@pytest.mark.parametrize(
    ("majority", "baseline", "doubted"),
    [(30, "always the commonest 30%", True), (8, "chance 10%", False)],
)
def test_the_action_is_held_against_the_stronger_baseline(tmp_path, majority, baseline, doubted):
    rows = list(attacks("sex", np.random.default_rng(0), 399))
    summary = summary_of(tmp_path, rows, ["sex"], majority)
    headline = conclusion(summary)[0]
    stronger = max(majority, 10)
    assert baseline in headline.text
    assert ("not clearly better" in headline.text) == doubted
    assert headline.alarm == doubted
    assert f"   {stronger}.0 (" in brief(summary)[1][-20:]
    guide = chart(summary, summary.facts.sensitive[0]).action_guide
    assert guide.at == pytest.approx(LEFT + WIDTH * stronger / 100)


def test_the_headline_says_how_many_clips_were_scored_and_left_out(tmp_path):
    assert "scored on 88 clips, without 2 " in conclusion(summary_of(tmp_path, [], []))[0].text
