"""UCF-101's three official splits."""

import re
from collections.abc import Iterator
from pathlib import Path

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError
from motion.datasets.downloads.lists import Entry, merge_entries, read_lines
from motion.datasets.downloads.search import ListFolder
from motion.datasets.formats.published import Download, PublishedFormat
from motion.datasets.names import clip_name
from motion.datasets.table import ClipTable

N_SPLITS = 3
_CLASS_LINE = r"(\d+)\s+(\S+)"
# Only training lists give the class's number.
_CLIP_LINE = r"(([^/]+)/\S+)(?:\s+(\d+))?"


class Ucf101(PublishedFormat):
    """A folder with `classInd.txt`, and `trainlist01.txt` to `testlist03.txt`."""

    name = "ucf101"
    # A folder that has several publishers' lists at its top is read as this one's.
    priority = 1
    layout = {"lists": ListFolder("ucfTrainTestlist", endings=("classInd.txt", "testlist03.txt"))}
    download = Download(
        title="UCF-101",
        sign=re.compile(
            r"/(UCF-101/[^/]+/v_\w+_g\d\d_c\d\d[^/]*|UCF101\.rar|UCF101TrainTest[^/]*)$"
        ),
        lists_advice="UCF101TrainTestSplits-RecognitionTask.zip holds them.",
    )

    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        folder = paths["lists"]
        lines = read_lines(folder / "classInd.txt", _CLASS_LINE, example="1 Class")
        classes = {number: label for _, (number, label) in lines}
        clips = merge_entries(_read_entries(folder, classes), N_SPLITS)
        return ClipTable(clips, list(classes.values()))


def _read_entries(folder: Path, classes: dict[str, str]) -> Iterator[Entry]:
    """Labels come from the listed folder, since file names spell some classes differently."""
    labels = set(classes.values())
    for split in range(1, N_SPLITS + 1):
        for side in (TRAIN, TEST):
            path = folder / f"{side}list{split:02}.txt"
            lines = read_lines(path, _CLIP_LINE, example="Class/clip.avi")
            for line, (name, label, number) in lines:
                if label not in labels or (number and classes.get(number) != label):
                    raise InputError(f"{path}, line {line}: its class is not as in classInd.txt")
                yield Entry(path, line, clip_name(name), label, split, side)
