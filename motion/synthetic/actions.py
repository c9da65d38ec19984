"""The demo's actions, as key poses."""

from typing import NamedTuple


class Pose(NamedTuple):
    """A figure that faces right.

    A limb is the angle of its upper part, in degrees forward from straight down, and the bend of
    its lower part. Lengths are in body heights.
    """

    near_arm: tuple[float, float] = (8, 8)
    far_arm: tuple[float, float] = (-8, 8)
    near_leg: tuple[float, float] = (5, 0)
    far_leg: tuple[float, float] = (-5, 0)
    lean: float = 0  # of the torso, forward
    roll: float = 0  # of the whole body, forward
    lift: float = 0  # off the ground


class Action(NamedTuple):
    """The key poses that a figure passes through, and how it moves across the frame."""

    poses: tuple[Pose, ...]
    cycles: float = 0  # how often a loop repeats; 0 passes through the poses once
    travel: float = 0  # body heights forward, over the clip
    growth: float = 1  # of the figure's size, over the clip
    facing: int = 0  # 1 right, -1 left, 0 either


def _swap_sides(pose: Pose) -> Pose:
    return pose._replace(
        near_arm=pose.far_arm, far_arm=pose.near_arm, near_leg=pose.far_leg, far_leg=pose.near_leg
    )


# Limbs stand in the order of `Pose`: near arm, far arm, near leg, far leg.
STAND = Pose()
STRIDE = Pose((-28, 15), (28, 25), (28, -8), (-24, -18), lean=3)
BOUND = Pose((-45, 85), (50, 95), (58, -50), (-35, -80), lean=14, lift=0.05)
STEP = Pose((14, 25), (-12, 5), (30, -60), (-6, 0))
SEATED = Pose((25, 55), (15, 60), (88, -88), (82, -84), lean=-4)
SQUAT = Pose((88, 0), (82, 0), (98, -130), (92, -124), lean=32)
CROUCH = Pose((-35, 10), (-45, 10), (45, -80), (40, -75), lean=22)
AIRBORNE = Pose((40, 25), (25, 25), (8, -12), (-2, -14), lift=0.24)
ARMS_OUT = Pose((90, 0), (-90, 0))
ARMS_UP = Pose((168, 0), (-168, 0))
STAR = Pose((150, 10), (-150, -10), (28, 0), (-28, 0), lift=0.04)
BOWED = Pose((12, 0), (2, 0), (-4, 0), (-10, 0), lean=82)
GUARD = Pose((25, 125), (15, 130), (18, -12), (-16, -8), lean=5)
TOPPLING = Pose((75, 20), (55, 30), (15, -25), (-10, -10), roll=-40)
LYING = Pose((20, 10), (5, 5), (8, -10), (0, 0), roll=-88)
PLANK = Pose((72, 0), (72, 0), (0, 0), (0, 0), roll=68)
LOW_PLANK = Pose((-15, 125), (-15, 125), (0, 0), (0, 0), roll=84)
WIND_UP = Pose((-135, -65), (60, 20), (22, -5), (-18, -15), lean=-16)
RELEASE = Pose((-250, 0), (-25, 20), (26, -22), (-26, -5), lean=20)

WALK = (STRIDE, _swap_sides(STRIDE))
RUN = (BOUND, _swap_sides(BOUND))
MARCH = (STEP, _swap_sides(STEP))
JUMP = (STAND, CROUCH, AIRBORNE, CROUCH)
BOW = (STAND, BOWED, BOWED)

ACTIONS = {
    "walking left": Action(WALK, cycles=2, travel=0.9, facing=-1),
    "walking right": Action(WALK, cycles=2, travel=0.9, facing=1),
    "running": Action(RUN, cycles=3.5, travel=1.4),
    "approaching": Action(MARCH, cycles=2, growth=1.9),
    "backing away": Action(MARCH, cycles=2, growth=1 / 1.9),
    "sitting down": Action((STAND, CROUCH, SEATED)),
    "standing up": Action((SEATED, CROUCH, STAND)),
    "raising arms": Action((STAND, ARMS_OUT, ARMS_UP)),
    "lowering arms": Action((ARMS_UP, ARMS_OUT, STAND)),
    "jumping": Action((CROUCH, AIRBORNE), cycles=2.5),
    "jumping jacks": Action((STAND, STAR), cycles=2.5),
    "squatting": Action((STAND, SQUAT), cycles=2),
    "waving": Action((Pose((125, -15)), Pose((135, 65))), cycles=3.5),
    "clapping": Action((Pose((55, 15), (-55, -15)), Pose((20, -125), (-20, 125))), cycles=3.5),
    "punching": Action((GUARD, GUARD._replace(near_arm=(92, 0), lean=16)), cycles=3),
    "kicking": Action((GUARD, GUARD._replace(near_leg=(100, -5), lean=-20)), cycles=2),
    "bowing": Action((STAND, BOWED), cycles=1.5),
    "falling over": Action((STAND, TOPPLING, LYING), travel=-0.3),
    "getting up": Action((LYING, TOPPLING, STAND), travel=0.3),
    "cartwheeling": Action((STAR, STAR._replace(roll=360)), travel=1.0),
    "doing push ups": Action((PLANK, LOW_PLANK), cycles=2.5),
    "throwing": Action((STAND, WIND_UP, RELEASE, RELEASE._replace(near_arm=(-345, 10)))),
    "jumping then bowing": Action((*JUMP, *BOW, STAND)),
    "bowing then jumping": Action((*BOW, *JUMP, STAND)),
}
