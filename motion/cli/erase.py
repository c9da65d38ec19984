"""`motion erase`: destroy clips for good."""

from pathlib import Path
from typing import Annotated

import typer

from motion.cli.arguments import Assignment, parse_assignment, parse_folder
from motion.cli.options import read_clip_ids
from motion.core.errors import InputError
from motion.core.interrupts import interrupts_held

EXAMPLES = [
    "motion erase lab.zarr --where person=p07 --unlisted --dry-run",
    "motion erase lab.zarr walk/ann run/ann",
]

CLIPS_PANEL = "Which clips"


def erase(
    store: Annotated[
        Path, typer.Argument(parser=parse_folder, metavar="STORE", help="The store's folder.")
    ],
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLIP", help="The id of a clip, or of a video with segments."),
    ] = None,
    clips: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The clips whose ids are this file's lines.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    where: Annotated[
        list[Assignment] | None,
        typer.Option(
            parser=parse_assignment,
            metavar="COLUMN=VALUE",
            help="The clips with this value, as in person=p07. Repeat it to erase more.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    unlisted: Annotated[
        bool,
        typer.Option(
            "--unlisted",
            help="The clips that were removed or replaced earlier.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = False,
    workdir: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            help="A folder that reads the store. Repeatable. Default: its own, or else here.",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Destroy clips in a store and its working folder, and list their models."""
    with interrupts_held():
        from motion.datasets.tables.spreadsheet import column_name
        from motion.workdir.erase_everywhere import withdraw

    names = set(ids or [])
    if clips:
        names |= read_clip_ids(clips)
    if not (names or where or unlisted or dry_run):
        raise InputError("name what to erase: a CLIP, --clips, --where or --unlisted")
    values = [(column_name(column), value) for column, value in where or []]
    for line in withdraw(store, names, values, unlisted, workdir or [], dry_run):
        print(line)
