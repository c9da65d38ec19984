"""`motion erase`: destroy clips in a store, and all that working folders have made of them."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from motion.core.clips import video_digest
from motion.core.errors import InputError, a_few
from motion.core.layout import STORES
from motion.store.format.paths import ROOT
from motion.store.maintenance.erase_choice import Erasure, choose_erasure
from motion.store.maintenance.erase_files import check_erasable, erase
from motion.store.records.erased import FootageSet
from motion.store.writing.locks import lock
from motion.workdir.claims import claimed_for_erasing
from motion.workdir.folders import ErasureScope, find_scope, has_run_workflow
from motion.workdir.summary import BEYOND_REACH, describe_clips, describe_models, describe_traces
from motion.workdir.traces.models import read_training_videos
from motion.workdir.traces.search import Traces, find_traces, remove_traces


def withdraw(
    store: Path,
    names: Collection[str],
    values: Collection[tuple[str, str]],
    unlisted: bool,
    workdirs: list[Path],
    dry_run: bool,
) -> Iterator[str]:
    """Erase some clips, and yield the lines that say what went. After a kill, call it again.

    Args:
        store: A store's folder.
        names: The ids of clips, or of videos with segments.
        values: Columns and values. A clip that has one of them goes.
        unlisted: Whether the clips go too that were removed or replaced earlier.
        workdirs: The working folders that read the store, besides its own.
        dry_run: Whether to say only what would go.

    Raises:
        InputError: A name is unknown, or someone else is at work there. Nothing was erased.
    """
    _check_paths(store, workdirs)
    scope = find_scope(store, workdirs)
    with _locked(scope, dry_run=dry_run):
        erasure = choose_erasure(scope.stores, names, values, unlisted)
        traces_by_folder = {
            folder: find_traces(folder, scope.stores, erasure, is_home=folder == scope.home)
            for folder in scope.workdirs
        }
        if not dry_run:
            _destroy(scope.stores, erasure, traces_by_folder)

    yield from describe_clips(scope.stores, erasure, dry_run=dry_run)
    for folder, traces in traces_by_folder.items():
        yield from describe_traces(folder, traces, dry_run=dry_run)
    erased_videos = set(FootageSet.erased_from(store).intervals)
    erased_videos.update(video_digest(fingerprint) for _, fingerprint in erasure.destroyed)
    yield from describe_models(read_training_videos(scope.workdirs), erased_videos)
    yield BEYOND_REACH


def _check_paths(store: Path, workdirs: list[Path]) -> None:
    if not (store / ROOT).is_file():
        message = f"{store} is not a motion store"
        inner_stores = sorted(store.glob(f"{STORES}/*.zarr"))  # it may be a working folder
        if inner_stores:
            message += f". It has: {a_few(inner_stores)}"
        raise InputError(message)
    for folder in workdirs:
        if not folder.is_dir():
            raise InputError(f"--workdir: {folder} is no folder")


@contextmanager
def _locked(scope: ErasureScope, *, dry_run: bool) -> Iterator[None]:
    """Hold the stores' locks and, unless nothing is to change, be alone in the working folders."""
    with ExitStack() as locks:
        for folder in scope.workdirs:
            if not dry_run and has_run_workflow(folder):
                locks.enter_context(claimed_for_erasing(folder))
        for store in scope.stores:
            locks.enter_context(lock(store, rgb=None))
        yield


def _destroy(
    stores: list[Path], erasure: Erasure, traces_by_folder: dict[Path, Traces | None]
) -> None:
    """Erase it all. The store's tables go last, so that a call after a kill finds the clips."""
    for store in stores:
        check_erasable(store, erasure)
    for folder, traces in traces_by_folder.items():
        if traces:
            remove_traces(folder, traces)
    for store in reversed(stores):
        erase(store, erasure)
