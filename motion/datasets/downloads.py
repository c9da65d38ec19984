"""Tell a publisher's download from a lab's class folders, and say what a download lacks."""

import os
import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError, a_few
from motion.datasets.layouts import LAYOUTS, Folder, nearest, survey, why_not_found
from motion.datasets.names import ARCHIVE_SUFFIXES
from motion.datasets.repositories import REPOSITORIES
from motion.datasets.table import as_notes


class Publisher(NamedTuple):
    """How to know a download without its lists.

    Attributes:
        title: The dataset's name.
        sign: Matches the end of a path that only this download has.
        lists: Where to get the lists.
    """

    title: str
    sign: re.Pattern[str]
    lists: str


# By the format of their lists.
PUBLISHERS = {
    "ucf101": Publisher(
        "UCF-101",
        re.compile(r"/(UCF-101/[^/]+/v_\w+_g\d\d_c\d\d[^/]*|UCF101\.rar|UCF101TrainTest[^/]*)$"),
        "UCF101TrainTestSplits-RecognitionTask.zip holds them",
    ),
    "hmdb51": Publisher(
        "HMDB-51",
        # It unpacks to bare class folders. A folder `videos/` of them was arranged by its user.
        re.compile(
            r"(/hmdb51_(org|sta)(\.rar)?|/test_train_splits\.rar|(?<!/videos)/flic_flac/"
            r"[^/]+_flic_flac_[a-z]_[cn]m_np[^/]+|/flic_flac\.rar)$"
        ),
        "test_train_splits.rar holds them",
    ),
    "kinetics": Publisher(
        "Kinetics",
        re.compile(
            r"/(k400_targz|replacement_for_corrupted_k400(\.tgz)?"
            r"|(train|val|test)/[\w-]{11}_\d{6}_\d{6}(\.\w+)?)$"
        ),
        "CVDF's k400_downloader.sh fetches them",
    ),
    "something": Publisher(
        "Something-Something v2",
        re.compile(r"/20bn-something-something-(v2(-\d\d)?(\.zip)?|download-package-labels\.zip)$"),
        "20bn-something-something-download-package-labels.zip holds them",
    ),
}
# Qualcomm cuts its archive into parts that have no extension.
_ARCHIVE_PART = re.compile(r"20bn-something-something-v2-\d\d")


def published_format(path: Path) -> str | None:
    """Say which publisher's download a folder is.

    Returns:
        The format of the lists that it holds, or None for a folder that is no download.

    Raises:
        InputError: If it is a download without its lists, a part of one, several datasets, or a
            repository of lists. Its folders would otherwise be taken for classes.
    """
    _refuse_repository(path)
    levels = survey(path)
    at_top = _formats(levels[:1])
    if at_top:
        return next(iter(at_top))
    formats = _formats(levels)
    if len(formats) > 1:
        raise InputError(
            f"{path} holds the lists of several datasets: {a_few(formats.values())}. "
            "Name one dataset's folder."
        )
    if formats:
        return next(iter(formats))
    _refuse_without_lists(path, levels)
    return None


def _formats(levels: list[list[Folder]]) -> dict[str, Path]:
    """Return one list of each format that a survey holds. Class names alone prove nothing."""
    found: dict[str, Path] = {}
    for kind, layout in LAYOUTS.items():
        for key, listing in layout.items():
            paths = [] if key == "labels" else nearest(levels, listing.find_in)
            if paths:
                found.setdefault(kind, paths[0])
    return found


def _refuse_repository(path: Path) -> None:
    for repository in REPOSITORIES.values():
        if (path / repository.sign).exists():
            raise InputError(
                f"{path} is the repository of {repository.title}, which has lists and no videos. "
                "Name a dataset's folder. docs/datasets.md says where benchmarks look for this one."
            )


def _refuse_without_lists(path: Path, levels: list[list[Folder]]) -> None:
    whole = Path(os.path.abspath(path))
    above = whole.parent
    # Signs are looked for from the folder's own name down.
    names = [f"/{whole.name}"]
    for folder in chain.from_iterable(levels):
        inner = whole.name / folder.path.relative_to(path)
        names += [f"/{inner}/{name}" for name in sorted(folder.names)]
    for kind, publisher in PUBLISHERS.items():
        sign = next(filter(publisher.sign.search, names), None)
        if sign is None:
            continue
        has_own = any((path / listing.usual).exists() for listing in LAYOUTS[kind].values())
        beside = _formats(survey(above)[:2]).get(kind)
        if beside and not has_own:
            raise InputError(
                f"{path} has files of {publisher.title} and no lists, which are at {beside}. "
                f"Move them in, or name the folder that holds both: {above}"
            )
        causes = "; ".join(why_not_found(kind, path, key) for key in LAYOUTS[kind])
        raise InputError(
            f"{path} is a download of {publisher.title} (it has {Path(sign).name}), so its labels "
            f"come from the publisher's lists, but {causes}.{lists_advice(kind, path)}"
        )


def lists_advice(kind: str, root: Path) -> str:
    """Return sentences that say where a publisher's lists come from, to end an error with."""
    source = f" {PUBLISHERS[kind].lists}." if kind in PUBLISHERS else ""
    return source + as_notes(archive_notes(root))


def archive_notes(root: Path) -> list[str]:
    """Return a note that names the archives under a folder, if it has any."""
    archives = [
        str((folder.path / name).relative_to(root))
        for level in survey(root)
        for folder in level
        for name in sorted(folder.names)
        if Path(name).suffix.lower() in ARCHIVE_SUFFIXES or _ARCHIVE_PART.fullmatch(name)
    ]
    if not archives:
        return []
    return [f"archives are not read, so see that these in {root} are unpacked: {a_few(archives)}"]
