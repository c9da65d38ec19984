"""`motion export`: make a copy of a store to give to others."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motion.cli.arguments import parse_folder
from motion.cli.options import (
    MOTION_PANEL,
    RECIPE_HELP,
    StoreArgument,
    StrengthOption,
    read_clip_ids,
    recipe_option,
)
from motion.core.interrupts import interrupts_held
from motion.core.messages import log

if TYPE_CHECKING:
    from motion.sharing.options import ExportOptions
    from motion.sharing.plan import ExportPlan

EXAMPLES = [
    "motion export lab.zarr shared.zarr --dry-run",
    "motion export lab.zarr shared.zarr --pseudonymise person --key key.csv",
    "motion export hmdb51.zarr public.zarr --as-is",
]

CLIPS_PANEL = "Which clips"
COLUMNS_PANEL = "Which columns"
ATTACK_PANEL = "The export's own attack"
PUBLIC_PANEL = "Footage that is public already"

NOT_ANONYMOUS = (
    "this export is not anonymous: flow and MHI can name the people in them. "
    "--as-is is for footage that is public already."
)


def export(
    store: StoreArgument,
    target: Annotated[
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="TARGET",
            help="The folder of the export, which the command makes.",
        ),
    ],
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run",
            help="Print the datasheet that describes the export, and say if the export would stop. "
            "No export and no key is written.",
        ),
    ] = False,
    clips: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Export only the clips whose ids are in this file, one on each line.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CLASS",
            help="Export only the clips of this class. Repeat the option for more classes.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    view: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Export only this view, which is one of the store's tables of clips. `motion "
            "info` lists the views.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Add this column to the export, with its values unchanged. Repeat the option for "
            "more columns.",
            rich_help_panel=COLUMNS_PANEL,
        ),
    ] = None,
    pseudonymise: Annotated[
        list[str] | None,
        typer.Option(
            "--pseudonymise",
            "--pseudonymize",
            metavar="COLUMN",
            help="Add this column with a random name for each value, so that a recipient can make "
            "folds that share no person. That also tells them which clips show one person. "
            "Repeat the option for more columns.",
            rich_help_panel=COLUMNS_PANEL,
        ),
    ] = None,
    key: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Save each clip's old id and values in this CSV file, which only you can read.",
            rich_help_panel=COLUMNS_PANEL,
        ),
    ] = None,
    recipe: Annotated[
        str | None,
        recipe_option(
            f"Export only from the motion that this recipe made. {RECIPE_HELP}", MOTION_PANEL
        ),
    ] = None,
    protect: Annotated[
        bool,
        typer.Option(
            "--protect",
            help="Export only protected flow. This is the default.",
            rich_help_panel=MOTION_PANEL,
        ),
    ] = False,
    strength: StrengthOption = None,
    person: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="The column that says who is in each clip. The export attacks it, and does not "
            "add it. Default: each column with a heading such as person, or else the "
            "`--group` of the study that made the store.",
            rich_help_panel=ATTACK_PANEL,
        ),
    ] = None,
    accept_leakage: Annotated[
        bool,
        typer.Option(
            "--accept-leakage",
            help="Export even if the attack names people, or if the clips were protected with no "
            "secret. The datasheet says so.",
            rich_help_panel=ATTACK_PANEL,
        ),
    ] = False,
    as_is: Annotated[
        bool,
        typer.Option(
            "--as-is",
            help="Export the motion, ids, times, fingerprints and columns unchanged. Unprotected "
            "motion can name people. It cannot go with `--protect`, `--strength` or `--keep`.",
            rich_help_panel=PUBLIC_PANEL,
        ),
    ] = False,
    flow_only: Annotated[
        bool,
        typer.Option(
            "--flow-only",
            help="With `--as-is`, leave out the motion history images.",
            rich_help_panel=PUBLIC_PANEL,
        ),
    ] = False,
    drop: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="With `--as-is`, leave this column out. Repeat the option for more columns.",
            rich_help_panel=PUBLIC_PANEL,
        ),
    ] = None,
    replace_ids: Annotated[
        bool,
        typer.Option(
            "--replace-ids",
            help="With `--as-is`, give the clips random ids, and hide their times and the names of "
            "views, as a plain export does.",
            rich_help_panel=PUBLIC_PANEL,
        ),
    ] = False,
) -> None:
    """Make a copy of a store to give to others.

    By default the copy has protected flow under random ids, with labels and
    splits and no other column. Protected flow is not anonymous. So the command
    first attacks the copy, and stops if the attack can name people.
    """
    with interrupts_held():
        from motion.datasets.tables.spreadsheet import column_name
        from motion.sharing.options import ExportOptions

    def column_names(texts: list[str] | None) -> list[str]:
        """One value of an option may name several columns, with commas between them."""
        names: list[str] = []
        for text in texts or []:
            names += map(column_name, text.split(","))
        return list(dict.fromkeys(names))

    choice = ExportOptions(
        ids=read_clip_ids(clips) if clips else None,
        labels=label or [],
        view=view,
        keep=column_names(keep),
        pseudonymise=column_names(pseudonymise),
        key=key,
        recipe=recipe,
        protect=protect,
        strength=strength,
        person=column_name(person) if person else None,
        accept_leakage=accept_leakage,
        as_is=as_is,
        flow_only=flow_only,
        drop=column_names(drop),
        replace_ids=replace_ids,
    )
    _export(store, target, choice, dry_run)


def _export(store: str, target: Path, choice: "ExportOptions", dry_run: bool) -> None:
    with interrupts_held():
        from motion.sharing.datasheet import compose_datasheet
        from motion.sharing.plan import plan_export
        from motion.sharing.write import check_paths, write_export
        from motion.store.format.paths import DATASHEET

    if not dry_run:
        check_paths(target, choice.key)
    plan = plan_export(store, choice, dry_run=dry_run)
    _log_notes_for_owner(plan)
    if dry_run:
        print(compose_datasheet(plan), end="")
        objection = plan.objection()
        if objection:
            log.warning(f"the export would stop: {objection}")
        return
    datasheet = write_export(plan, target)
    print(f"{target}: {len(plan.ids):,} clips")
    print(f"{datasheet.splitlines()[0]} The rest is in {target / DATASHEET}.")
    if all(copy.stream.protected for copy in plan.copies):
        _warn_of_flaws(plan, target)
    else:
        log.warning(NOT_ANONYMOUS)


def _log_notes_for_owner(plan: "ExportPlan") -> None:
    """Say what is no business of the recipient's, and so is not in the datasheet."""
    source = plan.source
    choice = plan.options
    n_unlisted = source.count_unlisted()
    if n_unlisted:
        log.info(f"note: left out {n_unlisted:,} clip(s) that no table lists.")
    if plan.n_without_motion:
        log.info(
            f"note: {plan.n_without_motion:,} listed clip(s) have no such motion in the store."
        )
    n_flows = sum(stream.kind == "flow" for stream in source.readers)
    if not choice.as_is and n_flows > 1:
        log.info(f"note: of the store's flows, this is from {plan.copies[0].reader.stream.name}.")
    if plan.results[0].column is None and source.columns:
        log.info(
            "note: if a column says who is in each clip, name it with --person, for the attack."
        )
    unchanged = [column for column in source.columns if choice.leaves_unchanged(column)]
    if not choice.new_ids:
        unchanged.insert(0, "the ids")
    if unchanged:
        log.info(f"note: these leave as they are, and may name people: {', '.join(unchanged)}.")


def _warn_of_flaws(plan: "ExportPlan", target: Path) -> None:
    """Name the clips that break protection's assumptions, by the ids that the owner knows."""
    from motion.core.flaws import summarise_flaws
    from motion.store.reading.stream import StreamReader

    for copy in plan.copies:
        manifest = StreamReader(target, copy.stream).manifest
        flaws = {
            old_id: manifest.flaws(new_id)
            for old_id, new_id in plan.names.ids.items()
            if new_id in manifest.rows
        }
        for warning in summarise_flaws(flaws, len(flaws)):
            log.warning(warning)
