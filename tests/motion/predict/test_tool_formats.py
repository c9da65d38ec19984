"""Events as the files of ELAN, BORIS and Label Studio."""

import json
from xml.etree import ElementTree

import numpy as np
import pympi
import pytest

from motion.predict.formats.base import output_formats
from motion.predict.results import Event
from motion.video.sources.files import FileSource
from tests.footage import write_video
from tests.saved import recording

TOOLS = ["eaf", "boris", "label-studio"]
CLASSES = ["walk", "sit & <rest>", "stürzen", "never seen"]
# Start, end, label and person, in the order in which they end.
EVENTS = [
    (0.0, 0.5, "idle", None),
    (0.5, 1.0, "walk", 1),
    (1.2, 1.6, "stürzen", 2),
    (1.0, 2.0, "walk", 1),
    (2.0, 2.5, "sit & <rest>", 1),
    (2.5, 2.7, "unknown", 1),
    (2.7, 2.8, "crowded", None),
    (2.8, 3.0, "sit & <rest>", 1),
]


@pytest.fixture
def written(tmp_path):
    """Write `EVENTS` of a 3 s video at 10 frames a second, and none of a second video."""

    def write(format):
        paths = [tmp_path / "día 1.mp4", tmp_path / "empty.mp4"]
        sources = [FileSource.whole_file(str(write_video(p, recording("still 3")))) for p in paths]
        output = output_formats()[format](CLASSES, sources, tmp_path / "out")
        for source in sources:
            source.clock = 2.9
        output.print_events(
            Event(sources[0].name, start, end, label, 0.9, person)
            for start, end, label, person in EVENTS
        )
        return tmp_path / "out"

    return write


@pytest.fixture
def video(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_video(tmp_path / "a.mp4", recording("still 2, left 1.2"))


def test_elan_gets_a_tier_for_each_person_and_a_vocabulary(written, tmp_path):
    eaf = pympi.Eaf(written("eaf") / "día 1.eaf")
    assert {tier: eaf.get_annotation_data_for_tier(tier) for tier in eaf.get_tier_names()} == {
        "person 1": [
            (500, 2000, "walk"),
            (2000, 2500, "sit & <rest>"),
            (2800, 3000, "sit & <rest>"),
        ],
        "person 2": [(1200, 1600, "stürzen")],
    }
    assert [values[0][0] for values, _ in eaf.get_cv_entries("classes").values()] == CLASSES
    assert list(eaf.timeslots.values()) == [500, 1200, 1600, 2000, 2000, 2500, 2800, 3000]
    (media,) = eaf.media_descriptors
    assert media["MEDIA_URL"] == f"file://{tmp_path}/día 1.mp4"
    assert media["RELATIVE_MEDIA_URL"] == "../día 1.mp4"


def test_elan_gets_an_empty_tier_for_a_video_with_no_event(written):
    eaf = pympi.Eaf(written("eaf") / "empty.eaf")
    assert eaf.get_annotation_data_for_tier("person 1") == []


def test_boris_gets_states_that_stop_before_the_next_one_starts(written, tmp_path):
    project = json.loads((written("boris") / "predictions.boris").read_text("ascii"))
    assert [row["code"] for row in project["behaviors_conf"].values()] == CLASSES
    subjects = [row["name"] for row in project["subjects_conf"].values()]
    assert subjects == ["unnamed person 1", "unnamed person 2"]
    assert project["observations"]["empty"]["events"] == []
    observation = project["observations"]["día 1"]
    assert [row[:3] for row in observation["events"]] == [
        [0.5, "unnamed person 1", "walk"],
        [1.2, "unnamed person 2", "stürzen"],
        [1.6, "unnamed person 2", "stürzen"],
        [1.999, "unnamed person 1", "walk"],
        [2.0, "unnamed person 1", "sit & <rest>"],
        [2.5, "unnamed person 1", "sit & <rest>"],
        [2.8, "unnamed person 1", "sit & <rest>"],
        [3.0, "unnamed person 1", "sit & <rest>"],
    ]
    path = str(tmp_path / "día 1.mp4")
    assert observation["file"]["1"] == [path]
    facts = [observation["media_info"][key][path] for key in ("length", "fps", "hasAudio")]
    assert facts == [3, 10, False]


def test_label_studio_gets_frames_from_1_at_the_rate_that_its_editor_is_told(written):
    folder = written("label-studio")
    task, empty = json.loads((folder / "tasks.json").read_text())
    assert task["data"]["video"].endswith("/d%C3%ADa%201.mp4")
    assert task["data"]["fps"] == 10
    assert empty["predictions"][0]["result"] == []
    regions = task["predictions"][0]["result"]
    assert [(*r["value"]["ranges"], *r["value"]["timelinelabels"]) for r in regions] == [
        ({"start": 6, "end": 20}, "walk"),
        ({"start": 21, "end": 25}, "sit & <rest>"),
        ({"start": 29, "end": 30}, "sit & <rest>"),
        ({"start": 13, "end": 16}, "stürzen"),
    ]
    config = ElementTree.parse(folder / "labelling-config.xml")
    assert config.find("Video").get("frameRate") == "$fps"
    assert config.find("TimelineLabels").get("name") == regions[0]["from_name"]
    assert [label.get("value") for label in config.iter("Label")] == CLASSES


def test_a_tools_format_implies_events_and_prints_its_file(predict, video, tmp_path):
    (tmp_path / "a.eaf").write_text(predict("a.mp4", video, "--format", "eaf").out)
    eaf = pympi.Eaf(tmp_path / "a.eaf")
    assert eaf.get_annotation_data_for_tier("person 1") == [(2000, 3100, "left")]
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./a.mp4"


def test_printed_tasks_come_with_their_config_as_a_note(predict, video):
    output = predict(video, "--format", "label-studio")
    assert len(json.loads(output.out)) == 1
    assert '<Label value="left"' in output.err


@pytest.mark.parametrize(
    ("other", "names"),
    [("day2/a.mp4", ["a.eaf", "day2/a.eaf"]), ("a.mkv", ["a.mp4.eaf", "a.mkv.eaf"])],
)
def test_videos_of_one_name_get_a_file_each(predict, video, tmp_path, other, names):
    (tmp_path / other).parent.mkdir(exist_ok=True)
    write_video(tmp_path / other, recording("still 1"))
    with pytest.raises(SystemExit, match=r"holds one video, and there are 2. Give --output"):
        predict(video, other, "--format", "eaf")
    output = predict(video, other, "--format", "eaf", "--output", "out")
    assert output.out.split() == [f"out/{name}" for name in names]


@pytest.mark.parametrize("format", TOOLS)
def test_corrections_are_never_replaced(predict, video, tmp_path, format):
    path = tmp_path / predict(video, "--format", format, "--output", "out").out.split()[0]
    path.write_text("corrected")
    with pytest.raises(SystemExit, match=f"would replace out/{path.name}"):
        predict(video, "--format", format, "--output", "out")
    assert path.read_text() == "corrected"


def test_a_pipe_is_refused_since_no_tool_could_play_it(predict, video, piped):
    piped(b"")
    with pytest.raises(SystemExit, match=r"- is a pipe or a camera. Record it to a file first"):
        predict(video, "-", "--format", "boris")


def test_what_is_no_video_is_reported_and_the_rest_are_written(predict, video, tmp_path, capsys):
    (tmp_path / "broken.mp4").write_text("no video")
    np.save(tmp_path / "array.npy", recording("left 1.2"))
    with pytest.raises(SystemExit, match="2 clip"):
        predict("broken.mp4", "array.npy", video, "--format", "boris")
    output = capsys.readouterr()
    assert list(json.loads(output.out)["observations"]) == ["a"]
    assert "skipped array.npy: it is no video that BORIS can play" in output.err


def test_a_video_that_was_never_reached_gets_no_entry(video, tmp_path, capsys, caplog):
    later = write_video(tmp_path / "later.mp4", recording("still 1"))
    sources = [FileSource.whole_file(str(path)) for path in (video, later)]
    output = output_formats()["boris"](CLASSES, sources)
    sources[0].clock = 1.0
    sources[0].stop.set()
    output.print_events([])
    assert list(json.loads(capsys.readouterr().out)["observations"]) == ["a"]
    assert "stopped early" in caplog.text
