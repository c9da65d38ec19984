"""When a study has a timeline, and which jobs it then plans."""

import json
from pathlib import Path

import pytest

from motion.core.clips import Clip, segment_id
from motion.core.job import Context
from motion.datasets.benchmarks.selection import Selection
from motion.extraction import job as extraction
from motion.store.records.erased import FootageSet
from tests.projects import LAB, SMALL_STUDY_RECIPE, edit, spec_of, write_lab
from tests.recordings import keep_rows, write_recordings
from tests.workflow.planning import (
    cells_with,
    plan_study,
    plan_table,
    specs,
    splits_of,
    write_table,
)
from workflow.config.layers import merged
from workflow.jobs import digests
from workflow.jobs.patterns import RULES
from workflow.study.timeline import are_intervals
from workflow.tasks.common.recording_folds import recording_folds

STORE = Path("results/stores/lab.zarr")
METHOD = "timeline_flow_mhi"


@pytest.fixture
def table(folder):
    return write_recordings(folder)


def study(**settings):
    studies = {"lab": {"dataset": "lab"} | settings}
    return merged(LAB, {"studies": studies, "study_input": {"recipe": SMALL_STUDY_RECIPE}})


def refusal(config, capsys):
    with pytest.raises(SystemExit) as ended:
        plan_study(config)
    return f"{ended.value} {capsys.readouterr().err}"


def measuring(jobs):
    """Return the jobs that decode a whole recording, by name."""
    return {name: job for name, job in jobs["features"].items() if "/recording-" in name}


def decoded(jobs):
    """Return the clip that each of those jobs is given, in the order of their ids."""
    return sorted(spec_of(job)["recording"] for job in measuring(jobs).values())


def videos_of(rows):
    return {row[0].partition("@")[0] for row in rows}


def intervals(**labels_by_video):
    return [
        Clip(segment_id(video, start, start + 1), label, path="x", start=start, end=start + 1)
        for video, labels in labels_by_video.items()
        for start, label in enumerate(labels.split())
    ]


def extract_and_delete_videos(jobs):
    for name, job in jobs["seal"].items():
        spec = extraction.ExtractionSpec.model_validate(spec_of(job))
        extraction.main(spec, Context(Path(RULES["seal"].stem.format(store=STORE, name=name))))
    for video in Path("data/lab").glob("*.mp4"):
        video.unlink()


@pytest.mark.parametrize(
    ("clips", "expected"),
    [
        (intervals(a="walk fall", b="walk"), True),
        (intervals(a="walk fall", b="walk", c="fall"), False),
        (intervals(a="walk walk", b="fall fall"), False),
        ([Clip("a@0-1", "walk"), Clip("a@1-2", "fall")], False),  # files that were cut beforehand
    ],
)
def test_clips_are_intervals_if_most_lie_in_videos_of_several_classes(clips, expected):
    assert are_intervals(clips) == expected


@pytest.mark.parametrize("seed", range(4))
def test_folds_hold_out_whole_recordings_and_spread_a_rare_class(seed):
    videos = dict.fromkeys("abc", "walk sit fall") | dict.fromkeys("defghi", "walk sit")
    clips = Selection("lab", "lab", intervals(**videos))
    folds = recording_folds(clips, 3, None, seed)
    assert sorted(clip for _, test in folds for clip in test.clips) == sorted(clips.clips)
    for train, test in folds:
        assert not train.videos & test.videos
        assert (len(test.videos), len(test.clips)) == (3, 7)
    assert len(recording_folds(clips, None, None, seed)) == 5


def test_intervals_get_a_timeline_first_and_each_recording_is_decoded_once(table):
    jobs, summary = plan_study(study())
    assert summary["study"]["learners"] == ["timeline", "descriptors"]
    assert jobs["pack"]["lab"].module == "models.timeline.pack"
    assert [(row[0], row[1], row[3]) for row in decoded(jobs)] == [
        (f"day{number}", "", {}) for number in range(3)
    ]
    assert not any(job.gpu for rule in jobs.values() for job in rule.values())

    (cell,) = cells_with(summary, method=METHOD)
    for trial, split in zip(cell["trials"], splits_of(summary, cell), strict=True):
        name = trial["output"].removeprefix("results/runs/").removesuffix(".npz")
        test = spec_of(jobs["evaluate"][name])
        fit = spec_of(jobs["timeline"][Path(test["model"]).parent.name])
        assert "sway" not in json.dumps(test)
        assert set(test["motion"]) == videos_of(split["test"])
        assert {one["video"] for one in fit["recordings"]} == videos_of(split["train"])
        assert (len(split["train"]), len(split["test"])) == (8, 4)
    (majority,) = cells_with(summary, method="majority", setting="timeline")
    assert [trial["compared_outputs"] for trial in majority["trials"]] == [
        [trial["output"]] for trial in cell["trials"]
    ]


def test_trimmed_clips_keep_their_learners(folder):
    write_lab(folder)
    jobs, summary = plan_study(study())
    assert summary["study"]["learners"] == ["descriptors", "probe"]
    assert "timeline" not in jobs


def test_corrected_labels_train_again_and_decode_no_recording_again(table):
    before, _ = plan_study(study(learners=["timeline"]))
    edit(table, "day0.mp4,1,4,sway", "day0.mp4,1,4,bounce")
    edit(table, "day0.mp4,4,7,", "day0.mp4,4.5,7,")
    after, _ = plan_study(study(learners=["timeline"]))
    assert measuring(after) == measuring(before)
    assert len(after["timeline"].keys() & before["timeline"].keys()) == 1  # the fold without day0

    larger, _ = plan_study(study(learners=["timeline"], set={"timeline.size": 64}))
    assert not measuring(larger).keys() & measuring(before).keys()
    assert larger["extract"].keys() == after["extract"].keys()


@pytest.mark.parametrize(
    ("job", "module"),
    [
        ("measure", "tracking"),
        ("measure", "features"),
        ("fit", "decoding"),
        ("evaluate", "network"),
    ],
)
def test_an_edit_to_the_timelines_code_reruns_its_jobs(job, module):
    reached = {name for name, _ in digests.reachable_code([f"models.timeline.{job}"])}
    assert f"motion.timeline.{module}" in reached


def test_one_class_against_a_background_has_only_a_timeline(table, capsys):
    keep_rows(table, lambda row: "sway" in row)
    assert "--background NAME" in refusal(study(), capsys)
    jobs, summary = plan_study(study(background="idle"))
    assert summary["study"]["learners"] == ["timeline"]
    assert {(cell["setting"], cell["background"]) for cell in summary["cells"]} == {
        ("timeline", "idle")
    }
    assert {fit["background"] for fit in specs(jobs, "timeline")} == {"idle"}
    assert len(spec_of(jobs["pack"]["lab"])["sealed"]) == 2  # so `motion erase` has a store


def test_a_background_that_one_recording_marks_is_not_called_untrained(table):
    table.write_text(table.read_text().replace("sway", "other", 1))
    _, summary = plan_study(study(background="other"))
    assert "No other fold" not in " ".join(summary["study"]["cautions"])


def test_a_class_that_has_one_of_our_names_gets_another(table):
    table.write_text(table.read_text().replace("sway", "idle"))
    jobs, summary = plan_study(study(learners=["timeline"], background="unknown"))
    fit = specs(jobs, "timeline")[0]
    assert {label for *_, label in fit["recordings"][0]["marked"]} == {"idle (labelled)", "bounce"}
    assert fit["background"] == summary["study"]["background"] == "unknown (labelled)"
    for split in summary["splits"].values():
        assert {row[1] for row in split["test"]} == {"idle (labelled)", "bounce"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learners": ["descriptors"], "background": "rest"}, "only the learner timeline"),
        ({"learners": ["timeline"], "recipe": "private"}, "unprotected motion"),
        ({"background": "rest", "recipe": "private"}, "unprotected motion"),
        ({"sensitive": ["timeline"]}, "cannot be named timeline"),
    ],
)
def test_what_a_timeline_rules_out_is_refused(table, capsys, settings, message):
    edit(table, "person", "timeline")
    assert message in refusal(study(**settings), capsys)


def test_a_protected_study_has_no_timeline_and_says_so(table):
    jobs, summary = plan_study(study(recipe="private"))
    assert not measuring(jobs)
    assert any("no timeline" in note and "unprotected" in note for note in summary["notes"])


def test_two_recordings_are_enough_and_one_is_not(table, capsys):
    keep_rows(table, lambda row: "day2" not in row)
    _, summary = plan_study(study(group="none"))
    assert len(cells_with(summary, method=METHOD)[0]["trials"]) == 2
    keep_rows(table, lambda row: "day1" not in row)
    assert "needs at least two" in refusal(study(), capsys)


def test_a_tables_own_split_is_used(table):
    text = table.read_text().replace("person", "split").replace("p2", "test")
    table.write_text(text.replace("p0", "train").replace("p1", "train"))
    _, summary = plan_study(study(split=True))
    (split,) = splits_of(summary, cells_with(summary, method=METHOD)[0])
    assert (videos_of(split["test"]), len(split["test"])) == ({"day2"}, 4)


def test_without_videos_a_study_goes_on_from_its_cache_or_as_it_was(table, capsys):
    jobs, _ = plan_study(study())
    extract_and_delete_videos(jobs)
    _, summary = plan_study(study())
    assert summary["study"]["learners"] == ["descriptors", "probe"]

    Path("results/timelines", next(iter(jobs["timeline"]))).mkdir(parents=True)
    assert "has had a timeline" in refusal(study(), capsys)

    for name in measuring(jobs):
        cached = Path(RULES["features"].stem.format(name=name))
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.touch()
    later, _ = plan_study(study())
    assert later["timeline"].keys() == jobs["timeline"].keys()
    assert not measuring(later)

    from_store = merged(study(), {"datasets": {"lab": {"store": str(STORE)}}})
    from_store["studies"]["lab"]["learners"] = ["timeline"]
    assert "a store holds only clips" in refusal(from_store, capsys)


def test_a_recording_of_which_a_part_was_erased_is_not_read_again(table):
    jobs, _ = plan_study(study(learners=["timeline"]))
    day0 = decoded(jobs)[0]
    FootageSet([("day0@1-4", day0[-1])]).save(STORE)
    keep_rows(table, lambda row: not row.startswith("day0.mp4,1,"))
    jobs, summary = plan_study(study(learners=["timeline"]))
    assert [row[0] for row in decoded(jobs)] == ["day1", "day2"]
    assert any("leaves out 1 recording" in note for note in summary["notes"])


def test_a_users_table_has_the_task_and_says_who_cannot_do_what(table):
    write_table(
        ["majority", METHOD, "timeline_mhi", "descriptors_flow"],
        {"task": "timeline", "target": "lab", "setting": "whole", "folds": 2},
        {"task": "cross_validate", "target": "lab", "setting": "trimmed"},
    )
    cells = {(cell["method"], cell["setting"]): cell for cell in plan_table()["cells"]}
    assert len(cells[METHOD, "whole"]["trials"]) == 2
    assert "cannot classify trimmed clips" in cells[METHOD, "trimmed"]["unavailable"]
    assert f"Use {METHOD}" in cells["timeline_mhi", "whole"]["unavailable"]
    assert "cannot label whole recordings" in cells["descriptors_flow", "whole"]["unavailable"]
