"""A BORIS project, in its format 7.0, which BORIS 7 to 10 write."""

import json
from datetime import datetime
from typing import Any

from motion.datasets.tables.people import UNNAMED_SUBJECT
from motion.predict.formats.tools import DESCRIPTION, LinkedVideo, ToolFormat, Tracks
from motion.predict.results import TIME_DECIMALS
from motion.timeline.drawing import label_colours

FILE_NAME = "predictions.boris"
N_PLAYERS = 8
TICK = 0.001  # seconds. BORIS itself stops a state this long before one that excludes it starts


class Boris(ToolFormat):
    """One project, with a state for each class and an observation for each video."""

    name = "boris"
    tool = "BORIS"

    def file_names(self, videos: list[LinkedVideo]) -> list[str]:
        return [FILE_NAME]

    def documents(self, videos: dict[LinkedVideo, Tracks]) -> dict[str, str]:
        now = datetime.now().isoformat(timespec="seconds")
        people = sorted({person for tracks in videos.values() for person in tracks})
        subjects = [{"key": "", "name": _subject(person), "description": ""} for person in people]
        colours = label_colours(self.classes)
        project = {
            "project_format_version": "7.0",
            "project_name": "Predictions",
            "project_description": DESCRIPTION,
            "project_date": now,
            "time_format": "hh:mm:ss",
            "subjects_conf": _numbered(subjects),
            "behaviors_conf": _numbered([_state(label, colours[label]) for label in self.classes]),
            "behavioral_categories": [],
            "behavioral_categories_config": {},
            "independent_variables": {},
            "coding_map": {},
            "behaviors_coding_map": [],
            "converters": {},
            "observations": {
                video.name: _observation(video, tracks, now) for video, tracks in videos.items()
            },
        }
        return {FILE_NAME: json.dumps(project, indent=1)}


def _subject(person: int) -> str:
    """Return a name that a study does not take for one person in all videos."""
    return f"{UNNAMED_SUBJECT} {person}"


def _numbered(rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {str(number): row for number, row in enumerate(rows)}


def _state(label: str, colour: str) -> dict[str, Any]:
    """Return a row of the ethogram.

    It excludes no other. If it did, a state that a user adds inside another would stop that one a
    second time, and so turn all of its later starts into stops.
    """
    return {
        "type": "State event",
        "key": "",
        "code": label,
        "description": "",
        "color": colour,
        "category": "",
        "modifiers": {},
        "excluded": "",
        "coding map": "",
    }


def _observation(video: LinkedVideo, tracks: Tracks, date: str) -> dict[str, Any]:
    path = str(video.path)
    empty_players: dict[str, list[str]] = {str(number): [] for number in range(2, N_PLAYERS + 1)}
    return {
        "type": "MEDIA",
        "file": {"1": [path]} | empty_players,
        "date": date,
        "description": DESCRIPTION,
        "time offset": 0.0,
        "observation time interval": [0, 0],
        "independent_variables": {},
        "visualize_spectrogram": False,
        "visualize_waveform": False,
        "close_behaviors_between_videos": False,
        "media_info": {
            "length": {path: round(video.seconds, TIME_DECIMALS)},
            "fps": {path: video.fps},
            "hasVideo": {path: True},
            "hasAudio": {path: video.has_audio},
            "offset": {"1": 0.0},
            "display": {path: "Nothing"},
        },
        "events": _events(tracks, video.fps),
    }


def _events(tracks: Tracks, fps: float) -> list[list[Any]]:
    """Return rows of time, subject, behaviour, modifier, comment and frame.

    A row does not say whether it starts its state or stops it: they take turns. BORIS sorts rows of
    one time by their names, so a stop is put before the next start by its time.
    """
    rows = []
    for person, bouts in tracks.items():
        starts = {bout.start for bout in bouts}
        for bout in bouts:
            stop = round(bout.end - TICK, TIME_DECIMALS) if bout.end in starts else bout.end
            for time in (bout.start, stop):
                rows.append([time, _subject(person), bout.label, "", "", round(time * fps)])
    return sorted(rows)
