"""`motion erase`: destroy clips in a store and in the caches made of it, and find their models."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path

from safetensors import SafetensorError, safe_open

from motion.clips import video_digest
from motion.errors import InputError, a_few
from motion.files import read_json, remove_partials
from motion.inference.settings import MODEL_CONFIG, UNRECORDED
from motion.store.erase import check_erasable, choose, erase
from motion.store.erased import Stretches
from motion.store.manifest import ROOT
from motion.store.metadata import lock
from motion.store.reader import read_contents

# Where a working folder keeps each dataset's motion, its RGB frames, and its features.
STORES, FEATURES = ("results/stores", "cache/frames"), "cache/features"
BEYOND_REACH = (
    "Left as they are: videos and clip tables, exports and other copies of the store, models, and "
    "what plans, logs and reports say or show of these clips."
)


def withdraw(
    store: Path,
    names: Collection[str],
    values: Collection[tuple[str, str]],
    unlisted: bool,
    workdirs: list[Path],
    dry_run: bool,
) -> Iterator[str]:
    """Yield the lines that say what went."""
    if not (store / ROOT).is_file():
        inner = a_few(sorted(store.glob(f"{STORES[0]}/*.zarr")))
        raise InputError(f"{store} is not a motion store{f'. It has: {inner}' * bool(inner)}")
    if missing := [folder for folder in workdirs if not folder.is_dir()]:
        raise InputError(f"--workdir: {missing[0]} is no folder")
    stores, caches, workdirs = _made_of(Path(os.path.abspath(store)), workdirs)
    with ExitStack() as held:
        for each in stores:
            held.enter_context(lock(each, rgb=read_contents(each).holds == "rgb"))
        erasure = choose(stores, names, values, unlisted)
        named = erasure.ids | {name for name, _ in erasure.rows}
        files = [file for cache in caches for file in _features_of(cache, named)]
        if not dry_run:
            for each in stores:
                check_erasable(each, erasure)
            remove_partials(*caches)
            for file in files:
                file.unlink()
            for each in reversed(stores):  # the tables go last, so that a second call finds all
                erase(each, erasure)
    did, ids = "would erase" if dry_run else "erased", sorted(erasure.ids)
    yield f"{did} {len(ids):,} clip(s) from {' and '.join(map(str, stores))}"
    yield from (f"  {x}{' (it overlaps one of those)' * (x in erasure.overlapping)}" for x in ids)
    if earlier := sorted(named - erasure.ids):
        yield f"{did} earlier versions of {a_few(earlier)}"
    if left := erasure.unlisted_left:
        yield f"{left:,} removed or replaced clip(s) stay, and may show anyone. Add --unlisted."
    yield f"{did} {len(files):,} file(s) of cached features in {', '.join(map(str, workdirs))}"
    videos = {*Stretches.erased_from(store).videos, *(video_digest(x) for _, x in erasure.rows)}
    yield from _models(workdirs, videos)
    yield BEYOND_REACH


def _made_of(store: Path, workdirs: list[Path]) -> tuple[list[Path], list[Path], list[Path]]:
    """Return the store with its twin of frames, the folders of features, and the working folders.

    A folder that reads the store as a ready one may call it anything, so all its features count.
    """
    home = store.parent.parent.parent
    twins = [home / place / store.name for place in STORES]
    if store not in twins:
        workdirs = workdirs or [Path.cwd()]
    caches = [cache for folder in workdirs for cache in folder.glob(f"{FEATURES}/*/")]
    if store not in twins:
        return [store], caches, workdirs
    stores = [each for each in twins if (each / ROOT).exists()]
    return stores, list({*caches, home / FEATURES / store.stem}), [home, *workdirs]


def _features_of(cache: Path, ids: set[str]) -> list[Path]:
    """A vocabulary does not record the clips that it was fitted to, so all of them go."""
    files = [file for file in cache.glob("*.safetensors") if _has_any(file, ids)]
    return list({*files, *cache.glob("*-vocabulary-*.safetensors")}) if files else []


def _has_any(features: Path, ids: set[str]) -> bool:
    """Keys are ids, or `PART/ID`. A file that cannot be read may hold anything."""
    try:
        keys = safe_open(features, "numpy").keys()
    except SafetensorError:
        return bool(ids)
    return any(key in ids or key.partition("/")[2] in ids for key in keys)


def _models(workdirs: list[Path], videos: set[str]) -> Iterator[str]:
    places = (MODEL_CONFIG, f"*/{MODEL_CONFIG}", f"results/*/*/model/{MODEL_CONFIG}")
    files = sorted({x.resolve() for at in workdirs for place in places for x in at.glob(place)})
    seen = {}
    for file in files:
        try:
            seen[file.parent] = set(read_json(file)["training_videos"])
        except (InputError, KeyError, TypeError):
            seen[file.parent] = {UNRECORDED}
    trained = [model for model, own in seen.items() if own & videos]
    yield f"{len(trained):,} of {len(seen):,} model(s) there were trained on such footage"
    yield from (f"  {model}" for model in trained)
    if unsure := [model for model, own in seen.items() if UNRECORDED in own and not own & videos]:
        yield f"{len(unsure):,} more may have been, since they do not record all their videos"
        yield from (f"  {model}" for model in unsure)
