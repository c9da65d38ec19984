"""Pose and draw one articulated figure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from motion.synthetic.actions import Action, Pose

Colour = tuple[float, ...]
Joints = dict[str, np.ndarray]

SKIN_TONES = [(255, 214, 180), (236, 186, 140), (204, 148, 100), (164, 108, 66), (124, 80, 50)]
HAIR = (38, 26, 20)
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
    def cloth() -> Colour:
        hue = int(rng.integers(45, 160))  # greens to purples, which no one takes for skin
        hsv = np.array([[[hue, rng.integers(130, 256), rng.integers(60, 230)]]], np.uint8)
        return tuple(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0].tolist())

    shown = {name: value == "1" for name, value in attributes.items()}
    return Look(
        shirt=cloth(),
        trousers=cloth(),
        skin=SKIN_TONES[rng.integers(len(SKIN_TONES))],
        bare_arms=shown["skin_color"],
        bare_chest=shown["nudity"],
        face=shown["face"],
        gender=str(rng.choice(["skirt", "broad"])) if shown["gender"] else "",
    )


def pose_at(action: Action, progress: float) -> np.ndarray:
    """Return the pose's 11 numbers. `progress` runs from 0 to 1, or counts cycles of a loop."""
    keys = [_numbers(pose) for pose in action.poses]
    if action.cycles:
        position, keys = progress % 1 * len(keys), [*keys, keys[0]]
    else:
        position = min(max(progress, 0), 1) * (len(keys) - 1)
    index = min(int(position), len(keys) - 2)
    eased = (1 - math.cos(math.pi * (position - index))) / 2
    return keys[index] + (keys[index + 1] - keys[index]) * eased


def skeleton(pose: np.ndarray) -> Joints:
    """Return each joint as (forward, down) in body heights, from the ground under the hips."""
    *limbs, lean, roll, lift = pose.tolist()

    def towards(degrees: float, length: float) -> np.ndarray:
        angle = math.radians(degrees - roll)
        return np.array([math.sin(angle), math.cos(angle)]) * length

    joints = {
        "hip": np.zeros(2),
        "neck": towards(180 - lean, 0.31),
        "head": towards(180 - lean, 0.43),
    }
    joints["nose"] = joints["head"] + towards(90 - lean, 0.1)
    for number, limb in enumerate(["near_arm", "far_arm", "near_leg", "far_leg"]):
        swing, bend = limbs[2 * number : 2 * number + 2]
        root, length = (joints["neck"] * 0.9, 0.18) if "arm" in limb else (joints["hip"], 0.235)
        joints[f"{limb}_root"] = root
        joints[f"{limb}_joint"] = root + towards(swing, length)
        joints[f"{limb}_end"] = joints[f"{limb}_joint"] + towards(swing + bend, length)
    lowest = max(point[1] for point in joints.values())
    return {name: point - (0, lowest + lift) for name, point in joints.items()}


def draw(canvas: np.ndarray, joints: Joints, height: float, look: Look) -> None:
    """Draw a figure whose joints are in pixels, and whose body is `height` pixels tall."""

    def stroke(points: list[np.ndarray], width: float, colour: Colour) -> None:
        fixed = [tuple(int(v * 2**_SUBPIXEL_BITS) for v in point) for point in points]
        for a, b in pairwise(fixed if len(fixed) > 1 else fixed * 2):
            thickness = max(round(width * height), 1)
            cv2.line(canvas, a, b, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    def limb(name: str) -> None:
        colour = look.trousers if "leg" in name else look.skin if look.bare_arms else look.shirt
        shaded = tuple(value * (0.8 if "far" in name else 1) for value in colour)
        points = [joints[f"{name}_{place}"] for place in ("root", "joint", "end")]
        stroke(points, 0.085 if "leg" in name else 0.07, shaded)

    hip, neck, head = joints["hip"], joints["neck"], joints["head"]
    ahead, up = joints["nose"] - head, head - neck
    torso = look.skin if look.bare_chest else look.shirt
    for name in ("far_arm", "far_leg", "near_leg"):
        limb(name)
    stroke([hip * 0.85 + neck * 0.15, hip * 0.2 + neck * 0.8], 0.16, torso)
    if look.gender == "broad":
        stroke([neck - up * 0.4 - ahead * 0.7, neck - up * 0.4 + ahead * 0.7], 0.14, torso)
    if look.gender == "skirt":
        knees = joints["near_leg_joint"], joints["far_leg_joint"]
        hem = [knee + ahead * side for knee in knees for side in (-1.3, 1.3)]
        corners = cv2.convexHull(np.array([hip + up * 0.4, *hem], np.float32)) * 2**_SUBPIXEL_BITS
        cv2.fillConvexPoly(
            canvas, corners.astype(np.int32), look.trousers, cv2.LINE_AA, _SUBPIXEL_BITS
        )
        stroke([head - ahead * 0.6, neck - ahead * 1.1 - up * 0.5], 0.1, HAIR)
    stroke([head], 0.23, HAIR if look.gender else look.shirt)
    # With no skin on show, a face is painted white, as a mime's is.
    complexion = look.skin if look.bare_arms else (245, 245, 245)
    stroke([head + ahead * 0.25 - up * 0.1], 0.17, complexion if look.face else look.shirt)
    if look.face:
        for eye in (-0.1, 0.6):
            stroke([head + ahead * eye + up * 0.1], 0.02, (10, 10, 10))
    if look.gender == "broad":
        stroke([head + ahead * 0.3 - up * 0.8], 0.08, HAIR)
    limb("near_arm")


def _numbers(pose: Pose) -> np.ndarray:
    return np.array(
        [*pose.near_arm, *pose.far_arm, *pose.near_leg, *pose.far_leg, *pose[4:]], float
    )
