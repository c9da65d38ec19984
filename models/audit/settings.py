"""What the audit's jobs are told. This module imports no torch, so the planner can."""

from pathlib import Path

from pydantic import NonNegativeInt

from models.features.settings import FeatureSource, StreamSource
from motion.audit.attackers.base import ClipOrFrame
from motion.audit.results import Threat
from motion.core.settings import Settings

DINOV2_MODEL = "vit_small_patch14_dinov2.lvd142m"
FRAMES_PER_CLIP = 8  # that are described for the attackers of single frames


class CuesSpec(Settings):
    """Describe a batch of clips, of which the share `max_failed` may be unreadable.

    Attributes:
        view: What the attackers are shown. DINOv2's job saves both views, which share their work.
        weights: Those of DINOv2.
    """

    stream_source: StreamSource
    view: ClipOrFrame = "clip"
    weights: Path | None = None
    max_failed: float


class Cue(Settings):
    """Where to read what an attacker sees of one stream.

    Attributes:
        attacker: Its name.
        features: The files that hold the vectors.
        pooled: The vectors are of single frames, and their mean and peak stand for a whole clip.
        stream: Its stream's kind, if each of the panel's streams is also attacked alone.
    """

    attacker: str
    features: FeatureSource
    pooled: bool = False
    stream: str = ""


class PanelSpec(Settings):
    """A panel's cues, and a `design`: the listing of each clip's `ClipRole`."""

    design: Path
    cues: list[Cue]
    view: ClipOrFrame = "clip"
    seed: NonNegativeInt


class AuditSpec(PanelSpec):
    """Set a panel on a column, and test its result with so many `permutations`."""

    threat: Threat
    numeric: bool = False
    permutations: NonNegativeInt


class PanelScoresSpec(Settings):
    """Have one `attacker` score test clips. Each target has a panel, whose design has one fold."""

    attacker: str
    targets: dict[str, PanelSpec]
    with_action: bool = False


class ReconstructionSpec(Settings):
    """Rebuild the `pictures` of a design's test clips from their streams of `motion`.

    With `each_alone`, they are also rebuilt from each of those streams.
    """

    design: Path
    motion: list[StreamSource]
    each_alone: bool = False
    pictures: StreamSource
    permutations: NonNegativeInt
    seed: NonNegativeInt
