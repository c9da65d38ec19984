"""Work out a study's recipe, and the changes to config that make learners read it."""

from typing import Any

from motion.core.errors import InputError
from motion.streams.kinds import KINDS
from motion.streams.recipe import (
    RECIPES,
    Recipe,
    is_preset,
    load_recipe,
    names_footage,
    override_recipe,
    recipe_keys,
)
from motion.video.framing import FootageStats, Reading
from workflow.config.changes import apply_changes
from workflow.config.layers import merged
from workflow.config.schema import Config, Study

DottedKeys = dict[str, Any]  # config keys, such as `recipe.fps`, with their new values


def recipe_in_config(recipe: str) -> str | dict[str, Any]:
    """Return what config holds for `--recipe`: a preset's name, or the keys that a file names."""
    if is_preset(recipe):
        return recipe
    override_recipe(
        load_recipe("study"), recipe
    )  # raises now, so that a mistake is named with its file
    return recipe_keys(recipe)


def study_changes(config: Config, study: Study, stored: Recipe | None = None) -> DottedKeys:
    """Return the changes that make learners read a study's recipe, with those of `study_input`.

    Args:
        stored: What the study's `recipe` stands for in a store that exists already.
    """
    if stored is None:
        recipe = _requested_recipe(config, study)
    elif stored.footage or names_footage(study.recipe or {}):
        recipe = _with_file_reading(config, stored)
    else:
        recipe = _with_file_reading(config, stored.with_footage(FootageStats()))  # to be measured
    recipe = recipe.of_sensor(study.sensor).at_strength(study.strength)

    changes = {key: value for key, value in config.study_input.items() if key != "recipe"}
    if study.recipe or study.size:
        # What one study asks for wins over what `study_input` says of all studies' recipe.
        changes = without_sections(changes, "recipe")
    if study.size:
        sizes = {str(kind): {"size": study.size} for kind in recipe.streams()}
        recipe = override_recipe(recipe, sizes)
        changes |= dict.fromkeys(["features.study.size", "frames.size", "crop.rgb"], study.size)
    return recipe_changes(recipe) | changes


def dataset_reading(config: Config, dataset: str) -> Reading:
    """Return how a dataset's files are read: as its first study says, or else as config does."""
    for name, study in config.studies.items():
        if config.benchmark(study.dataset).dataset == dataset:
            changes = study_changes(config, study)
            reading = {f"recipe.{key}": changes["recipe"][key] for key in Reading.model_fields}
            for key, value in (changes | study.set).items():
                if key.startswith(tuple(reading)):
                    reading[key] = value
            return apply_changes(config, reading, {}, f"studies.{name}").recipe
    return config.recipe


def recipe_changes(recipe: Recipe) -> DottedKeys:
    """Return the changes that make learners read a recipe's streams whole, with no crop.

    RGB frames are as large as the largest that motion comes from.
    """
    streams = recipe.streams()
    largest = max(stream.source.size for stream in streams.values())
    changes: DottedKeys = {"recipe": recipe.model_dump(), "frames.size": largest}
    for kind in KINDS:
        changes[f"crop.{kind}"] = streams[kind].size if kind in streams else largest
    return changes


def without_sections(changes: DottedKeys, *sections: str) -> DottedKeys:
    """Return the changes that lie outside some top-level keys of config."""
    return {key: value for key, value in changes.items() if key.partition(".")[0] not in sections}


def _requested_recipe(config: Config, study: Study) -> Recipe:
    """Return the preset that a study names, or else the `study` recipe under the user's keys.

    The keys of `study_input` come first, and the study's own are laid over them.
    """
    shared_keys = config.study_input.get("recipe", {})
    if not isinstance(shared_keys, dict):
        raise InputError("study_input.recipe must hold a recipe's keys. A name goes in `recipe`.")
    if study.recipe and is_preset(study.recipe):
        return _with_file_reading(config, load_recipe(study.recipe)).with_footage(FootageStats())

    recipe = _with_file_reading(config, load_recipe(merged(RECIPES["study"], shared_keys)))
    if not study.recipe:
        return recipe
    dotted = {key: value for key, value in config.study_input.items() if key.startswith("recipe.")}
    if dotted:
        recipe = apply_changes(config, recipe_changes(recipe) | dotted, {}, "study_input").recipe
    return override_recipe(recipe, study.recipe)


def _with_file_reading(config: Config, recipe: Recipe) -> Recipe:
    """Add what config's own recipe says of the files, such as their sensor. It holds for any."""
    reading = config.recipe.model_dump(include=set(Reading.model_fields), exclude_defaults=True)
    return load_recipe(reading | recipe.model_dump(exclude_defaults=True))
