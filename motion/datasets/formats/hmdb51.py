"""HMDB-51's three official splits."""

import re
from collections.abc import Iterator
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED
from motion.core.errors import InputError
from motion.datasets.downloads.lists import Entry, merge_entries, read_lines
from motion.datasets.downloads.search import ListFolder
from motion.datasets.formats.published import Download, PublishedFormat
from motion.datasets.names import clip_name
from motion.datasets.table import ClipTable

N_SPLITS = 3
_CLIP_LINE = r"(.+?)\s+([012])"
_SIDES = {"0": UNUSED, "1": TRAIN, "2": TEST}


class Hmdb51(PublishedFormat):
    """A folder with a list for each class and split, such as `walk_test_split1.txt`."""

    name = "hmdb51"
    layout = {"lists": ListFolder("testTrainMulti_7030_splits", endings=("_test_split3.txt",))}
    download = Download(
        title="HMDB-51",
        # It unpacks to bare class folders. A folder `videos/` of them was arranged by its user.
        sign=re.compile(
            r"(/hmdb51_(org|sta)(\.rar)?|/test_train_splits\.rar|(?<!/videos)/flic_flac/"
            r"[^/]+_flic_flac_[a-z]_[cn]m_np[^/]+|/flic_flac\.rar)$"
        ),
        lists_advice="test_train_splits.rar holds them.",
    )

    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        folder = paths["lists"]
        lists = folder.glob("[!.]*_test_split[123].txt")
        classes = sorted({path.name.rpartition("_test_split")[0] for path in lists})
        if not classes:
            raise InputError(f"{folder} holds no lists such as walk_test_split1.txt")
        return ClipTable(merge_entries(_read_entries(folder, classes), N_SPLITS), classes)


def _read_entries(folder: Path, classes: list[str]) -> Iterator[Entry]:
    for label in classes:
        for split in range(1, N_SPLITS + 1):
            path = folder / f"{label}_test_split{split}.txt"
            for line, (name, tag) in read_lines(path, _CLIP_LINE, example="clip.avi 1"):
                yield Entry(path, line, f"{label}/{clip_name(name)}", label, split, _SIDES[tag])
