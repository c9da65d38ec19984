"""Label Studio's JSON."""

from collections.abc import Iterable
from pathlib import Path

from motion.datasets.annotations.files import has_suffix
from motion.datasets.annotations.intervals import Interval, note_unmarked
from motion.datasets.annotations.label_studio.regions import RegionReader
from motion.datasets.annotations.label_studio.tasks import choose_annotations, is_export, read_tasks
from motion.datasets.formats.annotated import AnnotationFormat


class LabelStudio(AnnotationFormat):
    """A region's label is its class, and the name of its control tag is its tier."""

    name = "label-studio"
    option_keys = ("tier", "frame_rate")

    @classmethod
    def recognises(cls, path: Path) -> bool:
        """Any JSON file that the user names is read, so that a message says what it lacks."""
        return (path.is_file() and has_suffix(path, (".json",))) or super().recognises(path)

    @classmethod
    def is_export(cls, file: Path) -> bool:
        return is_export(file)

    def read_intervals(self, files: list[Path]) -> Iterable[Interval]:
        tasks = [task for file in files for task in read_tasks(file)]
        regions = RegionReader(self.finder, self.options.get("frame_rate"))
        unmarked = []
        for task, annotation in choose_annotations(tasks, self.notes):
            intervals = list(regions.read(task, annotation))
            if not intervals:
                unmarked.append(task.position)
            yield from intervals
        note_unmarked("task", unmarked, self.notes)
        self.notes += regions.notes()
