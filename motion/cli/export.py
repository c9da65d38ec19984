"""`motion export`: make a copy of a store to give to others."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from motion.cli.arguments import local
from motion.cli.shared import (
    RECIPE,
    REPEATED,
    STORE,
    add_command,
    add_strength,
    listed_in,
    note,
    warn,
)
from motion.core.flaws import summarise_flaws
from motion.datasets.tables.spreadsheet import column_name
from motion.sharing.options import ExportOptions
from motion.store.datasheet import DATASHEET
from motion.store.reader import StreamReader

if TYPE_CHECKING:
    from motion.sharing.plan import ExportPlan

NOT_ANONYMOUS = (
    "this export is not anonymous: flow and MHI can name the people in them. "
    "--as-is is for footage that is public already."
)


def register_export(subcommands: Any) -> None:
    does = "make a copy of a store to give to others: protected flow, labels and splits"
    add = add_command(subcommands, export, does)
    add("store", metavar="STORE", help=STORE)
    add("target", type=local, metavar="TARGET", help="the folder to make")
    add("--dry-run", action="store_true", help="print the datasheet, and export nothing")
    add("--keep", metavar="COLUMN", help="add this column; repeatable", **REPEATED)
    coded = "add this column, with a random name for each value; repeatable"
    add("--pseudonymise", "--pseudonymize", metavar="COLUMN", help=coded, **REPEATED)
    add("--key", type=Path, metavar="FILE", help="save the old ids and values, as CSV")
    add_strength(add)
    add("--person", metavar="COLUMN", help="the column that says who is in each clip")
    add("--accept-leakage", action="store_true", help="go on though the attack names people")
    add("--clips", type=Path, metavar="FILE", help="only the clips whose ids are this file's lines")
    add("--label", metavar="CLASS", help="only this class; repeatable", **REPEATED)
    add("--view", metavar="NAME", help="only this view's clips and table; `info` lists them")
    add("--recipe", help=f"only from this recipe: {RECIPE}")
    add("--protect", action="store_true", help="give only protected flow (the default)")
    add("--as-is", action="store_true", help="for public data: streams, ids and columns unchanged")
    add("--flow-only", action="store_true", help="with --as-is: leave out the MHI")
    add("--drop", metavar="COLUMN", help="with --as-is: leave this column out", **REPEATED)
    add("--replace-ids", action="store_true", help="with --as-is: give the clips random ids")


def export(
    store: str,
    target: Path,
    dry_run: bool,
    clips: Path | None,
    label: list[str],
    keep: list[str],
    drop: list[str],
    pseudonymise: list[str],
    person: str | None,
    **options: Any,
) -> None:
    """The other `options` are a `Choice`'s, as they are."""
    # The attack's libraries are slow to load, and no other command needs them.
    from motion.sharing.datasheet import compose_datasheet
    from motion.sharing.plan import plan_export
    from motion.sharing.write import check_paths, write_export

    choice = ExportOptions(
        ids=listed_in(clips) if clips else None,
        labels=label,
        keep=_columns(keep),
        drop=_columns(drop),
        pseudonymise=_columns(pseudonymise),
        person=column_name(person) if person else None,
        **options,
    )
    if not dry_run:
        check_paths(target, choice.key)
    plan = plan_export(store, choice, dry_run=dry_run)
    _tell_the_owner(plan)
    text = compose_datasheet(plan)
    if dry_run:
        print(text, end="")
        if plan.objection():
            warn(f"the export would stop: {plan.objection()}")
        return
    write_export(plan, target)
    print(f"{target}: {len(plan.ids):,} clips")
    print(f"{text.splitlines()[0]} The rest is in {target / DATASHEET}.")
    if all(copy.stream.protected for copy in plan.copies):
        _warn_of_flaws(plan, target)
    else:
        warn(NOT_ANONYMOUS)


def _warn_of_flaws(plan: "ExportPlan", target: Path) -> None:
    """Name the clips that break protection's assumptions, by the ids that the owner knows."""
    for copy in plan.copies:
        manifest = StreamReader(target, copy.stream).manifest
        written = {old: new for old, new in plan.names.ids.items() if new in manifest.rows}
        flaws = {old: manifest.flaws(new) for old, new in written.items()}
        for warning in summarise_flaws(flaws, len(flaws)):
            warn(warning)


def _columns(texts: list[str]) -> list[str]:
    names = (column_name(name) for text in texts for name in text.split(","))
    return list(dict.fromkeys(names))


def _tell_the_owner(plan: "ExportPlan") -> None:
    """Say what is no business of the recipient's, and so is not in the datasheet."""
    source, choice = plan.source, plan.options
    if source.count_unlisted():
        note(f"left out {source.count_unlisted():,} clip(s) that no table lists")
    if plan.n_without_motion:
        note(f"{plan.n_without_motion:,} listed clip(s) have no such motion in the store")
    if not choice.as_is and sum(stream.kind == "flow" for stream in source.readers) > 1:
        note(f"of the store's flows, this is from {plan.copies[0].reader.stream.name}")
    if plan.results[0].column is None and source.columns:
        note("if a column says who is in each clip, name it with --person, for the attack")
    unchanged = [column for column in source.columns if choice.leaves_unchanged(column)]
    if not choice.new_ids:
        unchanged.insert(0, "the ids")
    if unchanged:
        note(f"these leave as they are, and may name people: {', '.join(unchanged)}")
