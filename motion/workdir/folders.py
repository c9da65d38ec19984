"""Find the working folders that read a store, and the cache of frames that goes with it."""

import os
from pathlib import Path
from typing import NamedTuple

from motion.core.files import read_yaml
from motion.core.layout import FEATURES, FRAMES, PLAN, STORES, STUDY_OPTIONS, is_a_study
from motion.store.format.paths import ROOT


class ErasureScope(NamedTuple):
    """Where to erase.

    Attributes:
        stores: The store, and then its cache of RGB frames if it has one.
        home: The working folder that made the store, or None if none did.
        workdirs: All working folders to search, with that one.
    """

    stores: list[Path]
    home: Path | None
    workdirs: list[Path]


def find_scope(store: Path, named_workdirs: list[Path]) -> ErasureScope:
    """Find where a store's clips may have left traces.

    Args:
        store: The store, or its cache of frames.
        named_workdirs: The folders that the user has named. If there are none, and the store has no
            home, the current folder is searched.
    """
    store = _absolute(store)
    named = [_absolute(folder) for folder in named_workdirs]
    candidates = named or [Path.cwd()]
    studies = _find_studies(store)
    # The home lies above `results/stores/`, but a path may not show it if `results/` is a link.
    for folder in [*candidates, store.parent.parent.parent]:
        pair = [folder / STORES / store.name, folder / FRAMES / store.name]
        if store.resolve() in [path.resolve() for path in pair]:
            stores = [path for path in pair if (path / ROOT).exists()]
            return ErasureScope(stores, folder, _distinct([folder, *named, *studies]))
    return ErasureScope([store], None, _distinct([*candidates, *studies]))


def has_run_workflow(folder: Path) -> bool:
    """Tell whether the workflow has been in a folder, which may be just where the user stands."""
    return is_a_study(folder) or any((folder / sign).exists() for sign in (PLAN, STORES, FEATURES))


def _find_studies(store: Path) -> list[Path]:
    """Return the studies of a store that lie in the current folder, or beside the store."""
    studies = []
    for parent in (Path.cwd(), store.parent):
        for options in sorted(parent.glob(f"*/{STUDY_OPTIONS}")):
            is_readable_study = os.access(options, os.R_OK) and is_a_study(options.parent)
            if is_readable_study and store.resolve() in _stores_in_options(options):
                studies.append(options.parent)
    return studies


def _stores_in_options(options: Path) -> list[Path]:
    settings = read_yaml(options) or {}
    datasets = settings.get("datasets", {}).values()
    return [Path(dataset["store"]).resolve() for dataset in datasets if dataset.get("store")]


def _absolute(path: Path) -> Path:
    """Return a full path with no `..` in it. Unlike `Path.resolve`, this keeps links."""
    return Path(os.path.abspath(path))


def _distinct(folders: list[Path]) -> list[Path]:
    """Return each folder once, under the first of its paths."""
    by_real_path: dict[Path, Path] = {}
    for folder in folders:
        by_real_path.setdefault(folder.resolve(), folder)
    return list(by_real_path.values())
