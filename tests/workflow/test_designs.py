"""Which clips an attack trains and tests on, and the designs that it refuses."""

import numpy as np
import pytest

from motion.audit.design import Design
from motion.core.clips import Clip, segment_id
from motion.datasets.selection import Selection
from workflow.data.stores import UnavailableError
from workflow.tasks import designs
from workflow.tasks.designs import GAP, Aim, attack_design, on_split, reconstruction_design


def lab(people=9, clips=6, one_video=False, **columns):
    """Each column is a function of the person's and the clip's number."""
    listed = []
    for person, n in np.ndindex(people, clips):
        known = {"person": f"p{person}"} | {k: str(x(person, n)) for k, x in columns.items()}
        start, end = (3.0 * n, 3.0 * n + 3) if one_video else (None, None)
        name = segment_id(f"v{person}" + f"-{n}" * (not one_video), start, end)
        listed.append(Clip(name, f"a{n % 3}", (), known, "there", start, end))
    return Selection("lab", "lab", listed)


def values(side, column):
    return {clip.attributes[column] for clip in side.clips}


def test_each_persons_one_video_is_cut_into_blocks_with_a_gap():
    design = attack_design(lab(clips=9, one_video=True), Aim("person", group="person"))
    assert (len(design.sides()), "blocks of time" in design.notes[0]) == (3, True)
    for train, test in design.sides():
        assert len(values(train, "person") & values(test, "person")) == 9
        pairs = [(a, b) for a in train.clips for b in test.clips if a.video == b.video]
        assert min(max(a.start - b.end, b.start - a.end) for a, b in pairs) >= GAP


@pytest.mark.parametrize("threat", ["naming", "other_actions"])
def test_recordings_stay_apart_where_the_person_is_attacked(threat):
    clips = lab(clips=9, day=lambda person, n: f"{person}-{n // 3}")
    for train, test in attack_design(clips, Aim("person", threat, False, "person", "day")).sides():
        assert not values(train, "day") & values(test, "day")
        assert values(test, "person") <= values(train, "person")
        assert (threat == "naming") == bool(set(train.classes) & set(test.classes))


def test_people_who_share_a_recording_stay_on_one_side():
    clips = lab(24, sex=lambda person, n: person // 2 % 2, day=lambda person, n: person // 2)
    for train, test in attack_design(clips, Aim("sex", group="person", recording="day")).sides():
        assert not values(train, "day") & values(test, "day")


@pytest.mark.parametrize(
    ("clips", "aim", "reason"),
    [
        (lab(town=lambda p, n: f"t{p}"), Aim("town", group="person"), "Whoever names the person"),
        (lab(clips=1), Aim("person", group="person"), "two videos, or segments of one"),
        (
            lab(day=lambda p, n: p),
            Aim("person", recording="day"),
            "two sets of clips that share no day",
        ),
        (lab(4, sex=lambda p, n: p % 2), Aim("sex", group="person"), "too few to tell"),
        (lab(5, age=lambda p, n: p), Aim("age", numeric=True, group="person"), "too few to tell"),
        (lab(3), Aim("person", "linking"), "linking needs 4 values"),
        (lab(sex=lambda p, n: 0), Aim("sex"), "has one value"),
    ],
)
def test_a_design_that_cannot_show_leakage_says_what_it_needs(clips, aim, reason):
    with pytest.raises(UnavailableError, match=reason):
        attack_design(clips, aim)


@pytest.mark.parametrize(("tested", "used"), [(3, False), (8, True)])
def test_a_split_gives_way_to_folds_where_a_perfect_attack_would_not_be_significant(tested, used):
    clips = lab(20, sex=lambda person, n: person % 2)
    sides = [clips.of(clips.clips[6 * tested :]), clips.of(clips.clips[: 6 * tested])]
    assert bool(on_split(clips, sides, Aim("sex", group="person")).own_test) == used


def test_four_people_are_too_few_to_test_a_reconstruction():
    with pytest.raises(UnavailableError, match="needs 5 sets of clips that share no person"):
        reconstruction_design(lab(4), Aim("label", group="person"))


def test_a_value_that_one_person_has_is_left_out_and_not_counted_as_safe():
    clips = lab(13, faith=lambda person, n: "rare" if person == 12 else person % 2)
    design = attack_design(clips, Aim("faith", group="person"))
    assert (values(design.clips, "faith"), design.notes[0][:7]) == ({"0", "1"}, "6 clips")


def test_a_sample_keeps_all_clips_of_a_rare_value(monkeypatch):
    monkeypatch.setattr(designs, "MOST_CLIPS", 30)
    design = attack_design(lab(ill=lambda person, n: int(n == 0)), Aim("ill"))
    assert sorted(role.value for role in design.roles) == ["0"] * 21 + ["1"] * 9


def test_a_permutation_moves_each_persons_value_whole_and_keeps_each_folds_share():
    roles = attack_design(lab(12, sex=lambda p, n: p % 2), Aim("sex", group="person")).roles
    design = Design(list(roles))
    permuted = design.codes("value")[design.permutations(50, 0)]
    assert len(np.unique(permuted, axis=0)) > 30
    assert not permuted.reshape(51, 12, 6).std(axis=2).any()
    assert all((permuted[:, fold.test].mean(axis=1) == 0.5).all() for fold in design.folds())
