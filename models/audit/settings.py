"""What the audit's jobs are told. This module imports no torch, so the planner can."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt

from models.descriptors.settings import Footage
from models.features.settings import FeatureSource
from motion.audit.results import Threat
from motion.core.settings import Settings

DINOV2 = "vit_small_patch14_dinov2.lvd142m"
FRAMES = 8  # of each clip, for attackers that see a single frame
MOST_CLIPS = 3000  # of one attack, whose kernels grow with their square

View = Literal["clip", "frame"]


class CuesSpec(Settings):
    footage: Footage
    weights: Path | None = None  # of DINOv2
    max_failed: float


class Cue(Settings):
    """What an attacker sees of one stream: the `part` of some files of features.

    Features of single frames are `pooled` to stand for a whole clip.
    """

    attacker: str
    features: FeatureSource
    part: str = ""
    pooled: bool = False


class PanelSpec(Settings):
    """`design` lists each clip's `Role`."""

    design: Path
    cues: list[Cue]
    view: View = "clip"
    seed: NonNegativeInt


class AuditSpec(PanelSpec):
    threat: Threat
    numeric: bool = False
    permutations: NonNegativeInt


class PanelScoresSpec(Settings):
    """Each target has one fold, whose test clips have no value. `attacker` scores them."""

    attacker: str
    targets: dict[str, PanelSpec]
    with_action: bool = False


class ReconstructionSpec(Settings):
    design: Path
    motion: list[Footage]
    pictures: Footage
    permutations: NonNegativeInt
    seed: NonNegativeInt
