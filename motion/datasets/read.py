"""Read a dataset in any format, and find its footage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from motion.core.errors import InputError
from motion.datasets.downloads import archive_notes, published_format
from motion.datasets.footage import only_path, scan
from motion.datasets.layouts import LAYOUTS, download_folder, usual_videos
from motion.datasets.names import CLIP_SUFFIXES, file_stem, match
from motion.datasets.own import read_folders, read_table
from motion.datasets.publishers import read_published
from motion.datasets.replacements import replacement_notes, with_replacements
from motion.datasets.settings import Dataset, Lists
from motion.datasets.table import Table
from motion.store.holdings import Holdings

TABLE = "clips.csv"


def read_lists(settings: Lists, root: Path, videos: Path, held: Holdings | None = None) -> Table:
    """Return the clips that are listed. Those of a published list have no paths yet.

    `held` is the store that was extracted from them, which stands in for deleted videos.
    """
    if settings.format == "folders":
        return read_folders(videos, held)
    if settings.format == "table":
        table = source_of(settings, root)
        if not table.is_file():
            kind = None if settings.lists else published_format(root)
            raise InputError(
                f"{table} is missing. Name the table in `lists`, or set "
                f"`format: {kind or 'folders'}`."
            )
        return read_table(table, videos, settings.keep, held)
    listed = read_published(settings, root)
    if settings.format == "kinetics":
        notes = replacement_notes(download_folder(settings.format, root))
        return replace(listed, notes=(*listed.notes, *notes))
    return listed


def videos_folder(dataset: Dataset, root: Path) -> Path:
    """Return the folder under which a dataset's videos lie."""
    if dataset.videos:
        return root / dataset.videos
    return usual_videos(dataset.format, root) if dataset.format in LAYOUTS else root


def find_footage(dataset: Dataset, root: Path) -> dict[str, list[str]]:
    """Map the id of each clip that a dataset has footage of to its paths."""
    videos = videos_folder(dataset, root)
    found = scan(videos) if videos.is_dir() else {}
    if dataset.format == "kinetics":
        return with_replacements(found, download_folder(dataset.format, root), videos)
    return found


def locate(table: Table, found: dict[str, list[str]], root: Path) -> Table:
    """Give each clip of a published list its footage, and the id that goes with its path.

    Args:
        table: The listed clips.
        found: What `find_footage` returned.
        root: The dataset's folder.

    Returns:
        The table, in the order of its new ids. Its notes gain any plain cause of missing clips.
    """
    pairs = match([clip.id for clip in table.clips], found)
    clips = [
        clip._replace(id=name, path=only_path(name, found[name]))
        if (name := pairs.get(clip.id))
        else clip
        for clip in table.clips
    ]
    missing = [clip.id for clip in clips if not clip.path]
    causes = [*_notes_of_copies(missing, found), *archive_notes(root)] if missing else []
    clips.sort(key=lambda clip: clip.id)
    return replace(table, clips=clips, notes=(*table.notes, *causes))


def _notes_of_copies(missing: list[str], found: dict[str, list[str]]) -> list[str]:
    """Return a note of the clips that count as missing because several files have their name."""
    stems = set(map(file_stem, missing))
    files = defaultdict[str, list[str]](list)
    for name in found:
        if file_stem(name) in stems:
            files[file_stem(name)].append(name)
    copies = [names for names in files.values() if len(names) > 1]
    if not copies:
        return []
    return [
        f"{len(copies):,} clip(s) count as missing because several files have their name, such as "
        f"{' and '.join(copies[0][:2])}: keep one copy, or name its folder in `videos`"
    ]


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
    return Dataset.model_validate(
        {"format": published_format(path) or "folders", "root": str(path)}
    )


def source_of(settings: Lists, root: Path) -> Path:
    """Return what says which clips a dataset has: its table, or else its folder."""
    return root / (settings.lists or TABLE) if settings.format == "table" else root


def read_path(path: Path, keep: Sequence[str] = (), held: Holdings | None = None) -> Table:
    """Read the dataset at a path, and find its footage. `held` is as for `read_lists`."""
    dataset = dataset_at(path).model_copy(update={"keep": list(keep)})
    root = Path(str(dataset.root))
    table = read_lists(dataset, root, videos_folder(dataset, root), held)
    if dataset.format not in LAYOUTS:
        return table
    return locate(table, find_footage(dataset, root), root)
