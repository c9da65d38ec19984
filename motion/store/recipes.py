"""Find a recipe among the streams that a store holds.

A stream records the footage that its store began with, which a recipe leaves open. Stores of
earlier releases record none, and crop the picture where their recipe did not say otherwise.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product

from motion.core.errors import InputError
from motion.streams.kinds import KINDS, Kind, Stream
from motion.streams.recipe import (
    Recipe,
    RecipeLike,
    load_recipe,
    load_released_recipe,
    names_footage,
    override_recipe,
)
from motion.video.framing import Footage, Framing
from motion.video.sensors.base import SensorName


def held_recipes(held: Collection[Stream]) -> Iterator[Recipe]:
    """Yield each recipe that can be put together from a store's streams, one of each kind."""
    for framing in {tuple(stream.framing().values()): stream.framing() for stream in held}.values():
        alike = [stream for stream in held if stream.framing() == framing]
        by_kind = [[stream for stream in alike if stream.kind == kind] for kind in KINDS]
        for streams in product(*filter(None, by_kind)):
            with suppress(InputError):  # as for protected flow beside an MHI
                yield Recipe.of(streams)


def recorded_footage(held: Collection[Stream], framing: Framing) -> list[Footage]:
    """Return what the streams that read files as `framing` does record. Those with a rate lead."""
    alike = [stream for stream in held if stream.reading() == framing.reading()]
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
    """Return the `wanted` recipe as a store holds it, or None if it does not.

    A file stands for itself over the defaults, or else for the recipe that agrees with all of its
    keys. `only` is the one kind that must be there. `sensor` and `strength` change what is wanted.

    Raises `InputError` if several recipes agree with a file.
    """

    def held_forms(base: Recipe | None) -> list[Recipe]:
        try:
            recipe = override_recipe(base, wanted) if base else load_released_recipe(wanted)
            recipe = recipe.of_sensor(sensor).at_strength(strength)
        except InputError:  # it suits another base. If it suits none, the caller says why
            return []
        footages: list[Footage | None] = [recipe.footage]
        if base is None:
            footages = [None] if recipe.footage is None else []
        elif recipe.footage == Footage():
            footages = [*recorded_footage(held, recipe), *([] if is_fixed else [None])]
        elif not is_fixed and recipe.footage is None:
            footages = [None, *recorded_footage(held, recipe)]
        return [x for x in map(recipe.with_footage, footages) if _is_held(x, held, only)]

    is_fixed = names_footage(wanted)
    if exact := held_forms(load_recipe("default")) or held_forms(None):
        return exact[0]
    agreeing = {_streams(x, only): x for base in held_recipes(held) for x in held_forms(base)}
    if len(agreeing) > 1:
        raise InputError(
            "several of the store's recipes agree with this one. Name the keys in which they "
            "differ: `motion info` lists their settings."
        )
    return next(iter(agreeing.values()), None)


def _streams(recipe: Recipe, only: Kind | None) -> tuple[Stream, ...]:
    return tuple(stream for stream in recipe.streams().values() if only in (None, stream.kind))


def _is_held(recipe: Recipe, held: Collection[Stream], only: Kind | None) -> bool:
    streams = _streams(recipe, only)
    return bool(streams) and all(stream in held for stream in streams)
