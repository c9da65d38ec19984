"""The sentences that a study's figures lead to."""

import csv

import pytest

from reports.settings import UNDERFIT, UNDERFIT_ATTACKER, Sensitive, Shown, StudyFacts
from reports.study.conclusion import conclusion
from reports.study.summary import StudySummary

FLOW = Shown(title="flow", streams="flow")
PRIVATE = Shown(title="protected flow", streams="flow", variant="strength 1", strength=1)


def points(folder, figures, same_recording=None, name="person"):
    """`figures` has a value and a p for each `method` or `method@setting`."""
    rows = [("method", "setting", "metric", "value", "source")]
    rows += [("chance", x, "balanced_top1", 10, "") for x in (name, same_recording)]
    rows += [("chance", "action", "top1", 5, "")]
    rows += [("descriptors_flow", x, "top1", 95, "") for x in ("action", "strength 1/action")]
    for key, (value, p) in figures.items():
        method, _, setting = key.partition("@")
        for metric, number in (("balanced_top1", value), ("p_value", p)):
            rows.append((f"{method}_flow", setting or name, metric, number, ""))
    with (folder / "summary.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    column = Sensitive(
        name=name,
        setting=name,
        same_recording=same_recording,
        numeric=False,
        identity=True,
        names_people=name == "person",
    )
    facts = StudyFacts.model_construct(
        group="person",
        recording=same_recording and "day",
        learners=["descriptors"],
        attackers=dict.fromkeys(["background", "body"]),
        inputs=[FLOW, PRIVATE],
        sensitive=[column],
    )
    return conclusion(StudySummary(folder / "summary.csv", facts))


@pytest.mark.parametrize(
    ("background", "body", "said"),
    [
        ((64, 0.01), (30, 0.01), "likely the recording that tells"),
        ((12, 0.4), (60, 0.01), "the body more likely tells"),
        ((50, 0.01), (65, 0.01), "both the body and the recording"),
    ],
)
def test_the_background_control_says_what_likely_tells(tmp_path, background, body, said):
    figures = {"whole_clip": (70, 0.01), "background": background, "body": body}
    leak = points(tmp_path, figures)[1]
    assert (leak.lead, said in leak.text, leak.alarm) == ("Flow reveals person.", True, True)


@pytest.mark.parametrize("same_recording", [None, "room/same recording"])
@pytest.mark.parametrize(
    ("background", "body"), [((64, 0.01), (66, 0.01)), ((12, 0.4), (60, 0.01))]
)
def test_no_body_is_said_to_tell_a_column_that_is_not_of_people(
    tmp_path, background, body, same_recording
):
    figures = {"whole_clip": (70, 0.01), "background": background, "body": body}
    leak = points(tmp_path, figures, same_recording, "room")[1]
    assert (leak.lead, "body" in leak.text) == ("Flow reveals room.", False)
    assert ("the scene is enough" in leak.text) == (background[0] == 64)


def test_a_scene_that_names_people_across_recordings_is_not_taken_for_their_body(tmp_path):
    figures = {"whole_clip": (70, 0.01), "background": (68, 0.01), "body": (12, 0.4)}
    text = points(tmp_path, figures, "person/same recording")[1].text
    assert ("across recordings, so the scene is enough" in text, "body" in text) == (True, False)


@pytest.mark.parametrize(("frame", "alarm"), [((30, 0.01), True), ((20, 0.2), False)])
def test_a_quiet_headline_does_not_hide_another_attacks_finding(tmp_path, frame, alarm):
    leak = points(tmp_path, {"whole_clip": (15, 0.3), "body": (10, 0.5), "frame": frame})[1]
    assert "no proof of privacy" in leak.text
    assert (leak.alarm, "by one frame of flow" in leak.text) == (alarm, alarm)


def test_a_leak_within_recordings_alone_is_an_alarm(tmp_path):
    figures = {"whole_clip": (12, 0.4), "whole_clip@person/same recording": (90, 0.01)}
    leak = points(tmp_path, figures, "person/same recording")[1]
    assert (leak.alarm, "recording gives it away: the figure is 90%" in leak.text) == (True, True)


@pytest.mark.parametrize(
    ("bare", "protected", "said"),
    [
        ((70, 0.01), (12, 0.4), "person from 70% to 12%"),
        ((70, 0.01), (12, 0.4), "no longer shows a leak. That is no proof of privacy"),
        ((99, 0.01), (77, 0.01), "It still reveals person"),
        ((33, 0.3), (17, 0.6), "the gain is unknown"),
    ],
)
def test_protection_is_credited_only_with_what_was_shown(tmp_path, bare, protected, said):
    figures = {"whole_clip": bare, "body": bare, "whole_clip@strength 1/person": protected}
    assert said in points(tmp_path, figures)[-1].text


def test_a_network_that_did_not_fit_is_marked_and_raises_an_alarm(tmp_path):
    (tmp_path / "summary.csv").write_text(
        "method,setting,metric,value,source\n"
        "chance,action,top1,10,measured\n"
        f'i3d_flow,action,top1,12,"{UNDERFIT} (15% right)"\n'
        f"i3d_flow,person,top1,,{UNDERFIT_ATTACKER}\n"
    )
    facts = StudyFacts.model_construct(
        group="person", learners=["i3d"], inputs=[FLOW], sensitive=[]
    )
    action, fit, _ = conclusion(StudySummary(tmp_path / "summary.csv", facts))
    assert action.lead == "The action is recognised in 12%† of clips"
    assert fit.alarm
    assert "i3d_flow (action), i3d_flow (person)" in fit.text
