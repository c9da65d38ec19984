"""Choose the recipe by which `motion extract` fills a store."""

from collections.abc import Sequence
from pathlib import Path

from motion.clips import Clip
from motion.framing import Sensor
from motion.recipe import load_recipe
from motion.streams import Stream


def streams_to_extract(
    store: Path,
    clips: Sequence[Clip],
    recipe: str | None,
    sensor: Sensor | None,
    strength: float | None,
) -> list[Stream]:
    """Return the streams that these clips get in this store. The rest are the command's options."""
    chosen = load_recipe(recipe or "default").of_sensor(sensor).at_strength(strength)
    return list(chosen.streams().values())
