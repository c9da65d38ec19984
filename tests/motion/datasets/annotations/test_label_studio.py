"""Label Studio's JSON reads to the intervals that people submitted."""

import pytest

from motion import InputError
from tests.motion.datasets.annotations.tools import (
    attributes,
    film,
    frames,
    notes,
    seconds,
    spans,
    task,
)
from tests.motion.datasets.helpers import touch, write

WALK = frames(11, 20, "walk")


@pytest.fixture
def lab(tmp_path):
    film(tmp_path / "a.mp4", 3, fps=10)
    return tmp_path


def saved(lab, content):
    return write(lab, {"export.json": content}) / "export.json"


def test_frames_count_from_one_and_include_the_last_at_the_videos_own_rate(lab):
    source = saved(lab, [task("a.mp4", frames(1, 10, "sit"), WALK, frames(26, 26, "fall"))])
    assert spans(source) == [("a", 0, 1, "sit"), ("a", 1, 2, "walk"), ("a", 2, 3, "fall")]
    assert "each video's own is taken (10 a second)" in notes(source)


@pytest.mark.parametrize(
    ("tag", "rate"),
    [("", 24), ('frameRate="20.0"', 20), ("framerate='$speed'", 40), ('frameRate="0.05"', 20)],
)
def test_the_rate_is_the_editors_where_the_file_has_its_config(lab, tag, rate):
    hook = {
        "annotation": {"result": [frames(1, 120, "walk")]},
        "project": {"label_config": f'<View><Video name="video" {tag} /></View>'},
        "task": {"data": {"video": "a.mp4", "speed": 40}},
    }
    assert spans(saved(lab, hook)) == [("a", 0, 120 / rate, "walk")]


def test_the_rate_is_the_users_or_else_the_tasks(lab):
    source = saved(lab, [task("a.mp4", WALK, fps=20)])
    assert spans(source) == [("a", 0.5, 1, "walk")]
    assert spans(source, frame_rate=40) == [("a", 0.25, 0.5, "walk")]


def test_frames_that_the_video_does_not_have_show_that_the_rate_was_another(lab):
    with pytest.raises(InputError, match=r"frame 72, and a\.mp4 has only 30.*`--frame-rate`"):
        spans(saved(lab, [task("a.mp4", frames(49, 72, "walk"))]))


def test_json_min_and_a_storages_file_read_as_the_full_export_does(lab):
    regions = [WALK, seconds(2.25, 2.75, "sit", control="sound")]
    choice = {"from_name": "Light", "value": {"choices": ["dim"]}}
    full = task("a.mp4", *regions, choice, Person="Ann")
    minimal = full["data"] | {"id": 1, "annotator": 3, "lead_time": 9.5, "Light": "dim"}
    minimal |= {region["from_name"]: [region["value"]] for region in regions}
    stored = full["annotations"][0] | {"task": {"id": 1, "data": full["data"]}}
    for content in ([full], [minimal], stored):
        saved(lab, content)
        assert spans(lab) == [("a", 1, 2, "walk"), ("a", 2.25, 2.75, "sit")]
        assert attributes(lab)[1] == {"person": "Ann", "light": "dim", "tier": "sound"}


@pytest.mark.parametrize(
    "address",
    [
        "/data/upload/3/0a1b2c3d-día_1_b.mp4",
        "/data/local-files/?d=ward/d%C3%ADa%201%20(b).mp4",
        "s3://bucket/ward/día 1 (b).mp4",
        "https://bucket.example/d%C3%ADa%201%20(b).mp4?Signature=a/b.c",
    ],
)
def test_the_video_is_found_by_any_kind_of_address(tmp_path, address):
    touch(tmp_path, "videos/día 1 (b).mp4")
    source = saved(tmp_path, [task(address, seconds(1, 2, "walk"))])
    assert spans(source) == [("videos/día 1 (b)", 1, 2, "walk")]
    assert attributes(source) == [{"tier": "action"}]


def test_two_uploads_of_one_name_are_not_taken_for_one_video(lab):
    uploads = ["/data/upload/3/0a1b2c3d-a.mp4", "/data/upload/3/ffffffff-a.mp4"]
    with pytest.raises(InputError, match="but the only video of that name is"):
        spans(saved(lab, [task(address, WALK) for address in uploads]))


@pytest.mark.parametrize(("truth", "label"), [(False, "latest"), (True, "first")])
def test_the_ground_truth_counts_or_else_the_latest_that_was_not_cancelled(lab, truth, label):
    def annotation(label, day, **keys):
        return {"result": [seconds(1, 2, label)], "updated_at": f"2025-01-0{day}T10:00:00Z"} | keys

    annotations = [
        annotation("latest", 3),
        annotation("first", 1, ground_truth=truth),
        annotation("skipped", 4, was_cancelled=True),
    ]
    write(lab, {"older.json": [task("a.mp4") | {"annotations": [annotation("old", 2)]}]})
    saved(lab, [task("a.mp4") | {"annotations": annotations}])
    assert spans(lab) == [("a", 1, 2, label)]


def test_predictions_and_drafts_are_no_labels(lab):
    guesses = [{"result": [WALK]}]
    source = saved(lab, [{"data": {"video": "a.mp4"}, "predictions": guesses, "drafts": guesses}])
    with pytest.raises(InputError, match="prediction counts only once it is submitted"):
        spans(source)


def test_a_region_with_two_labels_keeps_both(lab):
    source = saved(lab, [task("a.mp4", seconds(1, 2, "walk", "talk"))])
    assert spans(source) == [("a", 1, 1.999999, "walk"), ("a", 1, 2, "talk")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([task("a.mp4", frames(1, None, "walk"))], r"task 1: ranges\.0\.end cannot be read"),
        ([task("a.jpg", WALK)], "task 1 must name one video among its data, and names none"),
        ([task("a.mp4", {"from_name": "box", "value": {}})], "no labelled intervals .* box"),
        ([1, 2], "is not an export of Label Studio"),
        ('[{"data": ', "not valid JSON"),
    ],
)
def test_what_has_no_intervals_is_refused(lab, content, message):
    with pytest.raises(InputError, match=message):
        spans(saved(lab, content))
