"""Choose the streams that a study's learners read."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from motion.errors import InputError
from motion.framing import Reading, Sensor
from motion.recipe import RECIPES, Recipe, load_recipe, protecting
from motion.store.reader import chosen_streams
from motion.streams import KINDS, FlowStream, Kind, Mhi, Stream
from workflow.config.layers import merged
from workflow.config.schema import Config, Study
from workflow.planner import Planner

Changes = dict[str, Any]  # dotted config keys


class StudyInput(NamedTuple):
    changes: Changes
    streams: dict[Kind, Stream]  # of motion, that there are to read

    @property
    def sensor(self) -> Sensor:
        return next(iter(self.streams.values())).sensor

    @property
    def strength(self) -> float | None:
        flow = self.streams.get("flow")
        return (
            flow.protection.strength if isinstance(flow, FlowStream) and flow.protection else None
        )

    def at_strength(self, strength: float | None) -> "StudyInput":
        """Return this input's flow as the private recipe stores it, or else bare, with an MHI."""
        flow = self.streams["flow"].source
        recipe = protecting(flow).at_strength(strength)
        if strength is None:
            mhi = Mhi(frames=flow.frames, size=flow.size)
            recipe = Recipe.of([flow]).model_copy(update={"mhi": mhi})
        kept = {
            k: x for k, x in self.changes.items() if not k.startswith(("recipe", "crop", "frames"))
        }
        return StudyInput(kept | _reading(recipe), recipe.streams())

    def describe(self) -> str:
        return " and ".join(
            f"{s.frames} frames of {'protected ' * s.protected}{s.title} at {s.size[1]}x{s.size[0]}"
            for s in self.streams.values()
        )


def recipe_in_config(recipe: str) -> str | dict[str, Any]:
    """Return what config holds for `--recipe`: a preset's name, or a file's keys."""
    return recipe if recipe in RECIPES else load_recipe(recipe).model_dump(mode="json")


def study_input(planner: Planner, study: Study, presets_recipe: bool) -> StudyInput:
    """Return the study's recipe, or else the `presets_recipe` for a learner that needs it.

    A ready store is read by the first recipe that it holds: one of those, or else its only one.
    A study that names a recipe or a size gets no other.
    """

    def tried(changes: Changes) -> StudyInput:
        if any(key.startswith("frames") for key in planner.config.study_input | study.set):
            changes = {key: x for key, x in changes.items() if key != "crop.rgb"}
        changes = changes | study.set
        return StudyInput(changes, planner.varied(changes, {}, "config").config.recipe.streams())

    store, named = planner.benchmarks.ready_store(study.dataset), study.recipe or study.size
    named = named or study.strength is not None
    usual = [_by_study(planner.config, study)]
    if not named:
        usual.insert(
            0 if presets_recipe else 1, {"recipe.sensor": study.sensor} if study.sensor else {}
        )
    if not store:
        return tried(usual[0])
    held = chosen_streams(store, planner.benchmarks.contents(store), None)
    kinds = {stream.kind for stream in held}
    any_recipe = not named and all(study.sensor in (None, stream.sensor) for stream in held)
    for changes in [*usual, *(_by_store(held) if any_recipe else [])]:
        with suppress(InputError):  # the study's `set` may suit only another recipe
            streams = {kind: s for kind, s in tried(changes).streams.items() if kind in kinds}
            if streams and all(stream in held for stream in streams.values()):
                return tried(changes)._replace(streams=streams)
    return tried(usual[0])  # planning refuses it, and says how the store differs


def _by_study(config: Config, study: Study) -> Changes:
    changes = dict(config.study_input)
    own = changes.pop("recipe", {})
    if not isinstance(own, dict):
        raise InputError("study_input.recipe must hold a recipe's keys. A name goes in `recipe`.")
    recipe = load_recipe(study.recipe or merged(RECIPES["study"], own))
    # What the files hold is the same for any recipe.
    known = config.recipe.model_dump(include=set(Reading.model_fields), exclude_defaults=True)
    recipe = load_recipe(known | recipe.model_dump(exclude_defaults=True))
    recipe = recipe.of_sensor(study.sensor).at_strength(study.strength)
    if study.recipe or study.size:
        changes = {key: x for key, x in changes.items() if not key.startswith(("crop", "recipe"))}
    if study.size:
        sizes = {str(kind): {"size": study.size} for kind in recipe.streams()}
        recipe = load_recipe(merged(recipe.model_dump(), sizes))
        changes |= dict.fromkeys(["features.study.size", "frames.size", "crop.rgb"], study.size)
    return _reading(recipe) | changes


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
