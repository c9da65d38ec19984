"""Choose the streams that a study's learners read."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from motion.core.errors import InputError
from motion.store.reader import chosen_streams
from motion.store.recipes import find_recipe, recorded_footage
from motion.streams.kinds import KINDS, Kind, Stream, protection_strength
from motion.streams.mhi import Mhi
from motion.streams.recipe import (
    RECIPES,
    Recipe,
    is_preset,
    load_recipe,
    load_released_recipe,
    names_footage,
    override_recipe,
    private_recipe_for,
    recipe_keys,
)
from motion.video.framing import Footage, Reading
from motion.video.sensors.base import SensorName
from workflow.config.layers import merged, varied
from workflow.config.schema import Config, Study
from workflow.data.footage import footage_change, footage_for, own_streams
from workflow.data.planner import Planner

Changes = dict[str, Any]  # dotted config keys


class StudyInput(NamedTuple):
    changes: Changes
    streams: dict[Kind, Stream]  # of motion, that there are to read

    @property
    def sensor(self) -> SensorName:
        return next(iter(self.streams.values())).sensor

    @property
    def strength(self) -> float | None:
        return protection_strength(self.streams.get("flow"))

    def at_strength(self, strength: float | None) -> "StudyInput":
        """Return this input's flow as the private recipe stores it, or else bare, with an MHI."""
        flow = self.streams["flow"].source
        recipe = private_recipe_for(flow).at_strength(strength)
        if strength is None:
            mhi = Mhi(frames=flow.frames, size=flow.size)
            recipe = Recipe.of([flow]).model_copy(update={"mhi": mhi})
        kept = {
            k: x for k, x in self.changes.items() if not k.startswith(("recipe", "crop", "frames"))
        }
        return StudyInput(kept | _reading(recipe), recipe.streams())

    def describe(self) -> str:
        streams = " and ".join(
            f"{s.frames} frames of {'protected ' * s.protected}{s.title} at {s.size[1]}x{s.size[0]}"
            for s in self.streams.values()
        )
        rate = next(iter(self.streams.values())).rate
        return f"{streams}, measured at {rate:g} frames a second" if rate else streams


def recipe_in_config(recipe: str) -> str | dict[str, Any]:
    """Return what config holds for `--recipe`: a preset's name, or the keys that a file names."""
    if is_preset(recipe):
        return recipe
    override_recipe(load_recipe("study"), recipe)  # a mistake is named with its file
    return recipe_keys(recipe)


def study_input(planner: Planner, study: Study, presets_recipe: bool) -> StudyInput:
    """Return the study's recipe, or else the `presets_recipe` for a learner that needs it.

    A ready store is read by the first recipe that it holds: one of those, or else its only one.
    A study that names a recipe or a size gets no other.
    """
    named = bool(study.recipe or study.size or study.strength is not None)
    usual = [_by_study(planner.config, study)]
    if not named:
        presets = footage_change(Footage())
        presets |= {"recipe.sensor": study.sensor} if study.sensor else {}
        usual.insert(0 if presets_recipe else 1, presets)
    if store := planner.benchmarks.ready_store(study.dataset):
        held = chosen_streams(store, planner.benchmarks.contents(store), None)
        return _from_store(planner, study, held, usual, named)
    return _from_videos(planner, study, usual[0])


def _from_videos(planner: Planner, study: Study, changes: Changes) -> StudyInput:
    """A folder of an earlier release goes on with what its recipe meant there."""
    if study.recipe and (held := own_streams(planner, study.dataset)):
        with suppress(InputError):
            earlier = _by_study(planner.config, study, load_released_recipe(study.recipe))
            earliers = _tried(planner, study, earlier).streams.values()
            footages = [None, *recorded_footage(held, next(iter(earliers)))]
            if any(all(x.with_footage(y) in held for x in earliers) for y in footages):
                changes = earlier
    footage = footage_for(planner, study.dataset, _recipe(planner, study, changes))
    return _tried(planner, study, changes, footage_change(footage))


def _from_store(
    planner: Planner, study: Study, held: list[Stream], usual: list[Changes], named: bool
) -> StudyInput:
    kinds, candidates = {stream.kind for stream in held}, list(usual)
    if study.recipe:  # as `motion extract` took it
        found = find_recipe(held, study.recipe, sensor=study.sensor, strength=study.strength)
        candidates += [_by_study(planner.config, study, found)] if found else []
    if not named and all(study.sensor in (None, stream.sensor) for stream in held):
        candidates += _by_store(held)
    for changes in candidates:
        with suppress(InputError):  # the study's `set` may suit only another recipe
            recipe = _recipe(planner, study, changes)
            is_open = recipe.footage == Footage()
            for footage in [*recorded_footage(held, recipe), None] if is_open else [recipe.footage]:
                tried = _tried(planner, study, changes, footage_change(footage))
                streams = {kind: x for kind, x in tried.streams.items() if kind in kinds}
                if streams and all(stream in held for stream in streams.values()):
                    return tried._replace(streams=streams)
    return _tried(planner, study, usual[0])  # planning refuses it, and says how the store differs


def _tried(
    planner: Planner, study: Study, changes: Changes, last: Changes | None = None
) -> StudyInput:
    """Return the input that some changes give, under the study's own `set` and the `last` ones."""
    if any(key.startswith("frames") for key in planner.config.study_input | study.set):
        changes = {key: x for key, x in changes.items() if key != "crop.rgb"}
    changes = changes | study.set
    changes = {key: x for key, x in changes.items() if key not in (last or {})} | (last or {})
    return StudyInput(changes, planner.varied(changes, {}, "config").config.recipe.streams())


def _recipe(planner: Planner, study: Study, changes: Changes) -> Recipe:
    return planner.varied(_tried(planner, study, changes).changes, {}, "config").config.recipe


def _by_study(config: Config, study: Study, recipe: Recipe | None = None) -> Changes:
    """Return the changes that make learners read a `recipe`, which is by default the study's."""
    changes = dict(config.study_input)
    changes.pop("recipe", None)
    if recipe and not recipe.footage and not names_footage(study.recipe or {}):
        recipe = recipe.with_footage(Footage())
    recipe = _with_reading(config, recipe) if recipe else _own_recipe(config, study)
    recipe = recipe.of_sensor(study.sensor).at_strength(study.strength)
    if study.recipe or study.size:
        changes = {key: x for key, x in changes.items() if not key.startswith(("crop", "recipe"))}
    if study.size:
        recipe = override_recipe(
            recipe, {str(kind): {"size": study.size} for kind in recipe.streams()}
        )
        changes |= dict.fromkeys(["features.study.size", "frames.size", "crop.rgb"], study.size)
    return _reading(recipe) | changes


def _own_recipe(config: Config, study: Study) -> Recipe:
    """Return the preset that a study names, or the `study` recipe under the keys that it names."""
    own = config.study_input.get("recipe", {})
    if not isinstance(own, dict):
        raise InputError("study_input.recipe must hold a recipe's keys. A name goes in `recipe`.")
    if study.recipe and is_preset(study.recipe):
        return _with_reading(config, load_recipe(study.recipe)).with_footage(Footage())
    recipe = _with_reading(config, load_recipe(merged(RECIPES["study"], own)))
    if not study.recipe:
        return recipe
    dotted = {key: x for key, x in config.study_input.items() if key.startswith("recipe.")}
    if dotted:
        recipe = varied(config, _reading(recipe) | dotted, {}, "study_input").recipe
    return override_recipe(recipe, study.recipe)


def _with_reading(config: Config, recipe: Recipe) -> Recipe:
    """What the files hold is the same for any recipe."""
    known = config.recipe.model_dump(include=set(Reading.model_fields), exclude_defaults=True)
    return load_recipe(known | recipe.model_dump(exclude_defaults=True))


def _by_store(held: list[Stream]) -> Iterator[Changes]:
    if len({stream.kind for stream in held}) == len(held):
        yield _reading(Recipe.of(held))


def _reading(recipe: Recipe) -> Changes:
    """Nothing is cropped, and RGB frames are as large as the largest that motion comes from."""
    streams = recipe.streams()
    largest = max(stream.source.size for stream in streams.values())
    sizes = dict.fromkeys(KINDS, largest) | {kind: stream.size for kind, stream in streams.items()}
    crops = {f"crop.{kind}": size for kind, size in sizes.items()}
    return {"recipe": recipe.model_dump(), "frames.size": largest, **crops}
