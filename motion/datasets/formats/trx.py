"""TRX's class splits for few-shot episodes, of several public datasets."""

from collections.abc import Iterator
from pathlib import Path

from motion.datasets.downloads.lists import read_lines
from motion.datasets.downloads.repositories import Repository
from motion.datasets.formats.published import PublishedFormat
from motion.datasets.table import ClipTable


class Trx(PublishedFormat):
    """Lists with a line `class/clip` for each clip."""

    name = "trx"
    repository = Repository(
        title="TRX", folder="trx", clone="trx", list_folders=("splits",), sign="splits/ucf_ARN"
    )

    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        return self.read_one_split(paths, _read_list)


def _read_list(path: Path) -> Iterator[tuple[int, str, str]]:
    for line, (name, label) in read_lines(path, r"((.+)/.+)", example="class/clip"):
        yield line, name, label
