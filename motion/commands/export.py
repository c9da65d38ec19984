"""`motion export`: make a copy of a store to give to others."""

import sys
from pathlib import Path
from typing import Any

from motion.arguments import local
from motion.commands.shared import (
    RECIPE,
    REPEATED,
    STORE,
    add_command,
    add_strength,
    listed_in,
    warn,
)
from motion.datasets.spreadsheet import column_name
from motion.errors import InputError
from motion.store import export as exporting
from motion.store.reader import (
    StreamReader,
    extraction_warnings,
    read_contents,
    read_side_table,
)
from motion.streams import Kind, Stream

NOT_ANONYMOUS = (
    "this export is not anonymous: flow and MHI can name the people in them. "
    "Measure that with `motion study`, and lower it with --protect."
)


def register_export(subcommands: Any) -> None:
    add = add_command(subcommands, export, "make a compact copy of a store, to give to others")
    add("store", metavar="STORE", help=STORE)
    add("target", type=local, metavar="TARGET", help="the folder to make")
    add("--recipe", help=f"only this recipe: {RECIPE}")
    add("--flow-only", action="store_true", help="leave out the MHI, which shows outlines")
    add("--protect", action="store_true", help="give only the private stream, made from the flow")
    add_strength(add)
    add("--clips", type=Path, metavar="FILE", help="only the clips whose ids are this file's lines")
    add("--label", action="append", default=[], metavar="CLASS", help="only this class; repeatable")
    add("--view", metavar="NAME", help="only this view's clips and table; `info` lists them")
    add("--drop", action="append", default=[], metavar="COLUMN", help="leave an attribute out")
    coded = "replace an attribute's values by random names; repeatable"
    add("--pseudonymise", "--pseudonymize", metavar="COLUMN", help=coded, **REPEATED)
    add("--replace-ids", action="store_true", help="give the clips random ids")
    add("--key", type=Path, metavar="FILE", help="save the old ids and values, as CSV")


def export(
    store: str,
    target: Path,
    recipe: str | None,
    flow_only: bool,
    protect: bool,
    strength: float | None,
    clips: Path | None,
    label: list[str],
    view: str | None,
    drop: list[str],
    pseudonymise: list[str],
    replace_ids: bool,
    key: Path | None,
) -> None:
    if key and not (replace_ids or pseudonymise):
        raise InputError("--key goes with --replace-ids or --pseudonymise")
    if strength is not None and not protect:
        raise InputError("--strength goes with --protect")
    ids = listed_in(clips) if clips else None
    drop, coded = (
        [column_name(name) for text in texts for name in text.split(",")]
        for texts in (drop, pseudonymise)
    )
    only: Kind | None = "flow" if flow_only or protect else None
    choice = exporting.Choice(
        recipe, only, ids, label, view, drop, replace_ids, key, coded, protect, strength
    )
    print(f"{target}: {exporting.export(store, target, choice):,} clips")
    contents = read_contents(target)
    streams = list(contents.streams.values())
    if all(stream.protected for stream in streams):
        warn_of_flaws(target, streams)
    else:
        warn(NOT_ANONYMOUS)
    rows = (row for view in contents.tables for row in read_side_table(target, view).clips.values())
    kept = sorted({column for row in rows for column in row.attributes} - set(coded))
    if (protect or replace_ids or coded) and (kept := ["the ids"] * (not replace_ids) + kept):
        print(
            f"note: these leave as they are, and may name people: {', '.join(kept)}.",
            file=sys.stderr,
        )


def warn_of_flaws(store: Path, streams: list[Stream]) -> None:
    """Repeat what extraction found, and say if protected flow lies beside other streams."""
    warnings = extraction_warnings(StreamReader(store, stream) for stream in streams)
    held = read_contents(store).streams.values()
    if any(x.protected for x in streams) and len(held) > 1:
        warnings.append(f"{store} holds other streams too. Export this one alone, with --recipe.")
    for warning in warnings:
        warn(warning)
