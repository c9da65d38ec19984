"""Find a recipe among the streams that a store holds.

A stream records the footage that its store began with, which a recipe leaves open. Stores of
earlier releases record none, and crop the picture where their recipe did not say otherwise.
"""

from collections.abc import Collection, Iterator
from itertools import product

from motion.core.errors import InputError
from motion.streams.kinds import KINDS, Kind, Stream
from motion.streams.recipe import (
    Recipe,
    RecipeLike,
    load_legacy_recipe,
    load_recipe,
    names_footage,
    override_recipe,
)
from motion.video.framing import FootageStats, Framing
from motion.video.sensors.base import SensorName


def held_recipes(held: Collection[Stream]) -> Iterator[Recipe]:
    """Yield each recipe that can be put together from a store's streams, one of each kind."""
    framings = []
    for stream in held:
        if stream.resolved_framing() not in framings:
            framings.append(stream.resolved_framing())

    for framing in framings:
        alike = [stream for stream in held if stream.resolved_framing() == framing]
        by_kind = [[stream for stream in alike if stream.kind == kind] for kind in KINDS]
        choices = [streams for streams in by_kind if streams]
        for combination in product(*choices):
            try:
                recipe = Recipe.of(combination)
            except InputError:  # no recipe has these together, such as protected flow and an MHI
                continue
            yield recipe


def recorded_footage(held: Collection[Stream], framing: Framing) -> list[FootageStats]:
    """Return each footage that is recorded by the streams which read files as `framing` does.

    Those with a frame rate come first.
    """
    alike = [stream for stream in held if stream.resolved_reading() == framing.resolved_reading()]
    recorded = dict.fromkeys(stream.footage for stream in alike if stream.footage)
    return sorted(recorded, key=lambda footage: footage.fps is None)


def find_recipe(
    held: Collection[Stream],
    wanted: RecipeLike,
    *,
    only: Kind | None = None,
    sensor: SensorName | None = None,
    strength: float | None = None,
) -> Recipe | None:
    """Return a recipe as a store holds it, or None if it does not.

    The keys that `wanted` leaves out are taken to have today's defaults, or else those of an
    earlier release, or else whatever values the store's streams have.

    Args:
        held: The store's streams.
        wanted: A preset's name, a YAML file or a dict.
        only: The one kind of stream that must be there. None asks for all of the recipe's.
        sensor: Another sensor than the recipe's.
        strength: Another strength of protection than the recipe's.

    Raises:
        InputError: Several of the store's recipes agree with all keys of `wanted`.
    """
    is_footage_named = names_footage(wanted)

    def find_over(base: Recipe | None) -> list[Recipe]:
        """Return the held forms of `wanted` over a base. None stands for the released defaults."""
        try:
            recipe = override_recipe(base, wanted) if base else load_legacy_recipe(wanted)
            recipe = recipe.of_sensor(sensor).at_strength(strength)
        except InputError:  # it suits another base. If it suits none, the caller says why
            return []
        if base is None:
            footages: list[FootageStats | None] = [None] if recipe.footage is None else []
        else:
            footages = _possible_footage(held, recipe, is_footage_named)
        forms = [recipe.with_footage(footage) for footage in footages]
        return [form for form in forms if _is_held(form, held, only)]

    over_defaults = find_over(load_recipe("default")) or find_over(None)
    if over_defaults:
        return over_defaults[0]

    agreeing = {}
    for base in held_recipes(held):
        for recipe in find_over(base):
            agreeing[_needed_streams(recipe, only)] = recipe
    if len(agreeing) > 1:
        raise InputError(
            "several of the store's recipes agree with this one. Name the keys in which they "
            "differ: `motion info` lists their settings."
        )
    return next(iter(agreeing.values()), None)


def _possible_footage(
    held: Collection[Stream], recipe: Recipe, is_named: bool
) -> list[FootageStats | None]:
    """Return the footage that a recipe's stored streams may record, the most fitting first.

    `is_named` says that the user chose the recipe's footage, or chose that there is none.
    """
    if recipe.needs_measuring:
        recorded = recorded_footage(held, recipe)
        return [*recorded] if is_named else [*recorded, None]
    if recipe.footage is None and not is_named:
        return [None, *recorded_footage(held, recipe)]
    return [recipe.footage]


def _needed_streams(recipe: Recipe, only: Kind | None) -> tuple[Stream, ...]:
    return tuple(stream for stream in recipe.streams().values() if only in (None, stream.kind))


def _is_held(recipe: Recipe, held: Collection[Stream], only: Kind | None) -> bool:
    streams = _needed_streams(recipe, only)
    return bool(streams) and all(stream in held for stream in streams)
