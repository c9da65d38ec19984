"""Join clips into one recording, with still pauses, and judge the events that are found in it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from motion.core.clips import Clip
from motion.predict.results import Event
from motion.timeline.scoring.alert_curves import TOLERANCE_SECONDS
from motion.timeline.segments import IDLE, Segment

PREDICT = [sys.executable, "-c", "from motion.cli import predict_main; predict_main()"]
FPS = 25
KEY_FRAME_INTERVAL = 2 * FPS
# As cameras send it: no frame waits for a later one.
H264_OPTIONS = {
    "crf": "23",
    "preset": "veryfast",
    "tune": "zerolatency",
    "g": str(KEY_FRAME_INTERVAL),
    "threads": "1",
}


class Action(NamedTuple):
    """What truly happens in a recording, from `start` to `end` seconds."""

    start: float
    end: float
    label: str


def join_clips(
    clips: Sequence[Clip],
    path: Path,
    pause: float = 4,
    size: tuple[int, int] | None = None,
    noise: float = 0,
) -> list[Action]:
    """Write clips one after another as H.264 in MPEG-TS, and return where each lies.

    Args:
        clips: Whole videos.
        path: The file to write.
        pause: The seconds for which each clip's first and last frames are held.
        size: The width and height, or None to keep the clips' own.
        noise: The deviation, in grey levels, of the noise that each frame gets.
    """
    n_held = round(pause * FPS)
    rng = np.random.default_rng(0)
    actions = []
    n_written = 0
    with av.open(str(path), "w", "mpegts") as file:
        stream = file.add_stream("libx264", FPS, H264_OPTIONS)
        for clip in clips:
            images = _read_images(clip, size)
            if n_written == 0:
                stream.height, stream.width = images[0].shape[:2]
            start = n_written + n_held
            actions.append(Action(start / FPS, (start + len(images)) / FPS, clip.label))

            for image in [images[0]] * n_held + images + [images[-1]] * n_held:
                if noise:
                    image = _add_noise(image, noise, rng)
                file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
                n_written += 1
        file.mux(stream.encode())
    return actions


def _read_images(clip: Clip, size: tuple[int, int] | None) -> list[np.ndarray]:
    with av.open(clip.path) as video:
        images: list[np.ndarray] = [
            frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)
        ]
    if size is None:
        return images
    return [cv2.resize(image, size, interpolation=cv2.INTER_CUBIC) for image in images]


def _add_noise(image: np.ndarray, deviation: float, rng: np.random.Generator) -> np.ndarray:
    grain = rng.standard_normal((*image.shape[:2], 1), np.float32) * deviation
    return (image + grain + 0.5).clip(0, 255).astype(np.uint8)


def overlap(event: Event, action: Action) -> float:
    """Return the seconds that an event and an action share."""
    return max(min(event.end, action.end) - max(event.start, action.start), 0)


def covering_event(action: Action, events: Sequence[Event]) -> Event | None:
    """Return the event of motion that covers over half of an action, if one does."""
    half = (action.end - action.start) / 2
    for event in events:
        if event.label != IDLE and overlap(event, action) > half:
            return event
    return None


def false_alarms(events: Sequence[Event], actions: Sequence[Action]) -> list[Event]:
    """Return the events of motion that lie mostly in pauses."""
    alarms = []
    for event in events:
        in_actions = sum(overlap(event, action) for action in actions)
        if event.label != IDLE and in_actions < (event.end - event.start) / 2:
            alarms.append(event)
    return alarms


def is_timely(time: float, bout: Segment) -> bool:
    """Tell whether an alert at some time counts for a true bout, as it does in a study."""
    return bout.start - TOLERANCE_SECONDS <= time <= bout.end + TOLERANCE_SECONDS


def predict_command(model: Path, *videos: str | Path) -> list[str]:
    """Return the command that prints a model's events, one JSON object a line."""
    return [*PREDICT, str(model), *map(str, videos), "--events", "--format", "jsonl"]
