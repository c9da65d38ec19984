"""The output formats of `motion-predict`."""

import json

import pytest

from motion.predict.formats.text import Text
from motion.predict.results import Event
from motion.timeline.segments import Box
from tests.footage import write_video
from tests.plugins import new_file
from tests.saved import recording

LABELS_ONLY = """
from motion.predict.formats.base import OutputFormat


class LabelsOnly(OutputFormat):
    name = "labels"

    def print_predictions(self, predictions):
        print(*(prediction.top[0][0] for prediction in predictions))

    def print_events(self, events):
        print(*(event.label for event in events))
"""


@pytest.fixture
def printed(tmp_path, predict, monkeypatch):
    """Return what each format prints for a video whose name a spreadsheet would compute."""
    monkeypatch.chdir(tmp_path)

    def run(script, *options):
        write_video(tmp_path / "=1+1.mp4", recording(script))
        names = ("text", "csv", "json", "jsonl")
        return {name: predict("=1+1.mp4", *options, "--format", name).out for name in names}

    return run


def test_each_format_has_the_same_events_and_keeps_text_as_text(printed):
    output = printed("still 2, left 1.2", "--events")
    rows = json.loads(output["json"])
    idle, left = rows
    assert idle == {"video": "=1+1.mp4", "start": 0, "end": 2, "label": "idle", "score": 1}
    assert output["json"] == json.dumps(rows, indent=1) + "\n"
    assert [json.loads(line) for line in output["jsonl"].splitlines()] == rows
    assert output["csv"].splitlines() == [
        "video,start,end,label,score",
        "'=1+1.mp4,0.0,2.0,idle,1.0",
        f"'=1+1.mp4,2.0,3.1,left,{left['score']}",
    ]
    assert output["text"].splitlines()[0] == "=1+1.mp4  0.0-2.0 s  100.0%  idle"


def test_each_format_has_the_same_prediction_and_gives_a_whole_video_no_times(printed):
    output = printed("left 1.2", "--top", "1")
    (row,) = json.loads(output["json"])
    score = row["top"][0]["score"]
    top = [{"label": "left", "score": score}]
    assert row == {"video": "=1+1.mp4", "start": None, "end": None, "top": top}
    assert json.loads(output["jsonl"]) == row
    assert output["csv"] == f"video,start,end,rank,label,score\n'=1+1.mp4,,,1,left,{score}\n"
    assert output["text"] == f"=1+1.mp4\n  {score:6.1%}  left\n"


def test_a_new_format_takes_one_new_file(tmp_path, predict):
    video = write_video(tmp_path / "a.mp4", recording("still 2, left 1.2"))
    with new_file("motion.predict.formats", tmp_path / "formats", LABELS_ONLY):
        assert predict(video, "--events", "--format", "labels").out == "idle left\n"


def test_text_names_people_only_once_a_source_has_shown_a_second(capsys):
    box = Box(0.1, 0.2, 0.3, 0.9)
    people = [("a", 1), ("a", 2), ("a", 1), ("b", 1)]
    Text([], []).print_events(
        Event(video, 0, 1, "walk", 1, person, box) for video, person in people
    )
    assert [line.partition("walk")[2] for line in capsys.readouterr().out.splitlines()] == [
        "",
        "  (person 2, 10-30% across, 20-90% down)",
        "  (person 1, 10-30% across, 20-90% down)",
        "",
    ]
