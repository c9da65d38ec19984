"""BORIS's projects, and its exports of events."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from motion.core.errors import a_few
from motion.datasets.annotations.boris.export import read_export
from motion.datasets.annotations.boris.observation import NO_SUBJECT
from motion.datasets.annotations.boris.project import PROJECT_SUFFIXES, read_project
from motion.datasets.annotations.boris.sheets import is_export
from motion.datasets.annotations.files import has_suffix
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.videos import media_name
from motion.datasets.formats.annotated import AnnotationFormat


class Boris(AnnotationFormat):
    """A behaviour is a class. An export counts only for observations that no project has."""

    name = "boris"
    option_keys = ("subject",)
    own_suffixes = PROJECT_SUFFIXES
    track_kind = "subject"
    person_column = "subject"
    nobody = NO_SUBJECT

    @classmethod
    def is_export(cls, file: Path) -> bool:
        return is_export(file)

    def read_intervals(self, files: list[Path]) -> Iterable[Interval]:
        projects = [file for file in files if has_suffix(file, PROJECT_SUFFIXES)]
        observations = [found for file in projects for found in read_project(file, self.notes)]
        known = {
            (observation.name, media_name(medium.address))
            for observation in observations
            for medium in observation.media
        }
        for file in files:
            if file not in projects:
                observations += read_export(file, self.finder, known)

        unfilmed = {repr(found.name): None for found in observations if not found.media}
        if unfilmed:
            self.notes.append(
                f"{len(unfilmed):,} observation(s) have no video, as live ones do, and are left "
                f"out: {a_few(unfilmed)}"
            )
        intervals: list[Interval] = []
        for observation in observations:
            intervals += observation.intervals(self.finder, self.notes)
        self._note_repeats(intervals)
        return intervals

    def _note_repeats(self, intervals: list[Interval]) -> None:
        observations = defaultdict[Path, set[str]](set)
        for interval in intervals:
            observations[interval.video].add(interval.attributes["observation"])
        repeated = [video.name for video, names in observations.items() if len(names) > 1]
        if repeated:
            self.notes.append(
                f"{len(repeated):,} video(s) are in several observations, and have the events of "
                f"all: {a_few(repeated)}"
            )
