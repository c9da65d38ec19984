"""Render a demo clip: a backdrop, a figure or two, and a camera."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from motion.core.clips import Clip
from motion.core.files import atomic
from motion.synthetic.actions import ACTIONS, STAND, STEP, Action
from motion.synthetic.clips import Domain
from motion.synthetic.figure import Point, draw, dress, pose_at, skeleton

HEIGHT = 96
WIDTH = 128
FPS = 12
MARGIN = 8  # pixels of backdrop around the frame, for the camera to shake into
SHAKE_SPEEDS = np.array([11, 17])  # in x and y, in radians over the clip
GRAIN_SIZE = 4  # pixels

# An action that is no loop takes this share of its clip.
ACTION_DURATION = 0.85
# A figure's style changes the angles of its limbs and its lean, but not its roll or its lift.
STYLE_MASK = np.array([1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0])
STYLE_DEGREES = 4

# The bystander who shows the attribute `relationship`.
FIDGET = Action((STAND, STEP._replace(near_leg=(12, -15), lean=5)), cycles=1)
BYSTANDER_SCALE = 0.8

TRUNK = (125, 115, 100)
LEAVES = (115, 155, 115)


class Scene(NamedTuple):
    """What sets a domain apart. Pairs are ranges, from which each clip draws its value."""

    wall: tuple[int, int, int]
    ground: tuple[int, int, int]
    colour_variety: float  # of those colours between clips
    n_props: int
    figure_height: tuple[float, float]  # as a share of the frame's
    shake: tuple[float, float]  # pixels


SCENES: dict[Domain, Scene] = {
    "studio": Scene(
        wall=(170, 175, 180),
        ground=(130, 130, 125),
        colour_variety=40,
        n_props=2,
        figure_height=(0.5, 0.72),
        shake=(0.0, 0.8),
    ),
    "indoors": Scene(
        wall=(190, 190, 180),
        ground=(140, 130, 120),
        colour_variety=22,
        n_props=3,
        figure_height=(0.6, 0.72),
        shake=(0.0, 0.0),
    ),
    "outdoors": Scene(
        wall=(165, 195, 220),
        ground=(125, 155, 110),
        colour_variety=22,
        n_props=4,
        figure_height=(0.52, 0.64),
        shake=(0.3, 1.0),
    ),
}


def write_video(clip: Clip, domain: Domain) -> None:
    """Render a clip of `list_clips` to its path as H.264, unless it is there already."""
    path = Path(clip.path)
    if not path.exists():
        encode(path, render_frames(clip, domain), HEIGHT, WIDTH)


def encode(path: Path, images: Iterable[np.ndarray], height: int, width: int) -> None:
    """Write RGB frames, each [height, width, 3], as H.264 at `FPS` frames a second."""
    with atomic(path) as partial, av.open(str(partial), "w", format="mp4") as file:
        stream = file.add_stream("libx264", FPS, options={"crf": "20", "preset": "veryfast"})
        stream.height = height
        stream.width = width
        stream.codec_context.thread_count = 1
        reformatter = VideoReformatter()  # a frame's own would set its conversion up anew
        for image in images:
            frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            file.mux(stream.encode(reformatter.reformat(frame, format="yuv420p", threads=1)))
        file.mux(stream.encode())


def render_frames(clip: Clip, domain: Domain) -> Iterator[np.ndarray]:
    """Yield a clip's RGB frames, each [HEIGHT, WIDTH, 3].

    Its fingerprint seeds every choice, so another order of the draws needs a new `VERSION`.
    """
    rng = np.random.default_rng(int(clip.fingerprint, 16))
    scene = SCENES[domain]
    n_frames = int(rng.integers(22, 30))
    backdrop = random_backdrop(domain, rng)
    cast = _Cast(clip, scene, rng)
    camera = _Camera(scene, rng)
    for time in np.linspace(0, 1, n_frames).tolist():
        canvas = backdrop.copy()
        if clip.attributes["relationship"] == "1":
            cast.draw_bystander(canvas, time)
        cast.draw_actor(canvas, time)
        yield camera.film(canvas, time)


class _Cast:
    """A clip's actor and bystander. Lengths are in pixels, and time runs from 0 to 1."""

    def __init__(self, clip: Clip, scene: Scene, rng: np.random.Generator) -> None:
        self._action = ACTIONS[clip.label]
        self._look = dress(clip.attributes, rng)
        self._bystander_look = dress(clip.attributes, rng)
        self._height = HEIGHT * rng.uniform(*scene.figure_height)
        self._facing = self._action.facing or int(rng.choice([-1, 1]))

        feet_x = WIDTH / 2 + rng.uniform(-9, 9)
        feet_y = HEIGHT * rng.uniform(0.88, 0.95)
        self._feet = Point(feet_x + MARGIN, feet_y + MARGIN)
        bystander_x = WIDTH / 2 + rng.choice([-1, 1]) * rng.uniform(26, 34)
        self._bystander_feet = Point(bystander_x + MARGIN, HEIGHT * 0.8 + MARGIN)

        self._style = rng.normal(0, STYLE_DEGREES, len(STYLE_MASK)) * STYLE_MASK
        self._pace = rng.uniform(0.85, 1.15)
        self._phase = rng.random()
        self._delay = rng.uniform(0, 0.12)

    def draw_bystander(self, canvas: np.ndarray, time: float) -> None:
        joints = skeleton(pose_at(FIDGET, time + self._phase))
        placed = {
            name: self._bystander_feet + point * self._height * BYSTANDER_SCALE
            for name, point in joints.items()
        }
        draw(canvas, placed, self._height * BYSTANDER_SCALE, self._bystander_look)

    def draw_actor(self, canvas: np.ndarray, time: float) -> None:
        action = self._action
        if action.cycles:
            progress = time * action.cycles * self._pace + self._phase
        else:
            progress = (time - self._delay) / ACTION_DURATION
        joints = skeleton(pose_at(action, progress) + self._style)

        from_middle = time - 0.5
        # A figure that grows or shrinks is a little smaller throughout.
        allowance = max(action.growth, 1 / action.growth) ** 0.25
        height = self._height * action.growth**from_middle / allowance
        travelled = self._facing * action.travel * self._pace * from_middle * self._height
        approached = (height - self._height) / 4
        feet = self._feet + Point(travelled, approached)
        placed = {
            name: feet + Point(self._facing * point.real, point.imag) * height
            for name, point in joints.items()
        }
        draw(canvas, placed, height, self._look)


class _Camera:
    """A camera that sways smoothly, and jitters a little from frame to frame."""

    def __init__(self, scene: Scene, rng: np.random.Generator) -> None:
        self._rng = rng
        self._amplitude = rng.uniform(*scene.shake)
        self._phases = rng.uniform(0, 2 * math.pi, 2)

    def film(self, canvas: np.ndarray, time: float) -> np.ndarray:
        """Cut the frame out of a canvas, which is larger by `MARGIN` on each side."""
        sway = self._amplitude * np.sin(self._phases + time * SHAKE_SPEEDS)
        jitter = self._rng.normal(0, self._amplitude / 5, 2)
        height, width = canvas.shape[:2]
        centre = np.array([width, height]) / 2 + (sway + jitter)
        return cv2.getRectSubPix(canvas, (WIDTH, HEIGHT), tuple(centre))


def random_backdrop(domain: Domain, rng: np.random.Generator) -> np.ndarray:
    """Return an empty scene in RGB, larger than a frame by `MARGIN` on each side."""
    scene = SCENES[domain]
    height = HEIGHT + 2 * MARGIN
    width = WIDTH + 2 * MARGIN
    horizon = int(height * rng.uniform(0.6, 0.72))
    canvas = np.empty((height, width, 3), np.float32)
    canvas[:horizon] = scene.wall + rng.uniform(-1, 1, 3) * scene.colour_variety
    canvas[horizon:] = scene.ground + rng.uniform(-1, 1, 3) * scene.colour_variety
    for _ in range(scene.n_props):
        x = int(rng.integers(0, width))
        y = int(rng.integers(20, 50))
        size = int(rng.integers(7, 15))
        if domain == "outdoors":  # a tree
            cv2.line(canvas, (x, y), (x, horizon), TRUNK, thickness=3)
            cv2.circle(canvas, (x, y), size, rng.normal(LEAVES, 10).tolist(), cv2.FILLED)
        else:  # a picture on the wall
            colour = (rng.normal(scene.wall, 25) * 0.85).tolist()
            cv2.rectangle(canvas, (x - size, y - size), (x + size, y + size), colour, cv2.FILLED)
    grain = rng.normal(0, 6, (height // GRAIN_SIZE, width // GRAIN_SIZE)).astype(np.float32)
    canvas += cv2.resize(grain, (width, height), interpolation=cv2.INTER_CUBIC)[..., None]
    return canvas.clip(0, 255).astype(np.uint8)
