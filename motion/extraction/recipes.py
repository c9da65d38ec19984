"""Choose the recipe by which `motion extract` fills a store."""

from collections.abc import Sequence
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.store.manifest import ROOT
from motion.store.reader import read_contents
from motion.store.recipes import find_recipe, held_recipes, recorded_footage
from motion.streams.kinds import Stream
from motion.streams.recipe import Recipe, laid_over, load_recipe, names_footage
from motion.video.framing import Footage, Sensor


def streams_to_extract(
    store: Path,
    clips: Sequence[Clip],
    recipe: str | None,
    sensor: Sensor | None,
    strength: float | None,
) -> list[Stream]:
    """Return the streams that these clips get in this store. The rest are the command's options.

    A store goes on in its own recipe, of which a recipe file changes only what it names. The clips
    of a new store are measured, and it keeps their rate from then on. Nothing is written.
    """
    streams = read_contents(store).streams.values() if (store / ROOT).is_file() else []
    held = [stream for stream in streams if stream.is_motion]
    own = _only_recipe(held)
    chosen = None
    if recipe or not own:
        chosen = find_recipe(held, recipe or "default", sensor=sensor, strength=strength)
    if not chosen:
        chosen = _changed(store, held, own, recipe).of_sensor(sensor).at_strength(strength)
        chosen = _with_measured_footage(chosen, held, clips)
    return list(chosen.streams().values())


def _only_recipe(held: list[Stream]) -> Recipe | None:
    recipes = list(held_recipes(held))
    return recipes[0] if len(recipes) == 1 and len(recipes[0].streams()) == len(held) else None


def _changed(store: Path, held: list[Stream], own: Recipe | None, recipe: str | None) -> Recipe:
    """Return the store's `own` recipe, or that of a new store, as the option changes it."""
    if held and not (own or recipe):
        raise InputError(
            f"{store} holds several recipes; choose one with --recipe. "
            "`motion info` lists their settings."
        )
    if own:
        base = own.with_footage(own.footage and Footage())  # another sensor's is measured anew
    else:
        all_protected = bool(held) and all(stream.protected for stream in held)
        base = load_recipe("private" if all_protected else "default")
    return laid_over(base, recipe) if recipe else base


def _with_measured_footage(recipe: Recipe, held: list[Stream], clips: Sequence[Clip]) -> Recipe:
    if recipe.footage != Footage():
        return recipe
    if recorded := recorded_footage(held, recipe):
        return recipe.with_footage(recorded[0])
    from motion.video.probe import measure_footage

    return recipe.with_footage(measure_footage([x for x in clips if x.has_video], recipe))


def takes_any_rate(recipe: str | None) -> bool:
    """Tell whether `--recipe` asks for frames as they come, as the papers take them."""
    return recipe is not None and (recipe in ("paper", "demo") or names_footage(recipe))
