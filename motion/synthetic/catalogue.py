"""List a demo dataset's clips without rendering them. Each is known by its settings."""

import math
import random
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from motion.core.clips import TEST, TRAIN, Clip
from motion.core.files import digest
from motion.core.settings import Settings, suggest
from motion.datasets.table import Table
from motion.synthetic.actions import ACTIONS

# Raise this whenever the rendered frames change.
VERSION = 1
SPLITS = 3
# How often each attribute can be identified, before an action's own bias.
BASE_RATES = {
    "face": 0.62,
    "skin_color": 0.75,
    "gender": 0.65,
    "nudity": 0.22,
    "relationship": 0.28,
}
ACTION_BIAS = 1.1  # the spread of that bias, in log-odds

Domain = Literal["studio", "indoors", "outdoors"]


def _known_action(name: str) -> str:
    if name not in ACTIONS:
        raise ValueError(f"there is no action {name!r}. {suggest(name, list(ACTIONS))}")
    return name


class Synthetic(Settings):
    domain: Domain
    actions: list[Annotated[str, AfterValidator(_known_action)]] = list(ACTIONS)
    per_class: int = Field(ge=SPLITS, le=10_000)
    seed: int = 0


def catalogue(settings: Synthetic, folder: Path) -> Table:
    """Return the clips that `render` writes to `folder`. Each is tested in one of three splits."""
    clips = []
    for action in sorted(set(settings.actions)):
        for number in range(settings.per_class):
            name = f"{action.replace(' ', '_')}/{number:04}"
            key = digest([VERSION, settings.domain, settings.seed, name])
            splits = tuple(TEST if number % SPLITS == k else TRAIN for k in range(SPLITS))
            path = str(folder / f"{name}-{key}.mp4")
            clips.append(
                Clip(name, action, splits, _attributes(action, key), path, fingerprint=key)
            )
    return Table(sorted(clips, key=lambda clip: clip.id), sorted(set(settings.actions)))


def _attributes(action: str, key: str) -> dict[str, str]:
    """Draw what a viewer can identify: imbalanced, and partly tied to the action."""
    chance, values = random.Random(key), {}
    for name, rate in BASE_RATES.items():
        bias = ACTION_BIAS * math.sqrt(12) * (random.Random(f"{name} {action}").random() - 0.5)
        odds = rate / (1 - rate) * math.exp(bias)
        values[name] = chance.random() < odds / (1 + odds)
    values["skin_color"] |= values["nudity"]
    return {name: str(int(value)) for name, value in values.items()}
