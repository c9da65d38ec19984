"""List a demo dataset's clips without rendering them. Each is known by its settings."""

import math
import random
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from motion.core.clips import TEST, TRAIN, Clip
from motion.core.files import digest
from motion.core.settings import Settings, suggest
from motion.synthetic.actions import ACTIONS

# Raise this whenever the rendered frames change.
VERSION = 1
N_SPLITS = 3
# How often each attribute can be identified, before an action's own bias.
BASE_RATES = {
    "face": 0.62,
    "skin_color": 0.75,
    "gender": 0.65,
    "nudity": 0.22,
    "relationship": 0.28,
}
ACTION_BIAS = 1.1  # the standard deviation of that bias, in log-odds

Domain = Literal["studio", "indoors", "outdoors"]


def _check_action(name: str) -> str:
    if name not in ACTIONS:
        raise ValueError(f"there is no action {name!r}. {suggest(name, list(ACTIONS))}")
    return name


class Synthetic(Settings):
    """A generated dataset.

    Attributes:
        domain: The kind of scene in which the generated figures are filmed.
        actions: The actions to generate. Each is a class.
        per_class: The number of clips of each action.
        seed: The seed of the footage. Another seed gives other clips of the same actions.
    """

    domain: Domain
    actions: list[Annotated[str, AfterValidator(_check_action)]] = list(ACTIONS)
    per_class: int = Field(ge=N_SPLITS, le=10_000)
    seed: int = 0


def list_clips(settings: Synthetic, folder: Path) -> list[Clip]:
    """Return a dataset's clips, in the order of their ids.

    Args:
        settings: The dataset.
        folder: Where its videos are to be rendered.

    Returns:
        The clips. Each is tested in one of three splits, and its fingerprint seeds its rendering.
    """
    clips = []
    for action in set(settings.actions):
        for number in range(settings.per_class):
            clip_id = f"{action.replace(' ', '_')}/{number:04}"
            fingerprint = digest([VERSION, settings.domain, settings.seed, clip_id])
            tested_in = number % N_SPLITS
            clip = Clip(
                id=clip_id,
                label=action,
                splits=tuple(TEST if split == tested_in else TRAIN for split in range(N_SPLITS)),
                attributes=_draw_attributes(action, fingerprint),
                path=str(folder / f"{clip_id}-{fingerprint}.mp4"),
                fingerprint=fingerprint,
            )
            clips.append(clip)
    return sorted(clips, key=lambda clip: clip.id)


def _draw_attributes(action: str, seed: str) -> dict[str, str]:
    """Draw what a viewer can identify: imbalanced, and partly tied to the action."""
    rng = random.Random(seed)
    is_visible = {}
    for name, rate in BASE_RATES.items():
        # A uniform draw from -0.5 to 0.5 has the standard deviation 1 / sqrt(12).
        draw = random.Random(f"{name} {action}").random() - 0.5
        bias = ACTION_BIAS * math.sqrt(12) * draw
        odds = rate / (1 - rate) * math.exp(bias)
        is_visible[name] = rng.random() < odds / (1 + odds)
    if is_visible["nudity"]:
        is_visible["skin_color"] = True
    return {name: "1" if visible else "0" for name, visible in is_visible.items()}
