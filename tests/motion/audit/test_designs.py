"""Which clips an attack trains and tests on, and the designs that it refuses."""

from itertools import product

import numpy as np
import pytest

from motion.audit.designs import build
from motion.audit.designs.build import attack_design, reconstruction_design, use_split_if_testable
from motion.audit.designs.permutations import draw_permutations
from motion.audit.designs.roles import RoleTable
from motion.audit.designs.spec import AttackSpec
from motion.audit.designs.time_blocks import GAP_SECONDS, cut_into_blocks
from motion.core.clips import Clip, segment_id
from motion.core.errors import UnavailableError
from motion.datasets.benchmarks.selection import Selection


def lab(n_people=9, n_clips=6, one_video=False, **columns):
    """Return so many clips of each person. A column is a function of the person and the take."""
    clips = []
    for person, take in np.ndindex(n_people, n_clips):
        attributes = {name: str(column(person, take)) for name, column in columns.items()}
        attributes["person"] = f"p{person}"
        clip = Clip(f"v{person}-{take}", f"a{take % 3}", attributes=attributes, path="there")
        if one_video:
            start = 3.0 * take
            end = start + 3
            clip = clip._replace(id=segment_id(f"v{person}", start, end), start=start, end=end)
        clips.append(clip)
    return Selection("lab", "lab", clips)


def values(selection, column):
    return {clip.attributes[column] for clip in selection.clips}


def of_person(person, take):
    return person


def sex(person, take):
    return person % 2


def test_each_persons_one_video_is_cut_into_blocks_with_a_gap():
    design = attack_design(lab(n_clips=9, one_video=True), AttackSpec("person", group="person"))
    assert len(design.sides()) == 3
    assert "blocks of time" in design.notes[0]
    for train, test in design.sides():
        assert len(values(train, "person") & values(test, "person")) == 9
        for first, second in product(train.clips, test.clips):
            if first.video == second.video:
                assert max(first.start - second.end, second.start - first.end) >= GAP_SECONDS


def test_the_gap_between_blocks_of_frames_is_not_two_frames():
    clips = [
        Clip(f"a@frames{start}-{start + 50}", "x", (), {"person": "p"}, "a", start, start + 50)
        for start in (0, 60, 120, 180, 300, 360)
    ]
    _, in_gaps = cut_into_blocks(clips, "person", n_blocks=2)
    assert in_gaps == {"a@frames180-230"}


@pytest.mark.parametrize(("threat", "share_actions"), [("naming", True), ("other_actions", False)])
def test_recordings_stay_apart_where_the_person_is_attacked(threat, share_actions):
    clips = lab(n_clips=9, day=lambda person, take: f"{person}-{take // 3}")
    attack = AttackSpec("person", threat, group="person", recording="day")
    for train, test in attack_design(clips, attack).sides():
        assert not values(train, "day") & values(test, "day")
        assert values(test, "person") <= values(train, "person")
        assert bool(set(train.classes) & set(test.classes)) == share_actions


def test_people_who_share_a_recording_stay_on_one_side():
    clips = lab(24, sex=lambda person, _: person // 2 % 2, day=lambda person, _: person // 2)
    attack = AttackSpec("sex", group="person", recording="day")
    for train, test in attack_design(clips, attack).sides():
        assert not values(train, "day") & values(test, "day")


@pytest.mark.parametrize(
    ("clips", "attack", "reason"),
    [
        (lab(town=of_person), AttackSpec("town", group="person"), "Whoever names the person"),
        (lab(n_clips=1), AttackSpec("person", group="person"), "two videos, or segments of one"),
        (
            lab(day=of_person),
            AttackSpec("person", recording="day"),
            "two sets of clips that share no day",
        ),
        (lab(4, sex=sex), AttackSpec("sex", group="person"), "too few to tell"),
        (lab(5, age=of_person), AttackSpec("age", numeric=True, group="person"), "too few to tell"),
        (lab(3), AttackSpec("person", "linking"), "linking needs 4 values"),
        (lab(sex=lambda *_: 0), AttackSpec("sex"), "has one value"),
    ],
)
def test_a_design_that_cannot_show_leakage_says_what_it_needs(clips, attack, reason):
    with pytest.raises(UnavailableError, match=reason):
        attack_design(clips, attack)


@pytest.mark.parametrize(("n_tested_people", "is_used"), [(3, False), (8, True)])
def test_a_split_gives_way_to_folds_where_a_perfect_attack_would_not_be_significant(
    n_tested_people, is_used
):
    clips = lab(20, sex=sex)
    test = clips.subset(clips.clips[: 6 * n_tested_people])
    train = clips.subset(clips.clips[6 * n_tested_people :])
    attack = use_split_if_testable(clips, [train, test], AttackSpec("sex", group="person"))
    assert bool(attack.test_ids) == is_used


def test_four_people_are_too_few_to_test_a_reconstruction():
    with pytest.raises(UnavailableError, match="needs 5 sets of clips that share no person"):
        reconstruction_design(lab(4), AttackSpec("label", group="person"))


def test_a_reconstruction_predicts_no_column_so_a_numeric_one_changes_nothing():
    clips = lab(age=of_person)
    plain = reconstruction_design(clips, AttackSpec("age", group="person"))
    numeric = reconstruction_design(clips, AttackSpec("age", numeric=True, group="person"))
    assert numeric.roles == plain.roles


def test_a_value_that_one_person_has_is_left_out_and_not_counted_as_safe():
    clips = lab(13, faith=lambda person, _: "rare" if person == 12 else person % 2)
    design = attack_design(clips, AttackSpec("faith", group="person"))
    assert values(design.clips, "faith") == {"0", "1"}
    assert design.notes[0].startswith("6 clips")


def test_a_sample_keeps_all_clips_of_a_rare_value(monkeypatch):
    monkeypatch.setattr(build, "MAX_CLIPS", 30)
    design = attack_design(lab(ill=lambda _, take: int(take == 0)), AttackSpec("ill"))
    assert sorted(role.value for role in design.roles) == ["0"] * 21 + ["1"] * 9


def test_a_permutation_moves_each_persons_value_whole_and_keeps_each_folds_share():
    table = RoleTable(attack_design(lab(12, sex=sex), AttackSpec("sex", group="person")).roles)
    permuted = table.codes("value")[draw_permutations(table, 50, seed=0)]
    assert len(np.unique(permuted, axis=0)) > 30
    by_person = permuted.reshape(51, 12, 6)
    assert not by_person.std(axis=2).any()
    for fold in table.folds():
        assert (permuted[:, fold.test].mean(axis=1) == 0.5).all()
