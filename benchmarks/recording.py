"""Join clips into one recording, with still pauses, and judge the events that are found in it."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from motion.core.clips import Clip
from motion.predict.joining import IDLE, Event

FPS = 25


class Action(NamedTuple):
    start: float
    end: float
    label: str


def join(
    clips: Sequence[Clip],
    path: Path,
    pause: float = 4,
    size: tuple[int, int] | None = None,
    noise: float = 0,
) -> list[Action]:
    """Write H.264 in MPEG-TS. Each clip's first and last frames are held for `pause` seconds.

    `size` is width and height. Every frame gets `noise`, a deviation in grey levels, of its own.
    """
    actions, held, rng = list[Action](), round(pause * FPS), np.random.default_rng(0)

    def frames() -> Iterator[np.ndarray]:
        count = 0
        for clip in clips:
            with av.open(clip.path) as video:
                own: list[np.ndarray] = [
                    frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)
                ]
            own = [cv2.resize(x, size, interpolation=cv2.INTER_CUBIC) for x in own] if size else own
            actions.append(
                Action((count + held) / FPS, (count + held + len(own)) / FPS, clip.label)
            )
            yield from [own[0]] * held + own + [own[-1]] * held
            count += 2 * held + len(own)

    with av.open(str(path), "w", "mpegts") as file:
        # As cameras send it: no frame waits for a later one, and a key frame comes every 2 s.
        options = {"crf": "23", "preset": "veryfast", "tune": "zerolatency", "g": str(2 * FPS)}
        stream = file.add_stream("libx264", FPS, options | {"threads": "1"})
        for number, image in enumerate(frames()):
            if not number:
                stream.height, stream.width = image.shape[:2]
            if noise:
                grain = rng.standard_normal((*image.shape[:2], 1), np.float32) * noise
                image = (image + grain + 0.5).clip(0, 255).astype(np.uint8)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        file.mux(stream.encode())
    return actions


def overlap(event: Event, action: Action) -> float:
    return max(min(event.end, action.end) - max(event.start, action.start), 0)


def found_for(action: Action, events: Sequence[Event]) -> Event | None:
    """Return the event of motion that covers over half of an action, if one does."""
    half = (action.end - action.start) / 2
    return next((x for x in events if x.label != IDLE and overlap(x, action) > half), None)


def alarms(events: Sequence[Event], actions: Sequence[Action]) -> list[Event]:
    """Return the events of motion that lie mostly in pauses."""
    moving = [event for event in events if event.label != IDLE]
    return [x for x in moving if sum(overlap(x, y) for y in actions) < (x.end - x.start) / 2]


def predicting(model: Path, *arguments: object) -> list[str]:
    """Return the command that prints a model's events, one JSON object a line."""
    start = [sys.executable, "-c", "from motion.cli import predict_main; predict_main()", model]
    return [*map(str, [*start, *arguments]), "--events", "--format", "jsonl"]
