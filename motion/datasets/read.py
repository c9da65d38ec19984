"""Read a dataset in any format, and find its footage."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from motion.datasets.footage import only_path, scan
from motion.datasets.names import CLIP_SUFFIXES, match
from motion.datasets.own import read_folders, read_table
from motion.datasets.publishers import LAYOUTS, read_published
from motion.datasets.settings import Dataset, Lists
from motion.datasets.table import Table
from motion.errors import InputError

TABLE = "clips.csv"


def read_lists(settings: Lists, root: Path, videos: Path) -> Table:
    """Return the clips that are listed. Those of a published list have no paths yet."""
    if settings.format == "folders":
        return read_folders(videos)
    if settings.format == "table":
        table = root / (settings.lists or TABLE)
        if not table.is_file():
            raise InputError(
                f"{table} is missing. Name the table in `lists`, or set `format: folders`."
            )
        return read_table(table, videos, settings.keep)
    return read_published(settings, root)


def videos_folder(dataset: Dataset, root: Path) -> Path:
    return root / (dataset.videos or ("videos" if dataset.format in LAYOUTS else "."))


def locate(table: Table, found: dict[str, list[str]]) -> Table:
    """Give each clip of a published list its footage, and the id that goes with its path."""
    pairs = match([clip.id for clip in table.clips], found)
    clips = [
        clip._replace(id=name, path=only_path(name, found[name]))
        if (name := pairs.get(clip.id))
        else clip
        for clip in table.clips
    ]
    return replace(table, clips=sorted(clips, key=lambda clip: clip.id))


def dataset_at(path: Path) -> Dataset:
    """Say what a command is pointed at: a table, a dataset's folder, or a folder of videos."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_file():
        if path.suffix.lower() in CLIP_SUFFIXES:
            raise InputError(f"{path} is one clip. Name its folder, or a table that lists it.")
        return Dataset(format="table", root=str(path.parent), lists=path.name)
    if (path / TABLE).is_file():
        return Dataset(format="table", root=str(path))
    for kind, layout in LAYOUTS.items():
        if any((path / name).exists() for name in layout.values()):
            videos = None if (path / "videos").is_dir() else "."
            return Dataset.model_validate({"format": kind, "root": str(path), "videos": videos})
    return Dataset(format="folders", root=str(path))


def read_path(path: Path, keep: Sequence[str] = ()) -> Table:
    """Read the dataset at a path, and find its footage."""
    dataset = dataset_at(path).model_copy(update={"keep": list(keep)})
    videos = videos_folder(dataset, root := Path(str(dataset.root)))
    table = read_lists(dataset, root, videos)
    return locate(table, scan(videos)) if dataset.format in LAYOUTS else table
