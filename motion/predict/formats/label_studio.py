"""Label Studio's tasks, and the labelling config under which its editor shows them."""

import json
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from motion.predict.formats.tools import LinkedVideo, ToolFormat, Tracks
from motion.predict.tracks import track_name
from motion.timeline.drawing import label_colours

TASKS_FILE = "tasks.json"
CONFIG_FILE = "labelling-config.xml"
VIDEO_TAG = "video"
LABELS_TAG = "videoLabels"
LOCAL_FILES = "/data/local-files/?d="  # and then a path from the server's document root
TIMELINE_HEIGHT = 240  # pixels. Each region has a row, and few fit in the default of 64


class LabelStudio(ToolFormat):
    """A task for each video. Its labels are a prediction, until a user submits them."""

    name = "label-studio"
    tool = "Label Studio"

    def file_names(self, videos: list[LinkedVideo]) -> list[str]:
        return [TASKS_FILE, CONFIG_FILE]

    def documents(self, videos: dict[LinkedVideo, Tracks]) -> dict[str, str]:
        tasks = [_task(video, tracks) for video, tracks in videos.items()]
        return {TASKS_FILE: json.dumps(tasks, indent=1), CONFIG_FILE: _config(self.classes)}


def _task(video: LinkedVideo, tracks: Tracks) -> dict[str, Any]:
    address = LOCAL_FILES + quote(bytes(video.path.relative_to(video.path.anchor)))
    return {
        "data": {"video": address, "fps": video.fps},
        "predictions": [{"model_version": "motionlab", "result": _regions(tracks, video.fps)}],
    }


def _regions(tracks: Tracks, fps: float) -> list[dict[str, Any]]:
    """Return a region for each bout. Frames count from 1, and a range includes its last."""
    regions = []
    for person, bouts in tracks.items():
        for number, bout in enumerate(bouts, start=1):
            first = round(bout.start * fps) + 1
            last = round(bout.end * fps)
            if last < first:  # it is shorter than a frame
                continue
            region = {
                "id": f"p{person}_{number}",
                "type": "timelinelabels",
                "from_name": LABELS_TAG,
                "to_name": VIDEO_TAG,
                "value": {
                    "ranges": [{"start": first, "end": last}],
                    "timelinelabels": [bout.label],
                },
                "meta": {"text": [track_name(person)]},
            }
            regions.append(region)
    return regions


def _config(classes: list[str]) -> str:
    """Return the config. The editor counts 24 frames a second, unless it is given each task's."""
    view = Element("View")
    SubElement(
        view,
        "Video",
        name=VIDEO_TAG,
        value="$video",
        frameRate="$fps",
        timelineHeight=str(TIMELINE_HEIGHT),
    )
    labels = SubElement(view, "TimelineLabels", name=LABELS_TAG, toName=VIDEO_TAG)
    colours = label_colours(classes)
    for label in classes:
        SubElement(labels, "Label", value=label, background=colours[label])
    indent(view)
    return tostring(view).decode("ascii")
