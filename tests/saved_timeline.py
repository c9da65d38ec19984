"""A small timeline model, and made-up rooms in which a textured square walks, falls and lies."""

from functools import cache

import numpy as np

from models.timeline.examples import LabelledRecording
from models.timeline.training import train_timeline
from motion.predict.saved.timeline import TimelineConfig, TimelineModel
from motion.timeline.recording import RecordingMotion
from motion.timeline.segments import Segment
from motion.timeline.settings import StepSettings
from motion.video.framing import FootageStats
from motion.video.sources.memory import MemorySource
from tests.footage import texture

FPS = 8
HEIGHT = 72
WIDTH = 96
BODY = 14  # pixels a side
SETTINGS = StepSettings(footage=FootageStats(aspect=WIDTH / HEIGHT, content="colour"))
# In pixels a frame. A fall goes up and down, and a walk to and fro.
SPEEDS = {"walk": (2, 0), "fall": (0, 8), "floor": (0, 0), "still": (0, 0)}
TRAINING = "still 2, walk {}, fall 2, floor 7, walk 5, fall 3, floor 6, walk 4, fall 2, floor 8"


def script_segments(script):
    """Return the segments of a script such as `still 2, walk 1.5`, in seconds."""
    segments = []
    start = 0
    for part in script.split(","):
        label, seconds = part.split()
        segments.append(Segment(start, start + float(seconds), label))
        start += float(seconds)
    return segments


def room(script, seed=0):
    """Return the RGB frames of one person who follows a script."""
    labels = [s.label for s in script_segments(script) for _ in range(round(s.seconds * FPS))]
    travelled = np.cumsum([SPEEDS[label] for label in labels], axis=0)
    places = 16 + np.abs(travelled % 48 - 24)
    background = texture(HEIGHT, WIDTH, seed) // 4
    body = texture(BODY, BODY, seed + 1) // 2 + 128
    frames = np.repeat(background[None], len(labels), axis=0)
    for frame, (x, y) in zip(frames, places, strict=True):
        frame[y : y + BODY, x + 12 : x + 12 + BODY] = body
    return frames


@cache
def _train():
    recordings = []
    for seed in (1, 2, 3):
        script = TRAINING.format(3 + seed)
        source = MemorySource(room(script, seed))
        motion = RecordingMotion.measure(source, SETTINGS.at_source_rate(FPS))
        recordings.append(LabelledRecording(motion, script_segments(script)[1:]))
    return train_timeline(recordings, seed=0)


def write_timeline_model(folder, **changes):
    """Save a model of `fall`, `floor` and `walk`. `changes` are to its config."""
    classifier = _train()
    facts = {"usual_seconds": 4, "longest_seconds": 8, "alert_thresholds": {"fall": 0.5}}
    config = TimelineConfig(steps=SETTINGS, classes=classifier.classes, **facts | changes)
    TimelineModel(config, classifier).save(folder)
    return folder
