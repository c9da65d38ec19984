"""`motion erase`: destroy clips in a store, and all that working folders have made of them."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import video_digest
from motion.core.errors import InputError, a_few
from motion.core.files import read_yaml
from motion.core.layout import FEATURES, FRAMES, PLAN, STORES, STUDY_OPTIONS, is_a_study
from motion.store.erase import Erasure, check_erasable, choose, erase
from motion.store.erased import Stretches
from motion.store.manifest import ROOT
from motion.store.metadata import lock
from motion.store.reader import read_contents
from motion.workdir.claims import claimed_for_erasing
from motion.workdir.models import list_models
from motion.workdir.traces import Traces, find_traces, remove_traces

BEYOND_REACH = (
    "Left as they are: your videos, clip tables and config, those models, and exports and other "
    "copies of the store or of its reports. If a working folder that reads the store is not named "
    "above, run this again with --workdir."
)


class _Places(NamedTuple):
    """A store with its twin of frames, the working folder that made it, and all that read it."""

    stores: list[Path]
    home: Path | None
    workdirs: list[Path]


def withdraw(
    store: Path,
    names: Collection[str],
    values: Collection[tuple[str, str]],
    unlisted: bool,
    workdirs: list[Path],
    dry_run: bool,
) -> Iterator[str]:
    """Erase some clips, and yield the lines that say what went.

    Args:
        store: A store's folder.
        names: The ids of clips, or of videos with segments.
        values: Columns and values. A clip that has one of them goes.
        unlisted: Whether the clips go too that were removed or replaced earlier.
        workdirs: The working folders that read the store, besides its own.
        dry_run: Whether to say only what would go.
    """
    if not (store / ROOT).is_file():
        inner = a_few(sorted(store.glob(f"{STORES}/*.zarr")))
        raise InputError(f"{store} is not a motion store{f'. It has: {inner}' * bool(inner)}")
    if missing := [folder for folder in workdirs if not folder.is_dir()]:
        raise InputError(f"--workdir: {missing[0]} is no folder")
    stores, home, workdirs = _places(Path(os.path.abspath(store)), workdirs)
    with ExitStack() as held:
        for folder in workdirs:
            if not dry_run and _has_run(folder):
                held.enter_context(claimed_for_erasing(folder))
        for each in stores:
            held.enter_context(lock(each, rgb=read_contents(each).holds == "rgb"))
        erasure = choose(stores, names, values, unlisted)
        found = [find_traces(folder, stores, erasure, folder == home) for folder in workdirs]
        if not dry_run:
            for each in stores:
                check_erasable(each, erasure)
            for traces in found:
                remove_traces(traces)
            for each in reversed(stores):  # the tables go last, so that a second call finds all
                erase(each, erasure)
    did = "would erase" if dry_run else "erased"
    yield from _about_clips(did, stores, erasure)
    for traces in found:
        yield from _about_folder(did, traces, in_full=dry_run)
    videos = {*Stretches.erased_from(store).videos, *(video_digest(x) for _, x in erasure.rows)}
    yield from list_models(workdirs, videos)
    yield BEYOND_REACH


def _places(store: Path, named: list[Path]) -> _Places:
    """Find the store's own folder above it, or among the others if their `results/` is a link."""
    others = [Path(os.path.abspath(folder)) for folder in named or [Path.cwd()]]
    home = None
    for folder in (*others, store.parent.parent.parent):
        twins = [folder / place / store.name for place in (STORES, FRAMES)]
        if store.resolve() in map(Path.resolve, twins):
            home = folder
            break
    readers = _studies_of(store)
    if home is None:
        return _Places([store], None, _distinct([*others, *readers]))
    stores = [each for each in twins if (each / ROOT).exists()]
    return _Places(stores, home, _distinct([home, *(others if named else []), *readers]))


def _studies_of(store: Path) -> list[Path]:
    """Return the studies of a store that lie in the current folder, or beside the store."""
    studies = []
    for place in (Path.cwd(), store.parent):
        for options in sorted(place.glob(f"*/{STUDY_OPTIONS}")):
            if os.access(options, os.R_OK) and is_a_study(options.parent):
                datasets = (read_yaml(options) or {}).get("datasets", {}).values()
                if any(Path(x.get("store", "")).resolve() == store.resolve() for x in datasets):
                    studies.append(options.parent)
    return studies


def _distinct(folders: list[Path]) -> list[Path]:
    first: dict[Path, Path] = {}
    for folder in folders:
        first.setdefault(folder.resolve(), folder)
    return list(first.values())


def _has_run(folder: Path) -> bool:
    """Tell whether the workflow has been in a folder, which may be just where the user stands."""
    return is_a_study(folder) or any((folder / sign).exists() for sign in (PLAN, STORES, FEATURES))


def _about_clips(did: str, stores: list[Path], erasure: Erasure) -> Iterator[str]:
    ids = sorted(erasure.ids)
    yield f"{did} {len(ids):,} clip(s) from {' and '.join(map(str, stores))}"
    yield from (f"  {x}{' (it overlaps one of those)' * (x in erasure.overlapping)}" for x in ids)
    if earlier := sorted({name for name, _ in erasure.rows} - erasure.ids):
        yield f"{did} earlier versions of {a_few(earlier)}"
    if left := erasure.unlisted_left:
        yield f"{left:,} removed or replaced clip(s) stay, and may show anyone. Add --unlisted."
    if erasure.lookalikes:
        names = a_few(sorted({name for name, _ in erasure.lookalikes}))
        yield (
            f"these stay, as their videos are only known to begin and end as an erased one does: "
            f"{names}. If they are copies of it, erase them by their ids."
        )
    if erasure.disputed:
        yield (
            f"two recipes hold different footage of {a_few(sorted(erasure.disputed))}. Extract "
            "again, which shows the version that was replaced, and then erase with --unlisted."
        )


def _about_folder(did: str, traces: Traces, in_full: bool) -> Iterator[str]:
    if not traces.concerned:
        yield f"{traces.folder} holds nothing that was made of such clips"
        return
    counted = {f"file(s) of {kind}": paths for kind, paths in traces.files.items()}
    counted["spec(s) and listing(s) of the plan"] = [traces.folder / x for x in traces.documents]
    counted["description(s) of attackers, of which only the names go"] = traces.models
    yield f"{did} in {traces.folder}:"
    for kind, paths in counted.items():
        if paths:
            yield f"  {len(paths):,} {kind}"
        if in_full:
            yield from (f"    {path.relative_to(traces.folder)}" for path in sorted(paths))
    for checkpoint in traces.unsure:
        yield f"{checkpoint} stays, and may have been trained on such footage"
    footage = Stretches(traces.erased.versions)
    for store, held in traces.erased.elsewhere.items():
        if same := sorted({name for name, fingerprint in held if (name, fingerprint) in footage}):
            yield f"{store} has their fingerprints too, in {a_few(same)}. Erase them there."
