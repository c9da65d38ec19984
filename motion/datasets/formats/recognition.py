"""Tell a publisher's download from a lab's class folders, and refuse one that is incomplete."""

import os
from pathlib import Path

from motion.core.errors import InputError, a_few
from motion.datasets.downloads.search import Survey, survey
from motion.datasets.formats import all_formats
from motion.datasets.formats.published import PublishedFormat
from motion.datasets.privacy_labels import PRIVACY_LABELS


def recognise_download(folder: Path) -> type[PublishedFormat] | None:
    """Say which publisher's download a folder is.

    Returns:
        The format of the lists that it holds, or None for a folder that is no download.

    Raises:
        InputError: If it is a download without its lists, a part of one, several datasets, or a
            repository of lists. Its folders would otherwise be taken for classes.
    """
    _refuse_repository(folder)
    levels = survey(folder)
    lists_at_top = _find_lists(levels[:1])
    if lists_at_top:
        return next(iter(lists_at_top))
    lists = _find_lists(levels)
    if len(lists) > 1:
        raise InputError(
            f"{folder} holds the lists of several datasets: {a_few(lists.values())}. "
            "Name one dataset's folder."
        )
    if lists:
        return next(iter(lists))
    _refuse_download_without_lists(folder, levels)
    return None


def _published_formats() -> list[type[PublishedFormat]]:
    formats = all_formats().values()
    return [format_class for format_class in formats if issubclass(format_class, PublishedFormat)]


def _find_lists(levels: Survey) -> dict[type[PublishedFormat], Path]:
    """Return one list of each format that a survey holds."""
    found = {}
    for format_class in _published_formats():
        path = format_class.find_any_list(levels)
        if path:
            found[format_class] = path
    return found


def _refuse_repository(folder: Path) -> None:
    repositories = [format_class.repository for format_class in _published_formats()]
    repositories += [labels.repository for labels in PRIVACY_LABELS.values()]
    for repository in repositories:
        if repository and (folder / repository.sign).exists():
            raise InputError(
                f"{folder} is the repository of {repository.title}, which has lists and no videos. "
                "Name a dataset's folder. docs/reference/datasets.md says where benchmarks look "
                "for this one."
            )


def _refuse_download_without_lists(folder: Path, levels: Survey) -> None:
    paths = _surveyed_paths(folder, levels)
    for format_class in _published_formats():
        download = format_class.download
        if download is None:
            continue
        sign = next(filter(download.sign.search, paths), None)
        if sign is None:
            continue
        listings = format_class.layout.values()
        has_spoilt_list = any((folder / listing.default_path).exists() for listing in listings)
        parent = Path(os.path.abspath(folder)).parent
        list_nearby = format_class.find_any_list(survey(parent)[:2])
        if list_nearby and not has_spoilt_list:
            raise InputError(
                f"{folder} has files of {download.title} and no lists, which are at {list_nearby}. "
                f"Move them in, or name the folder that holds both: {parent}"
            )
        causes = "; ".join(listing.explain_absence(folder) for listing in listings)
        raise InputError(
            f"{folder} is a download of {download.title} (it has {Path(sign).name}), so its labels "
            f"come from the publisher's lists, but {causes}.{format_class(folder).lists_advice()}"
        )


def _surveyed_paths(root: Path, levels: Survey) -> list[str]:
    """Return the paths in a survey from the root's own name down, such as `/k400/train`."""
    root_name = Path(os.path.abspath(root)).name
    paths = [f"/{root_name}"]
    for level in levels:
        for folder in level:
            prefix = root_name / folder.path.relative_to(root)
            paths += [f"/{prefix}/{name}" for name in sorted(folder.names)]
    return paths
