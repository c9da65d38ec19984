"""What `motion-predict` writes for a tool reads back as the same intervals."""

import json

import pytest

from motion.predict.formats.base import output_formats
from motion.predict.results import Event
from motion.video.sources.files import FileSource
from tests.motion.datasets.annotations.tools import film, spans

EVENTS = [(0.0, 0.5, "idle"), (0.5, 2.0, "walk"), (2.0, 2.5, "sit & <rest>"), (2.7, 3.0, "stürzen")]


def submit(file):
    """Do as Label Studio does when a user accepts each task's prediction."""
    tasks = json.loads(file.read_text())
    file.write_text(json.dumps([task | {"annotations": task["predictions"]} for task in tasks]))


@pytest.mark.parametrize("source", [".", "corrections"])
@pytest.mark.parametrize("tool", ["eaf", "boris", "label-studio"])
def test_predictions_read_back(tmp_path, tool, source):
    videos = [film(tmp_path / f"{day}/día 1%.mp4", 3) for day in ("mon", "tue")]
    sources = [FileSource.whole_file(str(video)) for video in videos]
    classes = [label for _, _, label in EVENTS[1:]]
    output = output_formats()[tool](classes, sources, tmp_path / "corrections")
    for video in sources:
        video.clock = 2.9
    output.print_events(Event(video.name, *event, 0.9, 1) for video in sources for event in EVENTS)
    if tool == "label-studio":
        submit(tmp_path / "corrections/tasks.json")

    walk_end = 1.999 if tool == "boris" else 2  # which stops a state before the next one starts
    bouts = [(0.5, walk_end, "walk"), *EVENTS[2:]]
    expected = [(f"{day}/día 1%", *bout) for day in ("mon", "tue") for bout in bouts]
    assert spans(tmp_path / source) == expected
