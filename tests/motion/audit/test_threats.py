"""The panel, on features that are made up: what it finds, and how often it cries wolf."""

import numpy as np
import pytest

from tests.audits import (
    ACTION,
    CHANCE,
    N_ACTIONS,
    N_PEOPLE,
    PERSON,
    accuracy,
    audit,
    noise,
    signature,
)


def test_the_panel_finds_the_one_cue_that_leaks_under_much_larger_actions():
    leaky = noise(1) + signature(PERSON, 2) + 10 * signature(ACTION, 3)
    result = audit(PERSON, {"idle": noise(), "leaky": leaky})
    assert accuracy(result) > 0.9
    assert accuracy(result, "idle") < 0.25
    assert result.p_values["strongest"] == 0.01
    assert "idle" not in result.chosen


def test_the_combination_beats_each_of_its_weak_members():
    cues = {f"cue{n}": noise(n) + 0.4 * signature(PERSON, 10 + n) for n in range(5)}
    result = audit(PERSON, cues)
    assert accuracy(result) > max(accuracy(result, attacker) for attacker in cues) + 0.1


@pytest.mark.parametrize(
    "features", [0 * noise(), np.nan * noise(), signature(ACTION, 1)], ids=["0", "NaN", "action"]
)
def test_an_empty_cue_names_nobody_by_who_is_missing_from_an_actions_training_clips(features):
    assert accuracy(audit(PERSON, {"empty": features})) <= CHANCE


def test_no_test_clips_value_sways_its_own_guess():
    is_tested = ACTION >= 4
    test_ids = frozenset(f"{index:03}" for index in np.flatnonzero(is_tested))
    cues = {f"cue{n}": noise(n) + 0.3 * signature(PERSON, 10 + n) for n in range(3)}
    true = audit(PERSON, cues, test_ids=test_ids)
    swapped = audit(np.where(is_tested, PERSON[::-1], PERSON), cues, test_ids=test_ids)
    assert true.chosen == swapped.chosen
    np.testing.assert_array_equal(true.guesses["strongest"], swapped.guesses["strongest"])


@pytest.mark.parametrize(
    "spec",
    [{}, {"threat": "beyond_action"}, {"threat": "linking"}, {"numeric": True}],
    ids=["naming", "with the action", "linking", "a number"],
)
def test_streams_that_are_attacked_together_each_get_what_they_would_alone(spec):
    streams = ["flow", "mhi"] * 2
    cues = [
        (attacker, noise(n) + 0.2 * (n + 1) * signature(PERSON, 10 + n))
        for n, attacker in enumerate(["body", "body", "scene", "scene"])
    ]
    together = audit(PERSON, cues, streams=streams, **spec)
    for ending, own_cues in {" from flow": cues[::2], " from mhi": cues[1::2], "": cues}.items():
        alone = audit(PERSON, own_cues, **spec)
        for attacker in ("body", "scene", "combined", "strongest"):
            guesses = together.guesses[attacker + ending]
            np.testing.assert_allclose(guesses, alone.guesses[attacker], atol=1e-4)
            assert together.p_values[attacker + ending] == alone.p_values[attacker]


def test_an_age_for_each_person_is_predicted_as_a_number():
    ages = 20 + 4 * PERSON
    result = audit(ages, {"size": noise() + ages[:, None] / 10}, numeric=True, group="person")
    error = np.abs(result.guesses["strongest"] - result.values).mean()
    error_of_the_mean = np.abs(result.guesses["majority"] - result.values).mean()
    assert error < error_of_the_mean / 2
    assert result.p_values["strongest"] == 0.01


def test_recordings_kept_apart_tell_the_body_from_the_sitting():
    days = 3 * PERSON + ACTION % 3
    cues = {"scene": noise() + 2 * signature(days, 1), "body": noise(2) + signature(PERSON, 3)}
    shared = audit(PERSON, cues, days=days)
    apart = audit(PERSON, cues, days=days, recording="day")
    assert accuracy(shared, "scene") > 0.6
    assert accuracy(apart, "scene") < 0.25
    assert accuracy(apart) > 0.85


def test_two_recordings_of_each_person_are_too_few_to_choose_but_not_to_find():
    days = 2 * PERSON + ACTION % 2
    cues = {"scene": noise() + 2 * signature(days, 1), "body": noise(2) + 2 * signature(PERSON, 3)}
    assert accuracy(audit(PERSON, cues, days=days, recording="day")) > 0.7


def test_a_manner_that_all_actions_share_carries_over_to_folds_of_other_actions():
    cues = {
        "of some actions": noise() + 2 * signature(3 * PERSON + ACTION % 3, 1),
        "shared": noise(2) + signature(PERSON, 3),
    }
    result = audit(PERSON, cues, threat="other_actions")
    tested_actions = ACTION[np.array(result.ids, int)]
    for action in range(N_ACTIONS):
        assert len(set(result.folds[tested_actions == action])) == 1
    assert accuracy(result, "shared") > 0.9


def test_strangers_are_linked_only_where_a_cue_knows_them():
    cues = {"idle": noise() + 10 * signature(ACTION, 3), "leaky": noise(1) + signature(PERSON, 2)}
    result = audit(PERSON, cues, threat="linking")
    for person in range(N_PEOPLE):
        is_in_pair = (result.group_indices == person).any(axis=1)
        assert len(set(result.folds[is_in_pair])) == 1

    def separation(attacker):
        scores = result.guesses[attacker]
        return scores[result.values].mean() - scores[~result.values].mean()

    assert separation("strongest") > 1.5
    assert abs(separation("idle")) < 0.3


def test_what_the_action_tells_is_no_leak_beyond_it():
    values = (ACTION < 3) ^ (noise(5)[:, 0] > 1.2)
    action_cue = noise() + 5 * signature(ACTION, 1)
    leaky_cue = action_cue + 3 * values[:, None]

    def p_value(cue, threat):
        return audit(values, {"cue": cue}, threat=threat).p_values["strongest"]

    assert p_value(action_cue, "naming") == 0.01
    assert p_value(action_cue, "beyond_action") > 0.1
    assert p_value(leaky_cue, "beyond_action") <= 0.05


# How each column is drawn, and how it is attacked.
SHUFFLED_COLUMNS = {
    "each clip's": (lambda rng: rng.permutation(PERSON), {}),
    "each clip's, within people": (lambda rng: rng.permutation(PERSON % 2), {"group": "person"}),
    "each person's": (lambda rng: rng.permutation(N_PEOPLE)[PERSON] % 2, {"group": "person"}),
    "each person's number": (
        lambda rng: rng.permutation(N_PEOPLE)[PERSON],
        {"group": "person", "numeric": True},
    ),
    "linked": (lambda rng: rng.permutation(PERSON), {"threat": "linking"}),
}


@pytest.mark.slow
@pytest.mark.parametrize("column", SHUFFLED_COLUMNS)
def test_a_shuffled_column_is_significant_about_one_time_in_twenty(column):
    """The features know each person well, so a test that ignored groups would fail this."""
    draw_values, spec = SHUFFLED_COLUMNS[column]
    p_values = []
    for seed in range(200):
        values = draw_values(np.random.default_rng(seed))
        cues = {
            "a": noise(seed + 1000) + 2 * signature(PERSON, seed + 1001),
            "b": noise(seed + 2000) + 2 * signature(PERSON, seed + 2001),
        }
        result = audit(values, cues, n_permutations=39, seed=seed, **spec)
        p_values.append(result.p_values["strongest"])
    # Of 200 fair tests, 3 to 19 are significant, 99 times in 100. Ties lower that.
    assert 2 <= np.sum(np.array(p_values) <= 0.05) <= 19
    assert 0.42 < np.mean(p_values) < 0.62
