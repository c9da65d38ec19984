import numpy as np
import pytest

from motion.timeline.alerts import AlertTrigger
from motion.timeline.held_out import PredictedRecording, TimelineScores
from motion.timeline.scoring.alert_curves import THRESHOLDS, alert_curve, replay_alerts
from motion.timeline.scoring.recordings import join_truth
from motion.timeline.scoring.thresholds import choose_alert_thresholds, held_out_alerts
from motion.timeline.segments import Segment

TIMES = np.arange(800) / 8
FALLS = [Segment(10, 20, "fall"), Segment(50, 60, "fall")]


def fold(video, peaks):
    """Return a fold of one recording, whose score is 0 but for a value at some whole seconds."""
    scores = np.zeros((len(TIMES), 1), np.float32)
    for second, score in peaks.items():
        scores[8 * second] = score
    return TimelineScores(["fall"], [PredictedRecording(video, 100, [], TIMES, scores)], {})


def test_the_replay_fires_when_the_trigger_does():
    scores = (np.random.default_rng(0).random(len(TIMES)) ** 20).round(2).astype(np.float32)
    replayed = list(replay_alerts(TIMES, scores))
    assert len(replayed) > 90
    for threshold, alerts in zip(THRESHOLDS.tolist(), replayed, strict=False):
        trigger = AlertTrigger(threshold)
        steps = zip(TIMES.tolist(), scores.tolist(), strict=True)
        assert alerts.tolist() == [time for time, score in steps if trigger.fires(time, score)]


def test_an_alert_is_right_near_a_true_segment_and_only_the_first_counts():
    peaks = {9: 0.35, 14: 0.65, 19: 0.65, 30: 0.45, 62: 0.95}
    (recording,) = join_truth([fold("v", peaks)], {"v": FALLS})
    curve = alert_curve(recording, "fall")
    assert curve.at(0.3).delays.tolist() == [0, 12]
    assert curve.at(0.3).false_per_hour == 36
    assert (curve.at(0.5).median_delay, curve.at(0.5).n_false) == (8, 0)
    assert curve.at(0.7).n_found == 1
    assert curve.at(0.99).median_delay is None
    assert alert_curve(recording, "never trained on").at(0.01).n_false == 0


def test_the_threshold_lies_midway_between_false_alerts_and_true_ones():
    folds = [fold("v", {11: 0.8, 51: 0.8, 30: 0.2, 80: 0.2})]
    assert choose_alert_thresholds(folds, {"v": FALLS}) == {"fall": pytest.approx(0.5, abs=0.02)}


def test_prompt_alerts_are_worth_a_false_one():
    folds = [fold("v", {12: 0.4, 18: 0.9, 52: 0.4, 58: 0.9, 80: 0.5})]
    assert choose_alert_thresholds(folds, {"v": FALLS})["fall"] < 0.4


def test_a_class_that_is_never_found_keeps_the_default():
    assert choose_alert_thresholds([fold("v", {80: 0.9})], {"v": FALLS}) == {"fall": 0.5}


@pytest.mark.parametrize("n_folds", [1, 2])
def test_a_recording_is_scored_at_the_threshold_of_the_others(n_folds):
    folds = [fold("loud", {11: 0.9, 51: 0.9, 30: 0.5}), fold("quiet", {11: 0.3, 51: 0.3})]
    if n_folds == 1:
        folds = [folds[0]._replace(recordings=folds[0].recordings + folds[1].recordings)]
    recordings = join_truth(folds, {"loud": FALLS, "quiet": FALLS})
    curves = [alert_curve(recording, "fall") for recording in recordings]
    loud, quiet = held_out_alerts(recordings, curves)
    assert (loud.n_found, loud.n_false) == (2, 1)
    assert (quiet.n_found, quiet.n_false) == (0, 0)
