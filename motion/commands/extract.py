"""`motion extract`: bring a store up to date with a folder or a clip table."""

import sys
from pathlib import Path
from typing import Any, get_args

from motion.arguments import count, local, share
from motion.clips import Clip
from motion.commands.shared import RECIPE, add_command, add_footage_options, warn
from motion.datasets.footage import with_fingerprints
from motion.datasets.read import read_path
from motion.errors import InputError, a_few
from motion.extraction import run
from motion.extraction.recipes import streams_to_extract
from motion.extraction.workers import available_cores
from motion.framing import Sensor
from motion.recipe import Backend
from motion.store.erased import erased_among
from motion.store.manifest import OWN_VIEW
from motion.store.reader import (
    StreamReader,
    extraction_warnings,
    read_contents,
)
from motion.store.repair import set_damaged_aside
from motion.store.tables import listed_ids, write_side_table
from motion.store.writer import read_state, seal
from motion.streams import Stream


def register_extract(subcommands: Any) -> None:
    add = add_command(subcommands, extract, "compute flow and MHI into a store")
    add("videos", type=Path, metavar="VIDEOS", help="a folder, or a clip table")
    add("store", type=local, metavar="STORE", help="the store to make, or to bring up to date")
    add("--recipe", help=f"{RECIPE} (default: the store's own, or else `default`)")
    add_footage_options(add)
    add("--workers", type=count, default=available_cores(), metavar="N", help="default: all cores")
    add("--backend", choices=get_args(Backend), default="auto", help="default: auto")
    failing = "fail if more of the clips than this are skipped (default: 0.05)"
    add("--max-failed", type=share, default=0.05, metavar="SHARE", help=failing)
    add("--add", action="store_true", help="keep the clips that the store has already")


def extract(
    videos: Path,
    store: Path,
    recipe: str | None,
    sensor: Sensor | None,
    strength: float | None,
    keep: list[str],
    workers: int,
    backend: Backend,
    max_failed: float,
    add: bool,
) -> None:
    table = read_path(videos, keep)
    for note in table.notes:
        print(f"note: {note}.", file=sys.stderr)
    clips = with_fingerprints(table.clips)
    if back := set(erased_among(store, clips)):
        warn(f"left out {len(back):,} clip(s) that were erased: {a_few(sorted(back))}")
        clips = [clip for clip in clips if clip.id not in back]
    found = [clip for clip in clips if clip.path]
    if not found:
        names = a_few(clip.id for clip in clips)
        raise InputError(f"none of the clips that {videos} lists was found: {names}")
    streams = streams_to_extract(store, found, recipe, sensor, strength)
    for stream in streams:
        set_damaged_aside(store, stream)
    run.extract(found, store, streams, workers=workers, backend=backend)
    skipped: dict[str, str] = {}
    others = _kept_clips(store, streams, clips, add)
    for stream in streams:
        skipped |= seal(store, stream, clips, None if add else ())
    write_side_table(store, OWN_VIEW, table.classes, clips, add)
    warn_of_flaws(store, streams)
    kept = f", beside {len(others):,} that it had" if others else ""
    print(f"{store}: {len(clips) - len(skipped):,} clips, {len(skipped):,} skipped{kept}")
    run.check_failures(skipped, len(clips), max_failed, "--max-failed")


def _kept_clips(store: Path, streams: list[Stream], clips: list[Clip], add: bool) -> set[str]:
    """Return the store's other clips that are to stay listed, and warn of those that do not."""
    states, new = [read_state(store, x.name) for x in streams], {c.id: c.fingerprint for c in clips}
    others = listed_ids(store, states) - set(new)
    if others and not add:
        warn(
            f"{len(others):,} clip(s) are not among these, so the store no longer lists them: "
            f"{a_few(sorted(others))}. To have both, extract those again with --add, which decodes "
            "nothing. To destroy them, use `motion erase --unlisted`."
        )
        return set()
    held = filter(None, (state.occupant(row) for state in states for row in state.rows.values()))
    if add and (taken := sorted({name for name, old in held if new.get(name, old) != old})):
        warn(f"{len(taken):,} clip(s) replace others of the same id: {a_few(taken)}")
    return others


def warn_of_flaws(store: Path, streams: list[Stream]) -> None:
    """Repeat what extraction found, and say if protected flow lies beside other streams."""
    warnings = extraction_warnings(StreamReader(store, stream) for stream in streams)
    held = read_contents(store).streams.values()
    if any(x.protected for x in streams) and len(held) > 1:
        warnings.append(f"{store} holds other streams too. Export this one alone, with --recipe.")
    for warning in warnings:
        warn(warning)
