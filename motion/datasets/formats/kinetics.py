"""Kinetics' lists, and CVDF's download of its videos with their replacements."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError
from motion.datasets.downloads.search import Folder, ListFile, find_nearest, survey
from motion.datasets.footage.search import PathsByClip, scan
from motion.datasets.formats.published import Download, PublishedFormat, has_videos_folder
from motion.datasets.names import file_stem
from motion.datasets.table import ClipTable
from motion.datasets.tables.spreadsheet import read_csv
from motion.store.records.inventory import Inventory

_TELLING_COLUMNS = ("youtube_id", "time_start")

# CVDF published the damaged clips again. Their archive unpacks to `_UNPACKED_REPLACEMENTS`, and
# CVDF's script puts that inside `_REPLACEMENTS`.
_REPLACEMENTS = "replacement"
_UNPACKED_REPLACEMENTS = "replacement_for_corrupted_k400"
_REPLACEMENT_FOLDERS = (_REPLACEMENTS, _UNPACKED_REPLACEMENTS)


class Kinetics(PublishedFormat):
    """CSV files with each clip's label, YouTube id and times."""

    name = "kinetics"
    # Some of its videos had left YouTube before any copy was made.
    max_missing = 0.2
    # Both papers test on the validation list, so the test list is not read.
    layout = {
        TRAIN: ListFile(
            default_path="annotations/train.csv",
            unique_name="kinetics-400_train.csv",
            common_names=("train.csv",),
            words=_TELLING_COLUMNS,
        ),
        TEST: ListFile(
            default_path="annotations/val.csv",
            unique_name="kinetics-400_val.csv",
            common_names=("val.csv", "validate.csv"),
            words=_TELLING_COLUMNS,
        ),
    }
    download = Download(
        title="Kinetics",
        sign=re.compile(
            r"/(k400_targz|replacement_for_corrupted_k400(\.tgz)?"
            r"|(train|val|test)/[\w-]{11}_\d{6}_\d{6}(\.\w+)?)$"
        ),
        lists_advice="CVDF's k400_downloader.sh fetches them.",
    )

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        table = super().read(inventory)
        if not _lacks_replacements(self.download_folder):
            return table
        note = (
            f"{self.download_folder / _REPLACEMENTS} has no clips: unpack CVDF's "
            "replacement_for_corrupted_k400.tgz there, or Kinetics-400's damaged clips are skipped"
        )
        return table.with_notes([note])

    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        return self.read_one_split(paths, _read_list)

    @cached_property
    def download_folder(self) -> Path:
        """The dataset's root, or else the `k400/` that CVDF's scripts made under it."""
        if has_videos_folder(self.root):
            return self.root
        folders = find_nearest(survey(self.root), _as_cvdf_folder)
        return folders[0] if len(folders) == 1 else self.root

    def find_footage(self) -> PathsByClip:
        """Replacements count even if they lie outside the folder of videos."""
        originals = super().find_footage()
        replacement_ids = list(filter(_is_replacement, originals))
        replacements = {clip_id: originals.pop(clip_id) for clip_id in replacement_ids}
        for name in _REPLACEMENT_FOLDERS:
            folder = self.download_folder / name
            if self.download_folder != self.videos and folder.is_dir():
                for clip_id, paths in scan(folder).items():
                    replacements.setdefault(f"{name}/{clip_id}", paths)
        return _replace_damaged(originals, replacements)


def _read_list(path: Path) -> Iterator[tuple[int, str, str]]:
    for row in read_csv(path, required=["label", "youtube_id", "time_start", "time_end"]):
        label = row.cells["label"]
        youtube_id = row.cells["youtube_id"]
        start = row.cells["time_start"]
        end = row.cells["time_end"]
        if not (label and youtube_id and start.isdecimal() and end.isdecimal()):
            raise InputError(f"{row.place}: expected a label, an id and two whole times")
        yield row.line, f"{youtube_id}_{int(start):06}_{int(end):06}", label


def _as_cvdf_folder(folder: Folder) -> Path | None:
    has_footage = not folder.names.isdisjoint({"train", "val", "videos"})
    return folder.path if has_footage and "annotations" in folder.names else None


def _lacks_replacements(download: Path) -> bool:
    """Tell whether a folder is CVDF's download of Kinetics-400, without its replacements."""
    is_from_cvdf = (download / "annotations").is_dir() and (download / "train").is_dir()
    if not is_from_cvdf or (download / _UNPACKED_REPLACEMENTS).is_dir():
        return False
    return not any((download / _REPLACEMENTS).glob("**/*.mp4"))


def _is_replacement(clip_id: str) -> bool:
    folders = clip_id.split("/")[:-1]
    return any(folder in _REPLACEMENT_FOLDERS for folder in folders)


def _replace_damaged(originals: PathsByClip, replacements: PathsByClip) -> PathsByClip:
    """Let each replacement supersede the clip of the same file name, and take its id.

    A replacement that supersedes no clip keeps its own id.
    """
    replacement_ids: dict[str, str] = {}  # by file name
    for clip_id in replacements:
        replacement_ids.setdefault(file_stem(clip_id), clip_id)
    footage = dict(originals)
    used = set()
    for clip_id in originals:
        replacement_id = replacement_ids.get(file_stem(clip_id))
        if replacement_id:
            footage[clip_id] = replacements[replacement_id]
            used.add(replacement_id)
    for clip_id in replacement_ids.values():
        if clip_id not in used:
            footage[clip_id] = replacements[clip_id]
    return footage
