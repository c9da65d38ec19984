"""Pose, dress and draw one articulated figure. Lengths are in body heights, unless stated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from motion.synthetic.actions import Action, Pose

Colour = tuple[float, ...]  # RGB
Point = complex  # x + yj. Python adds these many times faster than NumPy adds pairs of numbers
Joints = dict[str, Point]

LIMBS = ("near_arm", "far_arm", "near_leg", "far_leg")
HIP_TO_NECK = 0.31
HIP_TO_HEAD = 0.43
HEAD_TO_NOSE = 0.1
HALF_ARM = 0.18
HALF_LEG = 0.235
SHOULDER_ON_SPINE = 0.9  # as a share of the way from the hip to the neck

SKIN_TONES = [(255, 214, 180), (236, 186, 140), (204, 148, 100), (164, 108, 66), (124, 80, 50)]
HAIR = (38, 26, 20)
EYES = (10, 10, 10)
FACE_PAINT = (245, 245, 245)
FAR_SIDE_SHADE = 0.8
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Look:
    """How a figure is dressed, which is what shows or hides each attribute."""

    shirt: Colour
    trousers: Colour
    skin: Colour
    bare_arms: bool  # skin_color; otherwise sleeves and gloves
    bare_chest: bool  # nudity
    face: bool  # otherwise a mask covers it
    gender: str  # "skirt" with long hair, "broad" with a beard, or "" for a shapeless hood


def dress(attributes: Mapping[str, str], rng: np.random.Generator) -> Look:
    """Draw a random look that shows the attributes that are "1", and hides the others."""
    is_visible = {name: value == "1" for name, value in attributes.items()}
    return Look(
        shirt=_random_cloth(rng),
        trousers=_random_cloth(rng),
        skin=SKIN_TONES[rng.integers(len(SKIN_TONES))],
        bare_arms=is_visible["skin_color"],
        bare_chest=is_visible["nudity"],
        face=is_visible["face"],
        gender=str(rng.choice(["skirt", "broad"])) if is_visible["gender"] else "",
    )


def _random_cloth(rng: np.random.Generator) -> Colour:
    hue = rng.integers(45, 160)  # greens to purples, which no one takes for skin
    saturation = rng.integers(130, 256)
    brightness = rng.integers(60, 230)
    hsv = np.array([[[hue, saturation, brightness]]], np.uint8)
    return tuple(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0].tolist())


def pose_at(action: Action, progress: float) -> np.ndarray:
    """Interpolate between an action's key poses.

    Args:
        action: What the figure does.
        progress: How far it has got: from 0 to 1, or in cycles if the action is a loop.

    Returns:
        The pose as 11 numbers: two angles for each of `LIMBS`, then lean, roll and lift.
    """
    keys = list(action.poses)
    if action.cycles:
        position = progress % 1 * len(keys)
        keys.append(keys[0])
    else:
        position = min(max(progress, 0), 1) * (len(keys) - 1)
    index = min(int(position), len(keys) - 2)
    eased = (1 - math.cos(math.pi * (position - index))) / 2
    before = _as_vector(keys[index])
    after = _as_vector(keys[index + 1])
    return before + (after - before) * eased


def _as_vector(pose: Pose) -> np.ndarray:
    limbs = [*pose.near_arm, *pose.far_arm, *pose.near_leg, *pose.far_leg]
    return np.array([*limbs, pose.lean, pose.roll, pose.lift], float)


def skeleton(pose: np.ndarray) -> Joints:
    """Return the joints of a result of `pose_at`, as (forward, down) from under the hips."""
    *limb_angles, lean, roll, lift = pose.tolist()

    def bone(degrees: float, length: float) -> Point:
        angle = math.radians(degrees - roll)
        return Point(math.sin(angle), math.cos(angle)) * length

    joints = {
        "hip": Point(0, 0),
        "neck": bone(180 - lean, HIP_TO_NECK),
        "head": bone(180 - lean, HIP_TO_HEAD),
    }
    joints["nose"] = joints["head"] + bone(90 - lean, HEAD_TO_NOSE)
    for number, limb in enumerate(LIMBS):
        swing = limb_angles[2 * number]
        bend = limb_angles[2 * number + 1]
        if "arm" in limb:
            root = joints["neck"] * SHOULDER_ON_SPINE
            length = HALF_ARM
        else:
            root = joints["hip"]
            length = HALF_LEG
        joints[f"{limb}_root"] = root
        joints[f"{limb}_joint"] = root + bone(swing, length)
        joints[f"{limb}_end"] = joints[f"{limb}_joint"] + bone(swing + bend, length)
    lowest = max(point.imag for point in joints.values())
    return {name: point - Point(0, lowest + lift) for name, point in joints.items()}


def draw(canvas: np.ndarray, joints: Joints, height: float, look: Look) -> None:
    """Draw a figure, from its far side to its near one.

    Args:
        canvas: The RGB image to draw on, [H, W, 3].
        joints: The figure's skeleton, in pixels.
        height: Its body height, in pixels.
        look: How it is dressed.
    """
    painter = _Painter(canvas, joints, height, look)
    for limb in ("far_arm", "far_leg", "near_leg"):
        painter.draw_limb(limb)
    painter.draw_torso()
    painter.draw_head()
    painter.draw_limb("near_arm")


class _Painter:
    """Draws the parts of one figure. Small offsets are in the head's own directions."""

    def __init__(self, canvas: np.ndarray, joints: Joints, height: float, look: Look) -> None:
        self._canvas = canvas
        self._joints = joints
        self._height = height
        self._look = look
        self._ahead = joints["nose"] - joints["head"]
        self._up = joints["head"] - joints["neck"]

    def draw_limb(self, limb: str) -> None:
        look = self._look
        if "leg" in limb:
            colour = look.trousers
            width = 0.085
        else:
            colour = look.skin if look.bare_arms else look.shirt
            width = 0.07
        if "far" in limb:
            colour = tuple(value * FAR_SIDE_SHADE for value in colour)
        points = [self._joints[f"{limb}_{place}"] for place in ("root", "joint", "end")]
        self._stroke(points, width, colour)

    def draw_torso(self) -> None:
        look = self._look
        hip = self._joints["hip"]
        neck = self._joints["neck"]
        colour = look.skin if look.bare_chest else look.shirt
        waist = hip * 0.85 + neck * 0.15
        chest = hip * 0.2 + neck * 0.8
        self._stroke([waist, chest], width=0.16, colour=colour)
        if look.gender == "broad":
            collar = neck - self._up * 0.4
            shoulders = [collar - self._ahead * 0.7, collar + self._ahead * 0.7]
            self._stroke(shoulders, width=0.14, colour=colour)
        if look.gender == "skirt":
            self._draw_skirt()

    def _draw_skirt(self) -> None:
        corners = [self._joints["hip"] + self._up * 0.4]
        for leg in ("near_leg", "far_leg"):
            knee = self._joints[f"{leg}_joint"]
            corners += [knee - self._ahead * 1.3, knee + self._ahead * 1.3]
        hull = cv2.convexHull(np.array([(point.real, point.imag) for point in corners], np.float32))
        outline = (hull * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillConvexPoly(self._canvas, outline, self._look.trousers, cv2.LINE_AA, _SUBPIXEL_BITS)

    def draw_head(self) -> None:
        look = self._look
        ahead = self._ahead
        up = self._up
        head = self._joints["head"]
        if look.gender == "skirt":
            long_hair = [head - ahead * 0.6, self._joints["neck"] - ahead * 1.1 - up * 0.5]
            self._stroke(long_hair, width=0.1, colour=HAIR)
        hair_or_hood = HAIR if look.gender else look.shirt
        self._dot(head, width=0.23, colour=hair_or_hood)

        face = head + ahead * 0.25 - up * 0.1
        if look.face:
            # With no skin on show, a face is painted white, as a mime's is.
            self._dot(face, width=0.17, colour=look.skin if look.bare_arms else FACE_PAINT)
            for offset in (-0.1, 0.6):
                self._dot(head + ahead * offset + up * 0.1, width=0.02, colour=EYES)
        else:
            self._dot(face, width=0.17, colour=look.shirt)

        if look.gender == "broad":
            beard = head + ahead * 0.3 - up * 0.8
            self._dot(beard, width=0.08, colour=HAIR)

    def _dot(self, centre: Point, width: float, colour: Colour) -> None:
        self._stroke([centre, centre], width, colour)

    def _stroke(self, points: list[Point], width: float, colour: Colour) -> None:
        thickness = max(round(width * self._height), 1)
        for start, end in pairwise(map(_in_subpixels, points)):
            cv2.line(self._canvas, start, end, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)


def _in_subpixels(point: Point) -> tuple[int, int]:
    return int(point.real * 2**_SUBPIXEL_BITS), int(point.imag * 2**_SUBPIXEL_BITS)
