"""What `motion-predict` writes for a tool reads back as the same intervals."""

import json

import pytest

from motion.core.errors import InputError
from motion.datasets.tables.people import person_column
from motion.predict.formats.base import output_formats
from motion.predict.results import Event
from motion.video.sources.files import FileSource
from tests.motion.datasets.annotations.tools import attributes, film, notes, spans

EVENTS = [(0.0, 0.5, "idle"), (0.5, 2.0, "walk"), (2.0, 2.5, "sit & <rest>"), (2.7, 3.0, "stürzen")]
TOOLS = ["eaf", "boris", "label-studio"]


def submit(file):
    """Do as Label Studio does when a user accepts each task's prediction."""
    tasks = json.loads(file.read_text())
    file.write_text(json.dumps([task | {"annotations": task["predictions"]} for task in tasks]))


def write(folder, tool, **days):
    """Write predictions for a video of each day. An event is its times, label and person."""
    videos = [film(folder / f"{day}/día 1%.mp4", 3) for day in days]
    sources = [FileSource.whole_file(str(video)) for video in videos]
    classes = [label for _, _, label in EVENTS[1:]]
    output = output_formats()[tool](classes, sources, folder / "corrections")
    for video in sources:
        video.clock = 2.9
    output.print_events(
        Event(video.name, start, end, label, 0.9, person)
        for video, events in zip(sources, days.values(), strict=True)
        for start, end, label, person in events
    )
    if tool == "label-studio":
        submit(folder / "corrections/tasks.json")


@pytest.mark.parametrize("source", [".", "corrections"])
@pytest.mark.parametrize("tool", TOOLS)
def test_predictions_read_back(tmp_path, tool, source):
    events = [(*event, 1) for event in EVENTS]
    write(tmp_path, tool, mon=events, tue=events)
    walk_end = 1.999 if tool == "boris" else 2  # which stops a state before the next one starts
    bouts = [(0.5, walk_end, "walk"), *EVENTS[2:]]
    expected = [(f"{day}/día 1%", *bout) for day in ("mon", "tue") for bout in bouts]
    assert spans(tmp_path / source) == expected


@pytest.mark.parametrize("tool", TOOLS)
def test_the_numbers_of_people_do_not_come_back_as_who_they_are(tmp_path, tool):
    write(tmp_path, tool, mon=[(0, 1, "walk", 1), (2, 3, "walk", 2)], tue=[(0, 1, "walk", 1)])
    assert [person_column(columns) for columns in attributes(tmp_path)] == [None] * 3


@pytest.mark.parametrize(
    ("tool", "choice"),
    [
        ("eaf", {"tier": ["person 2"]}),
        ("boris", {"subject": ["unnamed person 2"]}),
        ("label-studio", {"tier": ["person 2"]}),
    ],
)
def test_two_people_at_once_do_not_come_back_as_one(tmp_path, tool, choice):
    write(tmp_path, tool, mon=[(0, 3, "walk", 1), (1, 2, "stürzen", 2)])
    with pytest.raises(InputError, match="person 2' overlap, at 1 s"):
        spans(tmp_path)
    assert [span[1:] for span in spans(tmp_path, **choice)] == [(1, 2, "stürzen")]


@pytest.mark.parametrize(
    ("tool", "name"),
    [("eaf", "día 1%.eaf"), ("boris", "'tue/día 1%'"), ("label-studio", "entry 2")],
)
def test_a_video_with_nothing_marked_is_named_as_left_out(tmp_path, tool, name):
    write(tmp_path, tool, mon=[(0, 1, "walk", 1)], tue=[])
    assert f"have nothing marked, and are left out: {name}." in notes(tmp_path)
