"""`motion extract`: bring a store up to date with a folder, a table or an annotation file."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from motion.cli.arguments import parse_count, parse_folder, parse_share
from motion.cli.options import (
    MOTION_PANEL,
    RECIPE_HELP,
    ColumnOption,
    FrameRateOption,
    KeepValuesOption,
    SensorOption,
    SheetOption,
    StrengthOption,
    SubjectOption,
    TierOption,
    backend_names,
    choice_option,
    parse_columns,
    recipe_option,
)
from motion.core.errors import InputError, a_few
from motion.core.interrupts import interrupts_held
from motion.core.messages import log
from motion.core.workers import available_cores

if TYPE_CHECKING:
    from motion.extraction.backends import BackendChoice
    from motion.extraction.update import Changes, SourceUpdate
    from motion.streams.kinds import Stream

EXAMPLES = [
    "motion extract videos/ lab.zarr --workers 8",
    "motion extract clips.csv safe.zarr --recipe private",
    "motion extract recordings/ lab.zarr --sensor thermal",
    "motion extract ward.boris lab.zarr --subject Ann",
]

UPDATE_PANEL = "A store that has clips already"


def extract(
    videos: Annotated[
        Path,
        typer.Argument(
            metavar="VIDEOS",
            help="The footage to read: a folder of videos, a clip table, or an annotation file.",
        ),
    ],
    store: Annotated[
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="STORE",
            help="The folder of the store. If it exists, it is brought up to date.",
        ),
    ],
    recipe: Annotated[
        str | None,
        recipe_option(
            f"What to extract, and at what size. {RECIPE_HELP} A file changes only the keys that "
            "it names. Default: the store's own recipe, or `default` for a new store.",
            MOTION_PANEL,
        ),
    ] = None,
    strength: StrengthOption = None,
    sensor: SensorOption = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    keep: KeepValuesOption = None,
    subject: SubjectOption = None,
    tier: TierOption = None,
    frame_rate: FrameRateOption = None,
    workers: Annotated[
        int | None,
        typer.Option(
            parser=parse_count,
            metavar="N",
            help="The number of worker processes. Default: one for each core.",
        ),
    ] = None,
    backend: Annotated[
        str,
        choice_option(
            backend_names,
            metavar="NAME",
            help="The library that computes Farnebäck's flow: numba, torch, opencv or auto. With "
            "auto, it is torch if there is a GPU, and otherwise numba.",
        ),
    ] = "auto",
    max_failed: Annotated[
        float,
        typer.Option(
            parser=parse_share,
            metavar="SHARE",
            help="Fail if more than this share of the clips cannot be read. Write it as 0.05 or "
            "5%.",
        ),
    ] = 0.05,
    add: Annotated[
        bool,
        typer.Option(
            "--add",
            help="Keep the clips whose rows you have removed from the table. Without this option, "
            "they leave the store.",
            rich_help_panel=UPDATE_PANEL,
        ),
    ] = False,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Let these clips replace those that another folder or table has stored under the "
            "same ids. Without this option, such a clash is an error.",
            rich_help_panel=UPDATE_PANEL,
        ),
    ] = False,
) -> None:
    """Compute the motion of videos, and save it in a store.

    A store is a folder of optical flow and motion history images (MHI), with
    the clips' labels. A second run decodes only new and changed videos.
    """
    with interrupts_held():
        from motion.datasets.read import dataset_at
        from motion.extraction.additions import check_rates, check_sensor
        from motion.extraction.recipes import choose_recipe, streams_to_extract, takes_any_rate
        from motion.extraction.run import check_failures
        from motion.extraction.run import extract as extract_clips
        from motion.extraction.update import SourceUpdate
        from motion.store.maintenance.repair import repair_stream
        from motion.store.writing.checksums import record_checksums

    keys = {
        "columns": parse_columns(column),
        "sheet": sheet,
        "keep": keep,
        "subject": subject,
        "tier": tier,
        "frame_rate": frame_rate,
    }
    dataset = dataset_at(videos).with_options(keys, videos)
    reading = partial(choose_recipe, store, recipe, sensor, strength)
    source = SourceUpdate(dataset, store, reading, add=add, take_over=replace)
    _log_source_notes(source)
    listed = source.table.clips
    found = [clip for clip in listed if clip.path]
    if not found:
        names = a_few(clip.id for clip in listed) or "all were erased"
        raise InputError(f"none of the clips that {videos} lists was found: {names}")

    streams = streams_to_extract(store, found, recipe, sensor, strength)
    check_sensor(source.inventory, streams[0], found)
    rates = (
        {} if streams[0].rate or takes_any_rate(recipe) else check_rates(source.inventory, found)
    )
    for stream in streams:
        repair_stream(store, stream)

    workers = workers or available_cores()
    extract_clips(found, store, streams, workers=workers, backend=cast("BackendChoice", backend))
    record_checksums(store, found, workers)  # of those that the store had already, too
    changes, skipped = source.seal(streams, max_failed, rates)

    _log_changes(changes)
    _warn_of_flaws(store, streams)
    summary = f"{store}: {len(listed) - len(skipped):,} clips, {len(skipped):,} skipped"
    if changes.staying:
        summary += f", beside {len(changes.staying):,} that it had"
    print(summary)
    check_failures(skipped, len(listed), max_failed, "--max-failed")


def _log_source_notes(source: "SourceUpdate") -> None:
    from motion.datasets.footage.deleted import deletion_notes

    for note in [*source.table.notes, *deletion_notes(source.table.clips)]:
        log.info(f"note: {note}.")
    if source.erased:
        names = a_few(sorted(source.erased))
        log.warning(f"left out {len(source.erased):,} clip(s) that were erased: {names}")


def _log_changes(changes: "Changes") -> None:
    if changes.replaced:
        names = a_few(sorted(changes.replaced))
        log.info(f"note: {len(changes.replaced):,} clip(s) have new footage: {names}.")
    if changes.leaving:
        names = a_few(sorted(changes.leaving))
        log.info(
            f"note: {len(changes.leaving):,} clip(s) were removed or renamed, and leave: {names}."
        )
    if changes.held_back:
        names = a_few(sorted(changes.held_back))
        log.warning(
            f"{names} left this source, but another lists them. Remove them there, or erase them."
        )
    if changes.replaced or changes.leaving:
        log.info(
            "note: their old motion is no longer listed. `motion erase --unlisted` destroys it."
        )


def _warn_of_flaws(store: Path, streams: "list[Stream]") -> None:
    """Repeat what extraction found, and say if protected flow lies beside other streams."""
    from motion.store.reading.metadata import read_contents
    from motion.store.reading.stream import StreamReader, extraction_warnings

    for warning in extraction_warnings(StreamReader(store, stream) for stream in streams):
        log.warning(warning)
    is_protected = any(stream.protected for stream in streams)
    if is_protected and len(read_contents(store).streams) > 1:
        log.warning(f"{store} holds other streams too. Share an export, and not the store.")
