"""The page and the CSV file of `motion-predict --report`."""

import os
import re
import signal

import pytest

from motion.core.errors import ClipError
from motion.predict.formats.text import Text
from motion.predict.report.files import Report
from motion.predict.results import Event
from motion.video.sources.files import FileSource
from tests.footage import write_video
from tests.saved import recording


@pytest.fixture
def reported(tmp_path):
    """Return the page and the CSV lines of some events. `seconds` has each source's length."""

    def report(events, seconds, classes=("walk", "sit"), errors=()):
        sources = [FileSource.whole_file(name) for name in seconds]
        with Report(tmp_path / "r.html", "model", list(classes), sources).collecting(
            events
        ) as kept:
            for source in sources:
                source.clock = seconds[source.name]
                source.error = ClipError("it is cut off") if source.name in errors else None
            list(kept)
        return (tmp_path / "r.html").read_text(), (tmp_path / "r.csv").read_text().splitlines()

    return report


@pytest.fixture
def video(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_video(tmp_path / "a.mp4", recording("still 2, left 1.2")).name


def test_neighbours_of_one_label_and_person_are_one_bout(reported):
    events = [
        Event("a", 0, 2, "walk", 1, 1),
        Event("a", 3, 4, "walk", 1, 2),
        Event("a", 2, 5, "walk", 1, 1),
        Event("b", 0, 30, "idle", 1),
        Event("a", 7, 10, "walk", 1, 1),
    ]
    page, lines = reported(events, {"a": 10, "b": 30})
    assert lines == [
        "video,label,seconds,share,bouts,mean_bout,video_seconds",
        "a,walk,9.0,0.9,3,3.0,10",
        "a,sit,0.0,0.0,0,,10",
        "a,idle,0.0,0.0,0,,10",
        "b,walk,0.0,0.0,0,,30",
        "b,sit,0.0,0.0,0,,30",
        "b,idle,30.0,1.0,1,30.0,30",
        "(total),walk,9.0,0.225,3,3.0,40",
        "(total),sit,0.0,0.0,0,,40",
        "(total),idle,30.0,0.75,1,30.0,40",
    ]
    assert "walk</th><td>9.0</td><td>22.5%</td><td>3</td><td>3.0</td>" in page
    assert re.findall(r">(person \d)</text>", page) == ["person 1", "person 2"]
    assert "Never found: sit." in page
    assert "2.0 s have no label" in page


def test_users_text_stays_text(reported):
    name = "=<script>\udcff.mp4"
    label = "@<img src=x>"
    page, lines = reported([Event(name, 0, 1, label, 1)], {name: 1}, classes=[label, "<b>"])
    assert not re.search("<script|<img|<b>", page)
    assert "@&lt;img src=x&gt;" in page
    assert lines[1].startswith(r"'=<script>\udcff.mp4,'@<img src=x>,")


def test_a_failed_source_is_named_and_counts_only_for_what_was_read(reported):
    seconds = {"half": 65, "broken": 0, "later": 0}
    page, lines = reported([Event("half", 0, 65, "sit", 1)], seconds, errors=["half", "broken"])
    assert re.findall("<li>(.*)</li>", page) == [
        "half, after 1 min 5 s: it is cut off",
        "broken: it is cut off",
        "later: no frame had been read when the run ended",
    ]
    assert {line.split(",")[0] for line in lines[1:]} == {"half", "(total)"}


def test_a_run_that_read_nothing_still_has_a_report(reported):
    page, lines = reported([], {"broken": 0}, errors=["broken"])
    assert "1 source was not read" in page
    assert len(lines) == 1


def test_a_day_is_drawn_in_hours_and_a_bout_is_cut_at_their_ends(reported):
    page, _ = reported([Event("day", 1800, 5400, "sit", 1)], {"day": 24 * 3600})
    assert page.count("<svg") == 24
    halves = re.findall(r'<rect x="(\S+)" y="0" width="(\S+)".*?<title>(.*?)</title>', page)
    tooltip = "sit, 30:00 to 1:30:00"
    assert halves == [("509.0", "419.0", tooltip), ("90.0", "419.0", tooltip)]


def test_the_output_is_as_without_a_report_which_replaces_an_earlier_one(predict, video, tmp_path):
    plain = predict(video, "--events").out
    assert predict(video, "--report", "new/r.html").out == plain
    assert predict(video, "--report", "new/r.csv").out == plain
    assert sorted(os.listdir("new")) == ["r.csv", "r.html"]
    assert "a.mp4,left,1.1,0.354839,1,1.1,3.1\n" in (tmp_path / "new/r.csv").read_text()
    assert "<title>left, 0:02 to 0:03</title>" in (tmp_path / "new/r.html").read_text()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("a.mp4", "would replace a.mp4"),
        ("clips.html", "would replace clips.csv"),
        (".", "needs a file's name"),
        ("a.mp4/r.html", "cannot write in the folder a.mp4"),
    ],
)
def test_a_wrong_place_is_refused_before_any_work(predict, video, tmp_path, capsys, path, message):
    (tmp_path / "clips.csv").write_text("video,label\n")
    with pytest.raises(SystemExit, match=message):
        predict(video, "--report", path)
    assert capsys.readouterr().out == ""
    assert (tmp_path / "clips.csv").read_text() == "video,label\n"


@pytest.mark.parametrize("has_reader", [True, False])
def test_the_report_is_saved_after_ctrl_c(predict, video, tmp_path, monkeypatch, has_reader):
    def print_and_interrupt(self, events):
        next(events)
        signal.raise_signal(signal.SIGINT)
        if not has_reader:
            raise BrokenPipeError
        list(events)

    monkeypatch.setattr(Text, "print_events", print_and_interrupt)
    with pytest.raises(SystemExit) as ended:
        predict(video, "--report", "r.html")
    assert ended.value.code == 128 + (signal.SIGINT if has_reader else signal.SIGPIPE)
    assert "The run was stopped." in (tmp_path / "r.html").read_text()
    assert "a.mp4,idle,2.0," in (tmp_path / "r.csv").read_text()
