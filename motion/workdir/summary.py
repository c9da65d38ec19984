"""The lines in which `motion erase` says what went, and what stays."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from motion.core.errors import a_few
from motion.predict.saved.settings import UNRECORDED
from motion.store.format.manifest import ClipKey
from motion.store.maintenance.erase_choice import Erasure
from motion.store.records.erased import FootageSet
from motion.workdir.traces.search import Traces

BEYOND_REACH = (
    "Left as they are: your videos, clip tables and config, those models, and exports and other "
    "copies of the store or of its reports. If a working folder that reads the store is not named "
    "above, run this again with --workdir."
)


def describe_clips(stores: list[Path], erasure: Erasure, *, dry_run: bool) -> Iterator[str]:
    """Yield the lines about the clips that leave the stores, and about doubtful ones that stay."""
    verb = _verb(dry_run)
    yield f"{verb} {len(erasure.ids):,} clip(s) from {' and '.join(map(str, stores))}"
    for clip_id in sorted(erasure.ids):
        remark = " (it overlaps one of those)" if clip_id in erasure.overlapping else ""
        yield f"  {clip_id}{remark}"
    replaced_ids = {clip_id for clip_id, _ in erasure.destroyed} - erasure.ids
    if replaced_ids:
        yield f"{verb} earlier versions of {a_few(sorted(replaced_ids))}"

    if erasure.n_unlisted_kept:
        yield (
            f"{erasure.n_unlisted_kept:,} removed or replaced clip(s) stay, and may show anyone. "
            "Add --unlisted."
        )
    if erasure.lookalikes:
        yield (
            "these stay, as their videos are only known to begin and end as an erased one does: "
            f"{_a_few_ids(erasure.lookalikes)}. If they are copies of it, erase them by their ids."
        )
    if erasure.disputed:
        yield (
            f"two recipes hold different footage of {a_few(sorted(erasure.disputed))}. Extract "
            "again, which shows the version that was replaced, and then erase with --unlisted."
        )


def describe_traces(folder: Path, traces: Traces | None, *, dry_run: bool) -> Iterator[str]:
    """Yield the lines about one working folder. A dry run names each file, and others count."""
    if traces is None:
        yield f"{folder} holds nothing that was made of such clips"
        return
    by_kind = {f"file(s) of {kind}": paths for kind, paths in traces.files.items()}
    by_kind["spec(s) and listing(s) of the plan"] = [folder / path for path in traces.documents]
    by_kind["description(s) of attackers, of which only the names go"] = traces.descriptions
    yield f"{_verb(dry_run)} in {folder}:"
    for kind, paths in by_kind.items():
        if paths:
            yield f"  {len(paths):,} {kind}"
        if dry_run:
            yield from (f"    {path.relative_to(folder)}" for path in sorted(paths))

    for checkpoint in traces.unknown_checkpoints:
        yield f"{checkpoint} stays, and may have been trained on such footage"
    footage = FootageSet(traces.erased.versions)
    for store, stored in traces.erased.other_stores.items():
        copies = [clip for clip in stored if clip in footage]
        if copies:
            yield f"{store} has their fingerprints too, in {_a_few_ids(copies)}. Erase them there."


def describe_models(training_videos: dict[Path, set[str]], erased: set[str]) -> Iterator[str]:
    """Yield the lines that list the models which were, or may have been, trained on erased footage.

    Args:
        training_videos: The digests of each model's videos, by its folder.
        erased: The digests of the erased videos.
    """
    trained = []
    doubtful = []
    for model, videos in training_videos.items():
        if videos & erased:
            trained.append(model)
        elif UNRECORDED in videos:
            doubtful.append(model)
    n_models = len(training_videos)
    yield f"{len(trained):,} of {n_models:,} model(s) there were trained on such footage"
    yield from (f"  {model}" for model in trained)
    if doubtful:
        yield f"{len(doubtful):,} more may have been, since they do not record all their videos"
        yield from (f"  {model}" for model in doubtful)


def _verb(dry_run: bool) -> str:
    return "would erase" if dry_run else "erased"


def _a_few_ids(clips: Iterable[ClipKey]) -> str:
    return a_few(sorted({clip_id for clip_id, _ in clips}))
