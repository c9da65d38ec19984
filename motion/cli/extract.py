"""`motion extract`: bring a store up to date with a folder or a clip table."""

from pathlib import Path
from typing import Any, get_args

from motion.cli.arguments import count, local, share
from motion.cli.shared import RECIPE, add_command, add_footage_options, note, warn
from motion.core.errors import InputError, a_few
from motion.core.workers import available_cores
from motion.datasets.footage.deleted import deletion_notes
from motion.extraction import run
from motion.extraction.backends import BackendChoice
from motion.extraction.recipes import streams_to_extract, takes_any_rate
from motion.extraction.update import Changes, SourceUpdate
from motion.store.checksums import record_checksums
from motion.store.reader import StreamReader, extraction_warnings, read_contents
from motion.store.repair import set_damaged_aside
from motion.streams.kinds import Stream
from motion.video.sensors.base import SensorName


def register_extract(subcommands: Any) -> None:
    add = add_command(subcommands, extract, "compute flow and MHI into a store")
    add("videos", type=Path, metavar="VIDEOS", help="a folder, or a clip table")
    add("store", type=local, metavar="STORE", help="the store to make, or to bring up to date")
    add("--recipe", help=f"{RECIPE} (default: the store's own, or else `default`)")
    add_footage_options(add)
    add("--workers", type=count, default=available_cores(), metavar="N", help="default: all cores")
    add("--backend", choices=get_args(BackendChoice), default="auto", help="default: auto")
    failing = "fail if more of the clips than this are skipped (default: 0.05)"
    add("--max-failed", type=share, default=0.05, metavar="SHARE", help=failing)
    add("--add", action="store_true", help="keep even the clips whose rows have left this table")
    taking = "let these clips replace another source's that have their ids"
    add("--replace", action="store_true", help=taking)


def extract(
    videos: Path,
    store: Path,
    recipe: str | None,
    sensor: SensorName | None,
    strength: float | None,
    keep: list[str],
    workers: int,
    backend: BackendChoice,
    max_failed: float,
    add: bool,
    replace: bool,
) -> None:
    # It loads the decoder, which no other command needs.
    from motion.extraction.additions import check_rates, check_sensor

    source = SourceUpdate(videos, store, keep, add=add, take_over=replace)
    clips = source.table.clips
    for text in [*source.table.notes, *deletion_notes(clips)]:
        note(text)
    if source.erased:
        names = a_few(sorted(source.erased))
        warn(f"left out {len(source.erased):,} clip(s) that were erased: {names}")
    found = [clip for clip in clips if clip.path]
    if not found:
        names = a_few(clip.id for clip in clips) or "all were erased"
        raise InputError(f"none of the clips that {videos} lists was found: {names}")

    streams = streams_to_extract(store, found, recipe, sensor, strength)
    check_sensor(source.held, streams[0], found)
    rates = {} if streams[0].rate or takes_any_rate(recipe) else check_rates(source.held, found)
    for stream in streams:
        set_damaged_aside(store, stream)
    run.extract(found, store, streams, workers=workers, backend=backend)
    record_checksums(store, found, workers)  # of those that the store had already, too
    changes, skipped = source.seal(streams, max_failed, rates)

    _tell_of(changes)
    _warn_of_flaws(store, streams)
    kept = f", beside {len(changes.staying):,} that it had" if changes.staying else ""
    print(f"{store}: {len(clips) - len(skipped):,} clips, {len(skipped):,} skipped{kept}")
    run.check_failures(skipped, len(clips), max_failed, "--max-failed")


def _tell_of(changes: Changes) -> None:
    if changes.replaced:
        names = a_few(sorted(changes.replaced))
        note(f"{len(changes.replaced):,} clip(s) have new footage: {names}")
    if changes.leaving:
        names = a_few(sorted(changes.leaving))
        note(f"{len(changes.leaving):,} clip(s) were removed or renamed, and leave: {names}")
    if changes.held_back:
        names = a_few(sorted(changes.held_back))
        warn(f"{names} left this source, but another lists them. Remove them there, or erase them.")
    if changes.replaced or changes.leaving:
        note("their old motion is no longer listed. `motion erase --unlisted` destroys it")


def _warn_of_flaws(store: Path, streams: list[Stream]) -> None:
    """Repeat what extraction found, and say if protected flow lies beside other streams."""
    warnings = extraction_warnings(StreamReader(store, stream) for stream in streams)
    held = read_contents(store).streams.values()
    if any(x.protected for x in streams) and len(held) > 1:
        warnings.append(f"{store} holds other streams too. Share an export, and not the store.")
    for warning in warnings:
        warn(warning)
