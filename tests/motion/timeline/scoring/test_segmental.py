from functools import cache
from itertools import groupby

import numpy as np
import pytest

from motion.timeline.held_out import PredictedRecording, TimelineScores
from motion.timeline.scoring.classes import match_class
from motion.timeline.scoring.recordings import join_truth
from motion.timeline.scoring.segmental import F1_OVERLAPS, pool, segmental_measures
from motion.timeline.segments import Segment

FRAME_SECONDS = 0.1
NAMES = {"_": "idle", "?": "unknown"}


def runs(frames):
    """Return the first frame, the last plus one, and the letter of each run."""
    found = []
    start = 0
    for letter, members in groupby(frames):
        end = start + len(list(members))
        found.append((start, end, letter))
        start = end
    return found


def as_segments(frames):
    return [
        Segment(start * FRAME_SECONDS, end * FRAME_SECONDS, NAMES.get(letter, letter))
        for start, end, letter in runs(frames)
        if letter != " "
    ]


def scored(truth, predicted, background=None):
    """Each letter is a frame. A blank has no label, and `_` is idle."""
    seconds = len(truth) * FRAME_SECONDS
    held_out = PredictedRecording(
        "v", seconds, as_segments(predicted), np.zeros(0), np.zeros((0, 0))
    )
    folds = [TimelineScores([], [held_out], {})]
    return join_truth(folds, {"v": as_segments(truth)}, background)[0]


def measure(truth, predicted, background=None):
    recording = scored(truth, predicted, background)
    ratios = segmental_measures(recording.truth, recording.predicted, background)
    return {name: pool([ratio]) for name, ratio in ratios.items()}


@cache
def levenshtein(first, second):
    if not first or not second:
        return len(first) + len(second)
    replaced = levenshtein(first[1:], second[1:]) + (first[0] != second[0])
    return min(replaced, levenshtein(first[1:], second) + 1, levenshtein(first, second[1:]) + 1)


def measure_by_frames(truth, predicted, background):
    """Lea et al.'s definitions, frame by frame, on the frames that have a label."""
    pairs = [pair for pair in zip(truth, predicted, strict=True) if pair[0] != " "]
    true_runs = [run for run in runs(pair[0] for pair in pairs) if run[2] != background]
    guessed_runs = [run for run in runs(pair[1] for pair in pairs) if run[2] != background]
    orders = [tuple(run[2] for run in found) for found in (true_runs, guessed_runs)]
    measures = {
        "frame_accuracy": np.mean([true == guess for true, guess in pairs]),
        "edit": 1 - levenshtein(*orders) / max(map(len, orders)),
    }
    for name, needed in F1_OVERLAPS.items():
        taken = set()
        for start, end, letter in guessed_runs:
            frames = set(range(start, end))
            overlaps = [
                (letter == label) * len(frames & {*range(a, b)}) / len(frames | {*range(a, b)})
                for a, b, label in true_runs
            ]
            if max(overlaps) >= needed:
                taken.add(np.argmax(overlaps))
        measures[name] = 2 * len(taken) / (len(true_runs) + len(guessed_runs))
    return measures


def test_measures_of_a_timeline_worked_by_hand():
    # The second `a` overlaps by a quarter, and `?` is a segment too many.
    assert measure("aaaabbbbaaaa", "aaaabbbb???a") == pytest.approx(
        {"frame_accuracy": 9 / 12, "edit": 3 / 4, "f1_10": 6 / 7, "f1_25": 6 / 7, "f1_50": 4 / 7}
    )


@pytest.mark.parametrize("background", [None, "c"])
def test_measures_agree_with_counting_frames(background):
    rng = np.random.default_rng(0)
    for _ in range(60):
        truth = "".join(np.repeat(rng.choice(list("abc "), 40), rng.integers(1, 9, 40)))[:60]
        guess = "".join(np.repeat(rng.choice(list("abc_"), 60), rng.integers(1, 9, 60)))[:60]
        frames = (
            (truth.replace(" ", "c"), guess.replace("_", "c")) if background else (truth, guess)
        )
        expected = measure_by_frames(*frames, background)
        assert measure(truth, guess, background) == pytest.approx(expected)


def test_idle_is_wrong_in_labelled_time_unless_that_is_background():
    assert measure("aacc  ", "aa____")["frame_accuracy"] == pytest.approx(0.5)
    assert measure("aacc  ", "aa____", background="c")["frame_accuracy"] == pytest.approx(1)


def test_a_recording_with_no_label_gives_nothing_to_measure():
    assert set(measure("    ", "aabb").values()) == {None}


def test_a_segment_in_time_with_no_label_is_false_and_touching_is_no_overlap():
    recording = scored("ffwwff    ff", "wfwfww_ff_ww")
    matches = match_class(recording.truth, recording.predicted, "f")
    assert (matches.n_true, matches.n_found, matches.n_predicted) == (3, 1, 3)
    assert [segment.start for segment in matches.false] == pytest.approx([0.3, 0.7])
    assert [segment.start for segment in matches.missed] == pytest.approx([0.4, 1.0])
    assert recording.unlabelled_seconds == pytest.approx(0.4)
