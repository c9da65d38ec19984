"""When alerts are raised, from made-up statuses. test_timelines.py runs them on footage."""

from types import SimpleNamespace

import numpy as np
import pytest

from motion import InputError
from motion.predict.people.alerts import Alerter
from motion.predict.people.moments import Moment
from motion.predict.people.notices import CrowdingNotice, DelayNotice
from motion.predict.people.rules import AlertRequest, AlertRule, choose_rules
from motion.predict.windows.window import Gap
from motion.timeline.labelling import Bout, Status
from motion.timeline.segments import Box

CLASSES = ["fall", "floor", "walk"]
BOX = Box(0.1, 0.2, 0.3, 0.4)
CLASSIFIER = SimpleNamespace(classes=CLASSES, grammar=SimpleNamespace(lasting=[False, True, False]))


def falling(person, score):
    return Status(person, BOX, np.zeros(3), np.array([score, 0, 1 - score]), bout=None)


def fall_alerts(*steps):
    """Return the time and the person of each alert, for the statuses of each second."""
    alerter = Alerter("a", [AlertRule("fall", 0.5, 0)], CLASSES)
    moments = [Moment(end - 1, end, [], statuses) for end, statuses in enumerate(steps, 1)]
    return [(alert.time, alert.person) for moment in moments for alert in alerter.add(moment)]


def floor_alerts(script, lag=0, threshold=0):
    """Return when `floor` has lasted 60 s, where each second's label is known `lag` s late."""
    labels = []
    for part in script.split(","):
        label, seconds = part.split()
        labels += [label] * int(seconds)
    alerter = Alerter("a", [AlertRule("floor", threshold, 60)], CLASSES)
    alerts = []
    bout = None
    for start, label in enumerate(labels):
        if label == "gap":
            alerter.add_gap(Gap(start, start + 1))
            continue
        ended = []
        if bout and (bout.label, bout.end) != (label, start):
            ended = [bout]
            bout = None
        bout = Bout(bout.start if bout else start, start + 1, label, 0.8, 1, BOX)
        goes_on = set(labels[start : start + lag + 1]) == {label}
        status = Status(1, BOX, np.zeros(3), np.zeros(3), bout if goes_on else None)
        alerts += alerter.add(Moment(start + lag, start + lag + 1, ended, [status]))
    return [(alert.time, alert.lasted) for alert in alerts]


def test_one_fall_alerts_once_and_a_second_persons_is_not_swallowed():
    first = [falling(1, 0.9), falling(2, 0.1)]
    both = [falling(1, 0.9), falling(2, 0.6)]
    assert fall_alerts([falling(1, 0.4)], first, first, both, both) == [(2, 1), (4, 2)]


def test_whoever_takes_over_a_number_has_a_new_trigger():
    assert fall_alerts([falling(1, 0.9)], [], [falling(1, 0.9)]) == [(1, 1), (3, 1)]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("walk 5, floor 59, walk 10", []),
        ("walk 5, floor 200", [(65, 60)]),
        ("floor 70, walk 6, floor 70", [(60, 60), (136, 60)]),
        ("floor 30, walk 2, floor 60, walk 2, floor 70", [(60, 60)]),
        ("floor 59, walk 3, floor 9", [(63, 63)]),
        ("floor 40, walk 6, floor 40", []),
        ("floor 30, gap 12, floor 30", [(60, 60)]),
        ("floor 30, crowded 12, floor 30", [(60, 60)]),
        ("floor 30, gap 31, floor 30", []),
        ("floor 30, gap 12, walk 6, floor 30", []),
    ],
)
def test_a_duration_alerts_once_and_outlasts_only_short_breaks(script, expected):
    assert floor_alerts(script) == expected


def test_a_bout_that_is_known_late_counts_from_its_true_start():
    assert floor_alerts("walk 5, floor 30, walk 2, floor 60", lag=7) == [(65, 60)]


def test_a_threshold_for_a_duration_is_for_the_bouts_score():
    assert floor_alerts("floor 70", threshold=0.7) == [(60, 60)]
    assert floor_alerts("floor 70", threshold=0.9) == []


def test_a_named_threshold_beats_a_general_one_and_that_the_studys(caplog):
    def thresholds(chosen):
        request = AlertRequest(CLASSES, chosen, {"floor": 60})
        rules = choose_rules(request, CLASSIFIER, {"fall": 0.3, "floor": 0.4})
        return [rule.threshold for rule in rules]

    assert thresholds({None: 0.7, "walk": 0.9}) == [0.7, 0.7, 0.9]
    assert caplog.text == ""
    assert thresholds({}) == [0.3, 0, 0.5]
    assert "no study set a threshold for walk" in caplog.text


def test_waiting_for_a_class_that_ends_with_its_motion_is_warned_of(caplog):
    choose_rules(AlertRequest(["walk"], {}, {None: 60}), CLASSIFIER, {})
    assert "has not learnt that walk lasts through stillness" in caplog.text


@pytest.mark.parametrize(
    ("labels", "thresholds", "durations", "message"),
    [
        (["Fall"], {}, {}, "no class 'Fall'. Its classes are: fall, floor, walk"),
        ([], {}, {}, "name a class"),
        (["fall"], {}, {"floor": 60}, "'floor' is given a threshold or a duration, but no alert"),
        (["fall", "floor"], {}, {None: 60}, "say which one waits"),
        (["fall"], {None: 0}, {}, "over 0 and at most 1, not 0"),
        (["fall"], {"fall": "high"}, {}, "not 'high'"),
        (["floor"], {}, {None: float("nan")}, "seconds from 0 up, not nan"),
    ],
)
def test_an_alert_that_could_never_be_right_is_refused(labels, thresholds, durations, message):
    with pytest.raises(InputError, match=message):
        choose_rules(AlertRequest(labels, thresholds, durations), CLASSIFIER, {})


def test_crowded_times_that_follow_closely_are_reported_as_one(caplog):
    notice = CrowdingNotice("hall")
    for now in range(60):
        label = "crowded" if now in (5, 6, 9, 40) else "floor"
        notice.check(
            now, [Status(1, BOX, np.zeros(3), np.zeros(3), Bout(now - 1, now, label, 1, 1, BOX))]
        )
    assert [message.partition(":")[0] for message in caplog.messages] == [
        "hall is crowded from 4.0 s",
        "hall was crowded until 9.0 s.",
        "hall is crowded from 39.0 s",
        "hall was crowded until 40.0 s.",
    ]


def test_a_live_source_that_falls_behind_is_reported_once_and_again_when_it_catches_up(
    monkeypatch, caplog
):
    source = SimpleNamespace(name="hall", live=True, began=0)
    notice = DelayNotice(source)
    for now, source.clock in [(7, 0), (8, 1), (16, 2), (20, 3), (21, 14)]:
        monkeypatch.setattr("time.monotonic", lambda now=now: now)
        notice.check()
    assert [message.partition(":")[0] for message in caplog.messages] == [
        "hall is 7 s late at 2.0 s",
        "hall is on time again, at 14.0 s.",
    ]


def test_a_window_model_points_to_the_timeline_learner(tmp_path, predict):
    (tmp_path / "a.mp4").touch()
    with pytest.raises(SystemExit, match="alerts need a timeline model"):
        predict(tmp_path / "a.mp4", "--alert", "left")
