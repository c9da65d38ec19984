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
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="STORE",
            help="The folder of the store to erase clips from.",
        ),
    ],
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CLIP",
            help="The ids of the clips to erase. A video's id stands for all its segments.",
        ),
    ] = None,
    clips: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Erase the clips whose ids are in this file, one on each line.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    where: Annotated[
        list[Assignment] | None,
        typer.Option(
            parser=parse_assignment,
            metavar="COLUMN=VALUE",
            help="Erase the clips that have this value or label, as in person=p07. Repeat the "
            "option to erase more.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = None,
    unlisted: Annotated[
        bool,
        typer.Option(
            "--unlisted",
            help="Erase the motion of all clips that were removed or replaced earlier. It stays on "
            "the disk until then, and no table says whom it shows.",
            rich_help_panel=CLIPS_PANEL,
        ),
    ] = False,
    workdir: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            help="Another working folder that reads the store, and is to be cleaned too. Repeat "
            "the option for more. The command itself finds the store's own folder, and its "
            "studies that lie beside it or in the current folder.",
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run",
            help="Say what would be erased, and erase nothing. With no clips named, it lists the "
            "models that were trained on erased footage.",
        ),
    ] = False,
) -> None:
    """Destroy clips in a store, and what was computed from them.

    The command also cleans the working folders that read the store. It lists
    the models that were trained on the clips. It deletes neither those models
    nor your videos.
    """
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
