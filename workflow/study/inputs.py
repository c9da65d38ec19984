"""Choose the streams that a study's learners read, from its videos or from a ready store."""

from contextlib import suppress
from typing import NamedTuple

from motion.core.errors import InputError
from motion.store.reading.choose import choose_streams
from motion.store.reading.recipes import find_recipe, recorded_footage
from motion.streams.kinds import Kind, Stream, protection_strength
from motion.streams.mhi import Mhi
from motion.streams.recipe import Recipe, load_legacy_recipe, private_recipe_for
from motion.video.framing import FootageStats
from motion.video.sensors.base import SensorName
from workflow.config.schema import Study
from workflow.config.study_recipes import (
    DottedKeys,
    recipe_changes,
    study_changes,
    without_sections,
)
from workflow.data.footage import choose_footage, footage_override, stored_streams
from workflow.data.planner import Planner


class LearnerInput(NamedTuple):
    """What a learner reads in a study.

    Attributes:
        changes: The config keys that its rows set.
        streams: The streams of motion that there are to read under those changes.
    """

    changes: DottedKeys
    streams: dict[Kind, Stream]

    @property
    def sensor(self) -> SensorName:
        """What filmed the clips."""
        return next(iter(self.streams.values())).sensor

    @property
    def strength(self) -> float | None:
        """The strength of the flow's protection, or None if it has none."""
        return protection_strength(self.streams.get("flow"))

    def protected(self, strength: float) -> "LearnerInput":
        """Return this input's flow as the private recipe stores it, at some strength."""
        flow = self.streams["flow"].source
        return self._with_recipe(private_recipe_for(flow).at_strength(strength))

    def unprotected(self) -> "LearnerInput":
        """Return this input's flow as it is before protection, with an MHI of the same shape."""
        flow = self.streams["flow"].source
        mhi = Mhi(frames=flow.frames, size=flow.size)
        return self._with_recipe(Recipe.of([flow]).model_copy(update={"mhi": mhi}))

    def describe(self) -> str:
        """Say what the streams are, as part of a sentence."""
        parts = []
        for stream in self.streams.values():
            title = f"protected {stream.title}" if stream.protected else stream.title
            height, width = stream.size
            parts.append(f"{stream.frames} frames of {title} at {width}x{height}")
        text = " and ".join(parts)
        rate = next(iter(self.streams.values())).rate
        return f"{text}, measured at {rate:g} frames a second" if rate else text

    def _with_recipe(self, recipe: Recipe) -> "LearnerInput":
        kept = without_sections(self.changes, "recipe", "crop", "frames")
        return LearnerInput(kept | recipe_changes(recipe), recipe.streams())


class InputChooser:
    """Chooses what the learners of one study read."""

    def __init__(self, planner: Planner, study: Study) -> None:
        self._planner = planner
        self._study = study
        self._names_recipe = bool(study.recipe or study.size) or study.strength is not None

    def choose(self, *, prefers_preset: bool) -> LearnerInput:
        """Return the study's recipe, or the preset's for a learner that prefers it.

        A study that names a recipe, a size or a strength gets no other. A ready store is read by
        the first recipe that it holds: one of those two, or else its only one.
        """
        candidates = [study_changes(self._planner.config, self._study)]
        if not self._names_recipe:
            candidates.insert(0 if prefers_preset else 1, self._preset_changes())
        store = self._planner.benchmarks.ready_store(self._study.dataset)
        if store:
            return self._from_store(store, candidates)
        return self._from_videos(candidates[0])

    def _preset_changes(self) -> DottedKeys:
        """Return the changes by which the preset's recipe suits the study's footage."""
        changes = footage_override(FootageStats())
        if self._study.sensor:
            changes["recipe.sensor"] = self._study.sensor
        return changes

    def _from_videos(self, changes: DottedKeys) -> LearnerInput:
        changes = self._as_stored_earlier() or changes
        footage = choose_footage(self._planner, self._study.dataset, self._recipe(changes))
        return self._input_of_footage(changes, footage)

    def _as_stored_earlier(self) -> DottedKeys | None:
        """Return the changes for what an earlier release stored under this study's recipe, if any.

        The same name or file meant other streams then, and their videos may be gone.
        """
        study = self._study
        if not study.recipe:
            return None
        stored = stored_streams(self._planner, study.dataset)
        if not stored:
            return None
        with suppress(InputError):  # the recipe may have meant nothing then
            changes = study_changes(self._planner.config, study, load_legacy_recipe(study.recipe))
            wanted = list(self._input(changes).streams.values())
            for footage in [None, *recorded_footage(stored, wanted[0])]:
                if all(stream.with_footage(footage) in stored for stream in wanted):
                    return changes
        return None

    def _from_store(self, store: str, candidates: list[DottedKeys]) -> LearnerInput:
        stored = choose_streams(store, self._planner.benchmarks.contents(store), None)
        for changes in [*candidates, *self._store_candidates(stored)]:
            with suppress(InputError):  # the study's `set` may suit only another recipe
                found = self._find_in_store(changes, stored)
                if found:
                    return found
        return self._input(candidates[0])  # planning refuses it, and says how the store differs

    def _store_candidates(self, stored: list[Stream]) -> list[DottedKeys]:
        """Return the changes for a recipe that the store itself suggests, if there is one."""
        study = self._study
        if study.recipe:
            # This is how `motion extract` took the same name or file.
            recipe = find_recipe(stored, study.recipe, sensor=study.sensor, strength=study.strength)
            return [study_changes(self._planner.config, study, recipe)] if recipe else []
        has_one_recipe = len({stream.kind for stream in stored}) == len(stored)
        sensor_fits = all(study.sensor in (None, stream.sensor) for stream in stored)
        if has_one_recipe and sensor_fits and not self._names_recipe:
            return [recipe_changes(Recipe.of(stored))]
        return []

    def _find_in_store(self, changes: DottedKeys, stored: list[Stream]) -> LearnerInput | None:
        """Return the input of some changes, if the store holds it. It may lack whole kinds."""
        recipe = self._recipe(changes)
        footages = [recipe.footage]
        if recipe.needs_measuring:  # it is left open, so whatever the store records will do
            footages = [*recorded_footage(stored, recipe), None]
        stored_kinds = {stream.kind for stream in stored}
        for footage in footages:
            wanted = self._input_of_footage(changes, footage)
            streams = {kind: s for kind, s in wanted.streams.items() if kind in stored_kinds}
            if streams and all(stream in stored for stream in streams.values()):
                return LearnerInput(wanted.changes, streams)
        return None

    def _input(self, changes: DottedKeys) -> LearnerInput:
        return self._apply(self._with_study_set(changes))

    def _input_of_footage(self, changes: DottedKeys, footage: FootageStats | None) -> LearnerInput:
        """Return the input of some changes, whose streams record this footage."""
        # Keys are applied in order, and no later one may undo these.
        last = footage_override(footage)
        changes = self._with_study_set(changes)
        first = {key: value for key, value in changes.items() if key not in last}
        return self._apply(first | last)

    def _recipe(self, changes: DottedKeys) -> Recipe:
        return self._planner.varied(self._with_study_set(changes), {}, "config").config.recipe

    def _apply(self, changes: DottedKeys) -> LearnerInput:
        config = self._planner.varied(changes, {}, "config").config
        return LearnerInput(changes, config.recipe.streams())

    def _with_study_set(self, changes: DottedKeys) -> DottedKeys:
        """Lay the study's own `set` over some changes."""
        user_keys = self._planner.config.study_input | self._study.set
        if any(key.startswith("frames") for key in user_keys):
            # The crop was made to fit our own size of frames, and may not fit the user's.
            changes = {key: value for key, value in changes.items() if key != "crop.rgb"}
        return changes | self._study.set
