"""ELAN's documents, and its exports as tab-delimited text."""

from collections.abc import Iterable
from pathlib import Path

from motion.core.errors import a_few
from motion.datasets.annotations.elan.document import DOCUMENT_SUFFIXES, read_document
from motion.datasets.annotations.elan.export import is_export, read_export
from motion.datasets.annotations.files import has_suffix
from motion.datasets.annotations.intervals import Interval, note_unmarked
from motion.datasets.formats.annotated import AnnotationFormat


class Elan(AnnotationFormat):
    """An annotation's value is its class. An export counts only for videos with no document."""

    name = "elan"
    option_keys = ("tier",)
    own_suffixes = DOCUMENT_SUFFIXES
    person_column = "participant"
    nobody = "No participant"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        """A file that the user names may be an export with no tiers' names, too."""
        return (path.is_file() and is_export(path, strict=False)) or super().recognises(path)

    @classmethod
    def is_export(cls, file: Path) -> bool:
        return is_export(file, strict=True)

    def read_intervals(self, files: list[Path]) -> Iterable[Interval]:
        documents = [file for file in files if has_suffix(file, DOCUMENT_SUFFIXES)]
        intervals: list[Interval] = []
        for file in documents:
            intervals += read_document(file, self.finder, self.notes)
        marked = {interval.file for interval in intervals}
        unmarked = [file.name for file in documents if file not in marked]
        note_unmarked("document", unmarked, self.notes)
        labelled = {interval.video for interval in intervals}
        document_names = {file.with_suffix("") for file in documents}

        passed_over = []
        for file in files:
            if file in documents:
                continue
            if file.with_name(file.stem.removesuffix(".eaf")) in document_names:
                passed_over.append(file.name)
                continue
            exported = list(read_export(file, self.finder))
            # Beside documents, an export whose video is unknown is taken for one of theirs.
            left_out = labelled.union(self.finder.missing) if documents else set()
            kept = [interval for interval in exported if interval.video not in left_out]
            if not kept:
                passed_over.append(file.name)
            intervals += kept
        if passed_over and documents:
            self.notes.append(
                f"{len(passed_over):,} export(s) are taken for copies of the .eaf files, and are "
                f"left out: {a_few(passed_over)}"
            )
        return intervals
