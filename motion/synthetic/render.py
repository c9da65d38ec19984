"""Render a demo clip: a backdrop, a figure or two, and a camera."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from motion.core.clips import Clip
from motion.core.files import atomic
from motion.synthetic.actions import ACTIONS, STAND, STEP, Action
from motion.synthetic.catalogue import Domain
from motion.synthetic.figure import draw, dress, pose_at, skeleton

HEIGHT, WIDTH, FPS = 96, 128, 12
MARGIN = 8  # of backdrop around the frame, for the camera to shake into
FIDGET = Action((STAND, STEP._replace(near_leg=(12, -15), lean=5)), cycles=1)


class Stage(NamedTuple):
    """What sets a domain apart."""

    wall: tuple[int, int, int]
    ground: tuple[int, int, int]
    variety: float  # of those colours between clips
    props: int
    figure_height: tuple[float, float]  # as a share of the frame's
    shake: tuple[float, float]  # pixels


STAGES: dict[Domain, Stage] = {
    "studio": Stage((170, 175, 180), (130, 130, 125), 40, 2, (0.5, 0.72), (0.0, 0.8)),
    "indoors": Stage((190, 190, 180), (140, 130, 120), 22, 3, (0.6, 0.72), (0.0, 0.0)),
    "outdoors": Stage((165, 195, 220), (125, 155, 110), 22, 4, (0.52, 0.64), (0.3, 1.0)),
}


def write_video(clip: Clip, domain: Domain) -> None:
    """Write a clip of the catalogue as H.264, unless it is there."""
    if Path(clip.path).exists():
        return
    with atomic(Path(clip.path)) as partial, av.open(str(partial), "w", format="mp4") as file:
        stream = file.add_stream("libx264", FPS, options={"crf": "20", "preset": "veryfast"})
        stream.height, stream.width, stream.codec_context.thread_count = HEIGHT, WIDTH, 1
        for image in frames(clip, domain):
            frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            file.mux(stream.encode(frame.reformat(format="yuv420p", threads=1)))
        file.mux(stream.encode())


def frames(clip: Clip, domain: Domain) -> Iterator[np.ndarray]:
    """Yield a clip's RGB frames. Its fingerprint seeds every choice."""
    rng, stage = np.random.default_rng(int(clip.fingerprint, 16)), STAGES[domain]
    action, count = ACTIONS[clip.label], int(rng.integers(22, 30))
    backdrop = _backdrop(domain, rng)
    look, other_look = dress(clip.attributes, rng), dress(clip.attributes, rng)
    height = HEIGHT * rng.uniform(*stage.figure_height)
    facing = action.facing or rng.choice([-1, 1])
    feet = np.array([WIDTH / 2 + rng.uniform(-9, 9), HEIGHT * rng.uniform(0.88, 0.95)]) + MARGIN
    other_feet = (
        np.array([WIDTH / 2 + rng.choice([-1, 1]) * rng.uniform(26, 34), HEIGHT * 0.8]) + MARGIN
    )
    style = rng.normal(0, 4, 11) * [*[1] * 9, 0, 0]
    pace, phase, delay = rng.uniform(0.85, 1.15), rng.random(), rng.uniform(0, 0.12)
    sway, sway_phase = rng.uniform(*stage.shake), rng.uniform(0, 2 * math.pi, 2)
    for time in np.linspace(0, 1, count):
        canvas = backdrop.copy()
        if clip.attributes["relationship"] == "1":
            joints = skeleton(pose_at(FIDGET, time + phase))
            placed = {name: other_feet + point * height * 0.8 for name, point in joints.items()}
            draw(canvas, placed, height * 0.8, other_look)
        progress = time * action.cycles * pace + phase if action.cycles else (time - delay) / 0.85
        size = (
            height * action.growth ** (time - 0.5) / max(action.growth, 1 / action.growth) ** 0.25
        )
        origin = np.add(
            feet, (facing * action.travel * pace * (time - 0.5) * height, (size - height) / 4)
        )
        joints = skeleton(pose_at(action, progress) + style)
        draw(canvas, {k: origin + p * (facing * size, size) for k, p in joints.items()}, size, look)
        shake = sway * np.sin(sway_phase + time * np.array([11, 17])) + rng.normal(0, sway / 5, 2)
        centre = np.array(canvas.shape[1::-1]) / 2 + shake
        yield cv2.getRectSubPix(canvas, (WIDTH, HEIGHT), tuple(centre))


def _backdrop(domain: Domain, rng: np.random.Generator) -> np.ndarray:
    stage, shape = STAGES[domain], (HEIGHT + 2 * MARGIN, WIDTH + 2 * MARGIN, 3)
    horizon = int(shape[0] * rng.uniform(0.6, 0.72))
    canvas = np.empty(shape, np.float32)
    canvas[:horizon] = stage.wall + rng.uniform(-1, 1, 3) * stage.variety
    canvas[horizon:] = stage.ground + rng.uniform(-1, 1, 3) * stage.variety
    for _ in range(stage.props):
        x, y, size = (int(rng.integers(*span)) for span in ((0, shape[1]), (20, 50), (7, 15)))
        if domain == "outdoors":  # a tree
            cv2.line(canvas, (x, y), (x, horizon), (125, 115, 100), 3)
            cv2.circle(canvas, (x, y), size, rng.normal((115, 155, 115), 10).tolist(), -1)
        else:  # a picture on the wall
            colour = rng.normal(stage.wall, 25) * 0.85
            cv2.rectangle(canvas, (x - size, y - size), (x + size, y + size), colour.tolist(), -1)
    grain = rng.normal(0, 6, (shape[0] // 4, shape[1] // 4)).astype(np.float32)
    canvas += cv2.resize(grain, shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]
    return canvas.clip(0, 255).astype(np.uint8)
