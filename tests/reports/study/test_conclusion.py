"""The sentences that a study's estimates lead to."""

import pytest

from motion.core.scores import TrainingAccuracy
from reports.core.estimates import Coverage, Estimate, Withheld
from reports.specs.study import Representation
from reports.study.brief import brief
from reports.study.conclusion import conclusion
from tests.reports.studies import FLOW, PROTECTED, attribute, result, summarise, within


def findings(attacks, same_recording=None, name="person"):
    """`attacks` has a balanced top-1 and a p-value for each `attacker` or `attacker@setting`."""
    results = [
        result("chance", "action", top1=5),
        result("descriptors_flow", "action", top1=95),
        result("descriptors_flow", "strength 1/action", top1=95),
        result("chance", name, balanced_top1=10),
    ]
    if same_recording:
        results.append(result("chance", same_recording, balanced_top1=10))
    for key, (value, p) in attacks.items():
        attacker, _, setting = key.partition("@")
        estimate = Estimate(value, p_value=p)
        results.append(result(f"{attacker}_flow", setting or name, balanced_top1=estimate))
    column = attribute(
        name, same_recording=same_recording, identity=True, names_people=name == "person"
    )
    recording = "day" if same_recording else None
    return conclusion(summarise(results, [column], recording=recording, inputs=[FLOW, PROTECTED]))


@pytest.mark.parametrize(
    ("background", "body", "expected"),
    [
        ((64, 0.01), (30, 0.01), "likely recognises the scene of each recording"),
        ((12, 0.4), (60, 0.01), "more likely recognises the body than the scene"),
        ((50, 0.01), (65, 0.01), "both body and scene"),
    ],
)
def test_the_background_control_says_what_likely_tells(background, body, expected):
    leak = findings({"whole_clip": (70, 0.01), "background": background, "body": body})[1]
    assert leak.lead == 'Flow reveals "person".'
    assert expected in leak.text
    assert leak.alarm


@pytest.mark.parametrize("same_recording", [None, "room/same recording"])
@pytest.mark.parametrize(
    ("background", "body", "scene_tells"),
    [((64, 0.01), (66, 0.01), True), ((12, 0.4), (60, 0.01), False)],
)
def test_no_body_is_said_to_tell_a_column_that_is_not_of_people(
    background, body, scene_tells, same_recording
):
    attacks = {"whole_clip": (70, 0.01), "background": background, "body": body}
    leak = findings(attacks, same_recording, "room")[1]
    assert leak.lead == 'Flow reveals "room".'
    assert "body" not in leak.text
    assert ("the scene is enough" in leak.text) == scene_tells


def test_a_scene_that_names_people_across_recordings_is_not_taken_for_their_body():
    attacks = {"whole_clip": (70, 0.01), "background": (68, 0.01), "body": (12, 0.4)}
    text = findings(attacks, "person/same recording")[1].text
    assert "recordings that it was not trained on, so the scene is enough" in text
    assert "body" not in text


@pytest.mark.parametrize(("frame", "alarm"), [((30, 0.01), True), ((20, 0.2), False)])
def test_a_quiet_headline_does_not_hide_another_attacks_finding(frame, alarm):
    leak = findings({"whole_clip": (15, 0.3), "body": (10, 0.5), "frame": frame})[1]
    assert "no proof of privacy" in leak.text
    assert ("Its clue is one frame of flow" in leak.text) == alarm
    assert leak.alarm == alarm


def test_a_leak_within_recordings_alone_is_an_alarm():
    attacks = {"whole_clip": (12, 0.4), "whole_clip@person/same recording": (90, 0.01)}
    leak = findings(attacks, "person/same recording")[1]
    assert "But the recording gives it away." in leak.text
    assert "other clips of the same recordings is right in 90% of clips" in leak.text
    assert leak.alarm


@pytest.mark.parametrize(
    ("unprotected", "protected", "expected"),
    [
        ((70, 0.01), (12, 0.4), 'for "person" goes from 70% to 12%'),
        ((70, 0.01), (12, 0.4), "no longer shows a leak. That is no proof of privacy"),
        ((99, 0.01), (77, 0.01), 'still reveals "person"'),
        ((33, 0.3), (17, 0.6), "unknown whether the protection helps"),
    ],
)
def test_protection_is_credited_only_with_what_was_shown(unprotected, protected, expected):
    attacks = {
        "whole_clip": unprotected,
        "body": unprotected,
        "whole_clip@strength 1/person": protected,
    }
    assert expected in findings(attacks)[-1].text


def test_a_network_that_did_not_fit_is_marked_and_raises_an_alarm():
    poor = TrainingAccuracy(balanced_top1=15, chance=10)
    results = [
        result("chance", "action", top1=10),
        result("i3d_flow", "action", top1=Estimate(12, underfit=poor)),
        result("i3d_flow", "person", top1=Withheld(Estimate(30), poor)),
    ]
    action, fit, _ = conclusion(summarise(results, [], learners=["i3d"]))
    assert action.lead == "The action is recognised in 12%† of clips"
    assert "i3d_flow (action), i3d_flow (person)" in fit.text
    assert fit.alarm


@pytest.mark.parametrize(
    ("majority", "in_headline", "in_brief", "is_doubted"),
    [
        (30, "the commonest answer gives 30%", "30.0 (majority)", True),
        (8, "chance gives 10%", "10.0 (chance)", False),
    ],
)
def test_the_action_is_held_against_the_stronger_baseline(
    majority, in_headline, in_brief, is_doubted
):
    results = [
        result("chance", "action", top1=10),
        result("majority", "action", top1=majority),
        result("descriptors_flow", "action", top1=within(40, 28, 52)),
    ]
    summary = summarise(results, [])
    headline = conclusion(summary)[0]
    assert in_headline in headline.text
    assert ("not clearly better" in headline.text) == is_doubted
    assert headline.alarm == is_doubted
    (row,) = (line for line in brief(summary) if line.startswith("action, by"))
    assert row.endswith(f"40.0 (28-52)   {in_brief}")


def test_the_headline_says_how_many_clips_were_scored_and_left_out():
    accuracy = Estimate(40, coverage=Coverage(n_listed=90, n_missing=2))
    results = [
        result("chance", "action", top1=10),
        result("descriptors_flow", "action", top1=accuracy),
    ]
    assert "scored on 88 clips, without 2 " in conclusion(summarise(results, []))[0].text


def test_a_figure_is_rounded_as_a_reader_of_the_csv_would_round_it():
    results = [
        result("chance", "action", top1=10),
        result("descriptors_flow", "action", top1=87.5 - 1e-12),
    ]
    assert "recognised in 88%" in conclusion(summarise(results, []))[0].lead


def test_a_further_attack_names_its_own_input_where_that_is_not_the_headlines():
    leak = within(70, 55, 83, p_value=0.001)
    results = [
        result("chance", "action", top1=5),
        result("descriptors_flow", "action", top1=95),
        result("chance", "person", balanced_top1=10),
        result("whole_clip_flow", "person", balanced_top1=leak),
        result("body_flow", "person", balanced_top1=leak),
        result("whole_clip_mhi", "person/other actions", balanced_top1=leak),
        result("whole_clip_mhi", "person/linking", auc=leak),
    ]
    person = attribute("person", identity=True, names_people=True)
    inputs = [FLOW, Representation(title="MHI", streams="mhi")]
    found = conclusion(summarise(results, [person], inputs=inputs))
    [finding] = [finding for finding in found if finding.lead == 'Flow reveals "person".']
    assert "From MHI, an attacker that is tested on actions" in finding.text
    assert "from MHI it scores 70%" in finding.text
