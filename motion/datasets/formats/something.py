"""The JSON lists of Something-Something v2, and those of Something-Else."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError
from motion.core.files import read_json
from motion.datasets.downloads.repositories import Repository
from motion.datasets.downloads.search import ListFile
from motion.datasets.formats.published import Download, PublishedFormat
from motion.datasets.table import ClipTable

_TELLING_KEYS = ('"id"', '"template"')
# Qualcomm cuts its archive into parts that have no extension.
_ARCHIVE_PART = re.compile(r"20bn-something-something-v2-\d\d")


class SomethingSomething(PublishedFormat):
    """Lists with each clip's id and template, and a file that numbers the classes."""

    name = "something"
    # Both papers test on the validation list, so the test list is not read.
    layout = {
        TRAIN: ListFile(
            default_path="labels/train.json",
            unique_name="something-something-v2-train.json",
            common_names=("train.json",),
            words=_TELLING_KEYS,
        ),
        TEST: ListFile(
            default_path="labels/validation.json",
            unique_name="something-something-v2-validation.json",
            common_names=("validation.json",),
            words=_TELLING_KEYS,
        ),
        "labels": ListFile(
            default_path="labels/labels.json",
            unique_name="something-something-v2-labels.json",
            common_names=("labels.json",),
            words=("something",),
        ),
    }
    download = Download(
        title="Something-Something v2",
        sign=re.compile(
            r"/20bn-something-something-(v2(-\d\d)?(\.zip)?|download-package-labels\.zip)$"
        ),
        lists_advice="20bn-something-something-download-package-labels.zip holds them.",
    )
    repository = Repository(
        title="Something-Else",
        folder="something_else",
        clone="something_else",
        list_folders=("code/dataset_splits", "dataset_splits"),
        sign="code/dataset_splits/fewshot",
    )

    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        classes = _read_classes(self.labels_file(paths))
        return self.read_one_split(paths, partial(_read_list, classes=set(classes)), classes)

    def is_archive(self, name: str) -> bool:
        return super().is_archive(name) or bool(_ARCHIVE_PART.fullmatch(name))


def _read_classes(path: Path) -> list[str]:
    numbers = read_json(path)
    try:
        return sorted(numbers, key=lambda name: int(numbers[name]))
    except (TypeError, ValueError):
        raise InputError(f"{path} does not map class names to numbers") from None


def _read_list(path: Path, classes: set[str]) -> Iterator[tuple[int, str, str]]:
    """A clip's class is its template, without brackets. Its `label` has the objects filled in."""
    for number, entry in enumerate(read_json(path), 1):
        try:
            name = str(entry["id"])
            label = re.sub(r"[][]", "", entry["template"])
        except (KeyError, TypeError):
            raise InputError(f"{path}: entry {number} needs an `id` and a `template`") from None
        if label not in classes:
            raise InputError(
                f"{path}: entry {number} has the class {label!r}, which the labels lack"
            )
        yield number, name, label
