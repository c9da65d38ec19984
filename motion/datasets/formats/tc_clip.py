"""TC-CLIP's few-shot and validation lists, of several public datasets."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from motion.core.errors import InputError
from motion.datasets.downloads.lists import read_lines
from motion.datasets.downloads.repositories import Repository
from motion.datasets.formats.published import PublishedFormat
from motion.datasets.table import ClipTable
from motion.datasets.tables.spreadsheet import read_csv


class TcClip(PublishedFormat):
    """Lists with each clip's name and class number, and a CSV file that names the classes."""

    name = "tc_clip"
    repository = Repository(
        title="TC-CLIP",
        folder="tc_clip",
        clone="tc-clip",
        list_folders=("datasets_splits",),
        sign="datasets_splits/hmdb_splits",
    )

    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        rows = read_csv(self.labels_file(paths), required=["id", "name"])
        classes = {row.cells["id"]: row.cells["name"] for row in rows}
        read_list = partial(_read_list, classes=classes)
        return self.read_one_split(paths, read_list, list(classes.values()))


def _read_list(path: Path, classes: dict[str, str]) -> Iterator[tuple[int, str, str]]:
    for line, (name, number) in read_lines(path, r"(.+?)\s+(\d+)", example="clip.avi 0"):
        if number not in classes:
            raise InputError(f"{path}, line {line}: the labels have no class {number}")
        yield line, name, classes[number]
