"""Choose the recipe by which `motion extract` fills a store."""

from collections.abc import Sequence
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.store.format.paths import ROOT
from motion.store.reading.metadata import read_contents
from motion.store.reading.recipes import find_recipe, held_recipes, recorded_footage
from motion.streams.kinds import Stream
from motion.streams.recipe import Recipe, load_recipe, names_footage, override_recipe
from motion.video.framing import FootageStats


def streams_to_extract(
    store: Path,
    clips: Sequence[Clip],
    recipe: str | None,
    sensor: str | None,
    strength: float | None,
) -> list[Stream]:
    """Return the streams that these clips get in this store, under the command's options.

    A store goes on in its own recipe, of which a recipe file changes only what it names. The clips
    of a new store are measured, and it keeps their rate from then on. Nothing is written.
    """
    chosen = choose_recipe(store, recipe, sensor, strength)
    chosen = _with_measured_footage(chosen, _held_streams(store), clips)
    return list(chosen.streams().values())


def choose_recipe(
    store: Path, recipe: str | None, sensor: str | None, strength: float | None
) -> Recipe:
    """Return the recipe of `streams_to_extract`, before any clip is measured."""
    held = _held_streams(store)
    stores_recipe = _only_recipe(held)
    if recipe or not stores_recipe:
        found = find_recipe(held, recipe or "default", sensor=sensor, strength=strength)
        if found:
            return found
    return _new_recipe(store, held, stores_recipe, recipe).of_sensor(sensor).at_strength(strength)


def _held_streams(store: Path) -> list[Stream]:
    streams = read_contents(store).streams.values() if (store / ROOT).is_file() else []
    return [stream for stream in streams if stream.is_motion]


def _only_recipe(held: list[Stream]) -> Recipe | None:
    recipes = list(held_recipes(held))
    makes_all = len(recipes) == 1 and len(recipes[0].streams()) == len(held)
    return recipes[0] if makes_all else None


def _new_recipe(
    store: Path, held: list[Stream], stores_recipe: Recipe | None, recipe: str | None
) -> Recipe:
    """Return the store's recipe, or that of a new store, as `--recipe` changes it."""
    if held and not (stores_recipe or recipe):
        raise InputError(
            f"{store} holds several recipes; choose one with --recipe. "
            "`motion info` lists their settings."
        )
    if stores_recipe:
        # Another sensor's footage is measured anew.
        base = stores_recipe.with_footage(FootageStats() if stores_recipe.footage else None)
    else:
        all_protected = bool(held) and all(stream.protected for stream in held)
        base = load_recipe("private" if all_protected else "default")
    return override_recipe(base, recipe) if recipe else base


def _with_measured_footage(recipe: Recipe, held: list[Stream], clips: Sequence[Clip]) -> Recipe:
    if not recipe.needs_measuring:
        return recipe
    recorded = recorded_footage(held, recipe)
    if recorded:
        return recipe.with_footage(recorded[0])
    from motion.video.probe import measure_footage

    return recipe.with_footage(measure_footage([clip for clip in clips if clip.has_video], recipe))


def takes_any_rate(recipe: str | None) -> bool:
    """Tell whether `--recipe` asks for frames as they come, as the papers take them."""
    return recipe is not None and (recipe in ("paper", "demo") or names_footage(recipe))
