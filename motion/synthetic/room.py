"""Film one person in a room, from a camera that stands still. Lengths are in pixels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from motion.synthetic.actions import ACTIONS, LYING, SEATED, Action
from motion.synthetic.figure import Colour, Point, draw, dress, pose_at, skeleton
from motion.synthetic.render import FPS, STYLE_DEGREES, STYLE_MASK, random_backdrop

HEIGHT = 192
WIDTH = 256
ROOM_SEED = 3
WALL_GAP = 64  # whoever comes this near to the picture's side turns round
PLACE_SPREAD = 3  # between a person's videos
ACTION_SECONDS = 2.1  # the length of a demo clip, for which `Action` gives cycles and travel
BLEND_FRAMES = 4  # from one action's last pose into the next action

VISIBLE = {"face": "1", "skin_color": "1", "gender": "0", "nudity": "0"}

# What each label looks like.
LABELS = {
    "walk": ACTIONS["walking right"],
    "run": ACTIONS["running"],
    "jump": ACTIONS["jumping"]._replace(cycles=1.5),
    "wave": ACTIONS["waving"],
    "kick": ACTIONS["kicking"],
    "sitdown": ACTIONS["sitting down"],
    "sit": Action((SEATED, SEATED)),
    "standup": ACTIONS["standing up"],
    "fall": ACTIONS["falling over"]._replace(travel=0),
    "floor": Action((LYING, LYING)),
    "getup": ACTIONS["getting up"]._replace(travel=0),
}


class Person(NamedTuple):
    """What stays the same in all of one person's videos. Their feet start near `place`."""

    skin: Colour
    height: float
    place: Point


class Bout(NamedTuple):
    """An unbroken stretch of one of the `LABELS`."""

    label: str
    n_frames: int


def film(person: Person, bouts: list[Bout], rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield the RGB frames, each [HEIGHT, WIDTH, 3], in which a person does the bouts in turn.

    The clothes, and the pace and style of the movements, are drawn from `rng`.
    """
    backdrop = random_backdrop("indoors", np.random.default_rng(ROOM_SEED))
    room = cv2.resize(backdrop, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    look = replace(dress(VISIBLE, rng), skin=person.skin)
    x = person.place.real + rng.normal(0, PLACE_SPREAD)
    y = person.place.imag + rng.normal(0, PLACE_SPREAD)
    facing = 1 if x < WIDTH / 2 else -1
    style = rng.normal(0, STYLE_DEGREES, len(STYLE_MASK)) * STYLE_MASK

    for pose, travel in _movements(bouts, rng):
        x += facing * travel * person.height
        if not WALL_GAP <= x <= WIDTH - WALL_GAP:
            facing = 1 if x < WIDTH / 2 else -1
        joints = {
            name: Point(x, y) + Point(facing * point.real, point.imag) * person.height
            for name, point in skeleton(pose + style).items()
        }
        canvas = room.copy()
        draw(canvas, joints, person.height, look)
        yield canvas


def _movements(bouts: list[Bout], rng: np.random.Generator) -> Iterator[tuple[np.ndarray, float]]:
    """Yield each frame's pose, as `pose_at` gives it, and the body heights that it moves on."""
    pose = pose_at(LABELS[bouts[0].label], 0)
    for bout in bouts:
        action = LABELS[bout.label]
        share_per_frame = rng.uniform(0.85, 1.15) / (ACTION_SECONDS * FPS)
        first_pose = pose
        for frame in range(1, bout.n_frames + 1):
            if action.cycles:
                progress = frame * share_per_frame * action.cycles
            else:
                progress = frame / bout.n_frames
            blend = min(frame / BLEND_FRAMES, 1)
            pose = first_pose + (pose_at(action, progress) - first_pose) * blend
            yield pose, action.travel * share_per_frame
