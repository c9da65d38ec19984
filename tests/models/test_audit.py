"""The panel, on features that are made up: what it finds, and how often it cries wolf."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score

from models.audit.classify import leaning
from models.audit.linking import linking
from motion.audit.design import Design, Fold
from motion.audit.evidence import Evidence
from motion.audit.kernels import Kernels, Rows
from motion.audit.naming import naming
from motion.core.clips import Clip
from motion.datasets.selection import Selection
from workflow.tasks.designs import Aim, attack_design

PEOPLE, ACTIONS = 12, 6
PERSON, ACTION = np.divmod(np.arange(PEOPLE * ACTIONS), ACTIONS)


def audited(values, features, permutations=99, seed=0, recordings=PERSON, **aim):
    """Attack `values` of each clip. With `group=None`, they stand for the person."""
    clips = [
        Clip(f"{n:03}", f"a{a}", (), {"x": str(x), "person": f"p{p}", "day": str(r)}, "there")
        for n, (a, p, x, r) in enumerate(zip(ACTION, PERSON, values, recordings, strict=True))
    ]
    aim = Aim("x", seed=seed, **({"group": "person"} | aim))
    design = Design(list(attack_design(Selection("lab", "lab", clips), aim).roles))
    actions, kept = design.codes("action"), np.array(design.column("id"), int)
    rows = Rows(1, 0 * actions, actions, design.codes("held_with"))
    kernels = [(name, Kernels.of(x[kept], actions)) for name, x in features.items()]
    evidence, donors = Evidence(design, rows, kernels), design.permutations(permutations, seed)
    if aim.threat == "linking":
        return linking(evidence, donors, seed)
    return naming(evidence, donors, aim.numeric, aim.threat == "beyond_action")


def right(audit, attacker="strongest"):
    return np.mean(audit.guesses[attacker] == audit.values)


def noise(seed=0, rows=PEOPLE * ACTIONS):
    return np.random.default_rng(seed).normal(size=(rows, 40))


def of_each(groups, seed):
    return noise(seed, max(groups) + 1)[groups]


def test_a_fit_predicts_as_scikit_learn_does_and_holds_whole_groups_out():
    kernel, values = Kernels.of(noise(), ACTION).plain.astype(float), noise(1)[:, 0]
    fold = Fold(np.arange(60), np.arange(60, 72))
    predicted = Rows(1, 0 * ACTION, ACTION, PERSON).fit(kernel, fold, 0.3) @ values[:60]
    for train, test in [fold, (np.arange(6, 60), np.arange(6))]:
        model = KernelRidge(0.3, kernel="precomputed").fit(kernel[train][:, train], values[train])
        np.testing.assert_allclose(
            predicted[test], model.predict(kernel[test][:, train]), atol=1e-4
        )


def test_the_panel_finds_the_one_cue_that_leaks_under_much_larger_actions():
    leaky = noise(1) + of_each(PERSON, 2) + 10 * of_each(ACTION, 3)
    audit = audited(PERSON, {"idle": noise(), "leaky": leaky}, group=None)
    assert right(audit) > 0.9 > 0.25 > right(audit, "idle")
    assert (audit.p_values["strongest"], "idle" in audit.chosen) == (0.01, False)


def test_the_combination_beats_each_of_its_weak_members():
    cues = {f"cue{n}": noise(n) + 0.4 * of_each(PERSON, 10 + n) for n in range(5)}
    audit = audited(PERSON, cues, group=None)
    assert right(audit) > max(right(audit, name) for name in cues) + 0.1


def test_an_empty_cue_names_nobody_by_who_is_missing_from_an_actions_training_clips():
    for features in (0 * noise(), np.nan * noise(), of_each(ACTION, 1)):
        assert right(audited(PERSON, {"empty": features}, group=None)) <= 1 / PEOPLE


def test_no_test_clips_value_sways_its_own_guess():
    tested = frozenset(f"{n:03}" for n in np.flatnonzero(ACTION >= 4))
    cues = {f"cue{n}": noise(n) + 0.3 * of_each(PERSON, 10 + n) for n in range(3)}
    first, second = (
        audited(np.where(ACTION >= 4, values, PERSON), cues, group=None, own_test=tested)
        for values in (PERSON, PERSON[::-1])
    )
    assert first.chosen == second.chosen
    np.testing.assert_array_equal(first.guesses["strongest"], second.guesses["strongest"])


def test_an_age_for_each_person_is_predicted_as_a_number():
    ages = 20 + 4 * PERSON
    audit = audited(ages, {"size": noise() + ages[:, None] / 10}, numeric=True)
    ours, mean = (np.abs(audit.guesses[x] - audit.values).mean() for x in ("strongest", "majority"))
    assert (ours < mean / 2, audit.p_values["strongest"]) == (True, 0.01)


def test_recordings_kept_apart_tell_the_body_from_the_sitting():
    days = 3 * PERSON + ACTION % 3
    cues = {"scene": noise() + 2 * of_each(days, 1), "body": noise(2) + of_each(PERSON, 3)}
    shared, apart = (
        audited(PERSON, cues, recordings=days, group=None, recording=x) for x in (None, "day")
    )
    assert right(shared, "scene") > 0.6 > 0.25 > right(apart, "scene")
    assert right(apart) > 0.85


def test_two_recordings_of_each_person_are_too_few_to_choose_but_not_to_find():
    days = 2 * PERSON + ACTION % 2
    cues = {"scene": noise() + 2 * of_each(days, 1), "body": noise(2) + 2 * of_each(PERSON, 3)}
    assert right(audited(PERSON, cues, recordings=days, group=None, recording="day")) > 0.7


def test_a_manner_that_belongs_to_one_action_does_not_carry_over_to_others():
    cues = {"own": noise() + 2 * of_each(3 * PERSON + ACTION % 3, 1)}
    cues["shared"] = noise(2) + of_each(PERSON, 3)
    audit = audited(PERSON, cues, group=None, threat="other_actions")
    tested = ACTION[np.array(audit.ids, int)]
    assert all(len(set(audit.folds[tested == action])) == 1 for action in range(ACTIONS))
    assert right(audit, "shared") > 0.9


def test_strangers_are_linked_only_where_a_cue_knows_them():
    cues = {"idle": noise() + 10 * of_each(ACTION, 3), "leaky": noise(1) + of_each(PERSON, 2)}
    audit = audited(PERSON, cues, group=None, threat="linking")
    assert all(len(set(audit.folds[(audit.members == p).any(1)])) == 1 for p in range(PEOPLE))
    gaps = {k: x[audit.values].mean() - x[~audit.values].mean() for k, x in audit.guesses.items()}
    assert gaps["strongest"] > 1.5 > 0.3 > abs(gaps["idle"])


def test_what_the_action_tells_is_no_leak_beyond_it():
    values = (ACTION < 3) ^ (noise(5)[:, 0] > 1.2)
    plain = {"action": noise() + 5 * of_each(ACTION, 1)}
    assert audited(values, plain, group=None).p_values["strongest"] == 0.01
    assert audited(values, plain, group=None, threat="beyond_action").p_values["strongest"] > 0.1
    more = {"cue": plain["action"] + 3 * values[:, None]}
    assert audited(values, more, group=None, threat="beyond_action").p_values["strongest"] <= 0.05


SHUFFLED = {
    "each clip's": (lambda rng: rng.permutation(PERSON), {"group": None}),
    "each clip's, within people": (lambda rng: rng.permutation(PERSON % 2), {}),
    "each person's": (lambda rng: rng.permutation(PEOPLE)[PERSON] % 2, {}),
    "each person's number": (lambda rng: rng.permutation(PEOPLE)[PERSON], {"numeric": True}),
    "linked": (lambda rng: rng.permutation(PERSON), {"group": None, "threat": "linking"}),
}


@pytest.mark.parametrize("column", SHUFFLED)
def test_a_shuffled_column_is_significant_about_one_time_in_twenty(column):
    """The features know each person well, so a test that ignored groups would fail this."""
    shuffled, aim = SHUFFLED[column]
    p_values = []
    for seed in range(200):
        values = shuffled(np.random.default_rng(seed))
        cues = {
            name: noise(seed + n) + 2 * of_each(PERSON, seed + n + 1)
            for name, n in (("a", 1000), ("b", 2000))
        }
        p_values.append(audited(values, cues, 39, seed, **aim).p_values["strongest"])
    # Of 200 fair tests, 3 to 19 are significant, 99 times in 100. Ties lower that.
    assert 2 <= np.sum(np.array(p_values) <= 0.05) <= 19
    assert 0.42 < np.mean(p_values) < 0.62


def test_a_tables_attacker_stops_guessing_a_rare_value_too_often():
    rng = np.random.default_rng(0)
    values = (rng.random(4000) < 0.05).astype(int)
    logits = np.c_[np.zeros(4000), 1.5 * (rng.normal(size=4000) + 1.5 * (values - 0.5))]
    shift = leaning(logits[:2000], values[:2000])
    plain, leant = (
        f1_score(values[2000:], (logits[2000:] + x).argmax(1), average="macro") for x in (0, shift)
    )
    assert leant > plain + 0.08
