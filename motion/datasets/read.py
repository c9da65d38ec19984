"""Read the dataset that a command is pointed at, with no config to describe it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from motion.core.errors import InputError, a_few
from motion.datasets.formats import all_formats
from motion.datasets.formats.base import Format
from motion.datasets.formats.class_folders import ClassFolders
from motion.datasets.formats.clips_csv import ClipsCsv
from motion.datasets.formats.recognition import recognise_download
from motion.datasets.names import CLIP_SUFFIXES
from motion.datasets.settings import Dataset
from motion.datasets.table import ClipTable
from motion.store.records.inventory import Inventory
from motion.video.folders.archives import is_archive
from motion.video.logs.layout import is_thermal_log
from motion.video.sensors.base import Reading


def read_path(path: Path, keep: Sequence[str] = (), **keys: Any) -> ClipTable:
    """Read the dataset at a path, and find its footage.

    Args:
        path: A file that lists clips, a dataset's folder, or a folder of videos.
        keep: The attribute values that stay as they are written.
        **keys: Its other keys, as config has them, such as `subject`.
    """
    dataset = dataset_at(path).with_options({"keep": list(keep), **keys}, path)
    return read_dataset(dataset, inventory=None)


def read_dataset(
    dataset: Dataset, inventory: Inventory | None, reading: Callable[[], Reading] = Reading
) -> ClipTable:
    """Do as `read_path` does, for a dataset that `dataset_at` has recognised already.

    Args:
        dataset: The dataset.
        inventory: The store that was extracted from it, which stands in for deleted videos.
        reading: Gives the recipe's settings for the files.
    """
    reader = replace(dataset.reader(Path(str(dataset.root))), reading=reading)
    table = reader.read(inventory)
    if reader.is_published:
        return reader.locate(table)
    return table


def dataset_at(path: Path) -> Dataset:
    """Recognise the dataset at a path, and describe it as config would.

    Raises:
        InputError: If the path is missing, is a single clip, or is an incomplete download.
    """
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not path.is_file():
        return Dataset(format=_recognise(path).name, root=str(path))
    if is_archive(path):
        raise InputError(
            f"{path} is an archive. Unpack it, or if it holds one clip's frames, name its folder."
        )
    if path.suffix.lower() in CLIP_SUFFIXES or is_thermal_log(path):
        raise InputError(f"{path} is one clip. Name its folder, or a table that lists it.")
    return Dataset(format=_recognise(path).name, root=str(path.parent), lists=path.name)


def _recognise(path: Path) -> type[Format]:
    """Ask each format. An unknown file is a clip table, and an unknown folder is class folders."""
    for _, peers in groupby(all_formats().values(), key=lambda found: found.priority):
        formats = [format_class for format_class in peers if format_class.recognises(path)]
        if len(formats) > 1:
            names = a_few(format_class.name for format_class in formats)
            raise InputError(
                f"{path} holds files of several formats: {names}. Name one file, or keep each "
                "format in a folder of its own."
            )
        if formats:
            return formats[0]
    if path.is_file():
        return ClipsCsv
    return recognise_download(path) or ClassFolders
