"""A study of made-up recordings, from the folds' files to its table, its brief and its page."""

import stat

import numpy as np
import pytest

from motion.timeline.held_out import TimelineScores
from motion.timeline.scoring.thresholds import choose_alert_thresholds
from motion.timeline.segments import Segment
from reports.results.saved import load_results
from reports.study.brief import brief
from reports.study.chart import make_charts
from reports.study.conclusion import conclusion
from reports.study.panels import make_panels
from tests.reports.studies import FLOW, PROTECTED, attribute, result, summarise, within
from tests.reports.timeline_studies import (
    FALL,
    PREDICTIONS,
    RIGHT,
    TIMELINE,
    TRUTH,
    WRONG,
    run_study,
    write_page,
)


def sentences(summary):
    return [f"{finding.lead} {finding.text}" for finding in conclusion(summary)]


def test_the_table_has_the_measures_of_all_classes_and_of_each(tmp_path):
    figures, _ = run_study(tmp_path)
    expected = {
        ("timeline", "frame_accuracy"): 100 * 310 / 320,
        ("timeline", "edit"): 100 * (3 + 2 / 3) / 4,
        ("timeline", "f1_50"): 100 * 2 * 11 / (12 + 11),
        ("timeline", "unlabelled_seconds"): 80,
        (f"timeline/{FALL}", "recall"): 75,
        (f"timeline/{FALL}", "precision"): 75,
        (f"timeline/{FALL}", "false_per_hour"): 9,
        (f"timeline/{FALL}", "alert_recall"): 75,
        (f"timeline/{FALL}", "alert_false_per_hour"): 9,
        (f"timeline/{FALL}", "delay"): 2,
    }
    measured = {key: figures["timeline_flow", *key] for key in expected}
    assert measured == pytest.approx(expected, abs=1e-3)
    assert figures["timeline_flow", "timeline", "f1_50_low"] < 90
    assert figures["majority", "timeline", "frame_accuracy"] == 50
    assert figures["majority", "timeline", "f1_50"] == 50
    assert figures["chance", "timeline", "frame_accuracy"] == pytest.approx(100 / 3, abs=1e-3)


def test_the_table_has_the_thresholds_that_the_saved_model_is_given(tmp_path):
    figures, _ = run_study(tmp_path)
    folds = [TimelineScores.load(path) for path in tmp_path.glob("*.npz")]
    thresholds = choose_alert_thresholds(folds, dict.fromkeys(PREDICTIONS, TRUTH))
    assert len(thresholds) == 3
    for label, threshold in thresholds.items():
        assert figures["timeline_flow", f"timeline/{label}", "alert_threshold"] == threshold


def test_the_conclusion_leads_with_the_timeline_and_its_weakest_class(tmp_path):
    _, summary = run_study(tmp_path)
    accuracy, weakest, unlabelled, _ = sentences(summary)
    assert accuracy.startswith("The timeline is right for 97% of the labelled time in 4 whole")
    assert "the commonest class gives 50%" in accuracy
    assert weakest == (
        f'The weakest class is "{FALL}". '
        f'For "{FALL}", the model finds 3 of 4 segments, with 9.0 false ones an hour.'
    )
    assert unlabelled.startswith("20% of the time has no label from the lab (80 s of 7 min).")
    assert "neither trained nor scored" in unlabelled
    assert "--background NAME" in unlabelled
    printed = "\n".join(brief(summary))
    assert printed.split("\n\n")[1].startswith("Whole recordings")
    assert "Trimmed" not in printed


def test_the_page_shows_each_recording_and_names_none(tmp_path):
    run_study(tmp_path)
    page = write_page(tmp_path)
    assert page.count('class="recording"') == 4
    assert "R1</th><td>0:40</td><td>0:50</td><td>&lt;fall&gt;</td><td>walk</td>" in page
    assert "Its longest false segments: R1 1:30 to 1:35." in page
    assert "no medical device" in page
    assert FALL not in page
    assert "ward/" not in page + (tmp_path / "summary.csv").read_text()
    key = tmp_path / "pseudonyms.csv"
    assert key.read_text().splitlines()[1] == "R1,ward/Bob"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_one_class_against_the_background(tmp_path):
    falls = [Segment(40, 50, FALL)]
    predictions = {"a": falls, "b": falls, "c": [Segment(90, 95, FALL)]}
    figures, summary = run_study(tmp_path, predictions, falls, background="other")
    assert figures["timeline_flow", "timeline", "frame_accuracy"] == 95
    assert figures["majority", "timeline", "frame_accuracy"] == 90
    assert figures["majority", "timeline", "f1_50"] == 0
    assert {setting for _, setting, _ in figures} == {"timeline", f"timeline/{FALL}"}
    accuracy, only_class, unlabelled, _ = sentences(summary)
    assert "not clearly better than always guessing the commonest" in accuracy
    assert conclusion(summary)[0].alarm
    assert only_class.startswith(f'The only class is "{FALL}".')
    assert unlabelled.endswith('as the class "other", in training and testing.')
    assert 'idle counts as "other"' in write_page(tmp_path)


def test_the_conclusion_tells_of_alerts_that_find_what_segments_miss(tmp_path):
    falls = [Segment(40, 41, FALL)]
    early = [Segment(37, 40, FALL)]  # which alerts at 39 s
    _, summary = run_study(tmp_path, dict.fromkeys("abc", early), falls, background="other")
    assert sentences(summary)[1].endswith(
        "the model finds 0 of 3 segments, with 36.0 false ones an hour. "
        "Its alerts find 3, with 0.0 false ones an hour."
    )


def test_an_unreadable_recording_is_left_out_of_the_baseline_too_and_is_told(tmp_path):
    figures, summary = run_study(tmp_path, {"a": RIGHT, "b": WRONG}, unread=["b"])
    assert figures["majority", "timeline", "recordings"] == 1
    assert np.isnan(figures["timeline_flow", "timeline", "edit_low"])
    assert "3 of the 6 labelled clips" in sentences(summary)[0]
    assert "With one recording there is no interval" in sentences(summary)[0]


def test_a_timeline_that_was_not_scored_says_why(tmp_path):
    _, summary = run_study(tmp_path, unread=PREDICTIONS)
    assert sentences(summary)[0].endswith("not scored: no held-out recording was scored.")
    assert "Truth above prediction" not in write_page(tmp_path)


def test_trimmed_clips_follow_the_timeline_and_are_called_so(tmp_path):
    run_study(tmp_path)
    results = [
        *load_results(tmp_path / "summary.csv"),
        result("chance", "action", top1=33),
        result("descriptors_flow", "action", top1=within(62, 50, 70)),
    ]
    summary = summarise(results, [], **TIMELINE | {"learners": ["timeline", "descriptors"]})
    assert sentences(summary)[3].startswith("The action is recognised in 62% of trimmed clips")
    assert [panel.title for panel in make_panels(summary)] == [
        "The action: trimmed clips recognised"
    ]
    assert "action, by timeline" not in "\n".join(brief(summary))


def test_leakage_is_set_against_the_timeline_where_that_is_the_only_learner(tmp_path):
    run_study(tmp_path)
    results = [*load_results(tmp_path / "summary.csv"), result("chance", "age", balanced_top1=50)]
    for method in ("whole_clip_flow", "body_flow"):
        results.append(result(method, "age", balanced_top1=within(90, 80, 95, p_value=0.001)))
        weaker = within(55, 40, 70, p_value=0.4)
        results.append(result(method, "strength 1/age", balanced_top1=weaker))
    summary = summarise(results, [attribute("age")], inputs=[FLOW, PROTECTED], **TIMELINE)
    (chart,) = make_charts(summary)
    assert [dot.accuracy.text for dot in chart.dots] == ["97%"]
    assert "Time labelled rightly" in chart.svg
    assert 'for "age" goes from 90% to 55%' in sentences(summary)[-1]
    assert "What the protection costs the timeline was not measured." in sentences(summary)[-1]


def test_the_gain_over_the_commonest_class_is_judged_recording_by_recording(tmp_path):
    """Walking is 50% of the labelled time. Three recordings gain 50 points, and one gains 37.5."""
    figures, summary = run_study(tmp_path)
    margin = 3.182 * 6.25 / 2  # Student's t for 3 degrees of freedom, times the standard error
    assert figures["timeline_flow", "timeline", "frame_accuracy_gain"] == pytest.approx(46.9, 1e-3)
    low = figures["timeline_flow", "timeline", "frame_accuracy_gain_low"]
    assert low == pytest.approx(46.875 - margin, abs=0.1)
    assert "share of the time" not in sentences(summary)[0]
