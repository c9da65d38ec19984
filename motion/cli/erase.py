"""`motion erase`: destroy clips for good."""

from pathlib import Path
from typing import Any

from motion.cli.arguments import assignment, local
from motion.cli.shared import REPEATED, add_command, listed_in
from motion.core.errors import InputError
from motion.datasets.tables.spreadsheet import column_name
from motion.workdir.withdrawal import withdraw


def register_erase(subcommands: Any) -> None:
    add = add_command(
        subcommands, erase, "destroy clips in a store and its working folder, and list their models"
    )
    add("store", type=local, metavar="STORE", help="a folder")
    # With nargs="*", argparse refuses an id that follows an option.
    named = "the id of a clip, or of a video with segments; optional"
    add("ids", nargs="+", default=[], metavar="CLIP", help=named).required = False
    add("--clips", type=Path, metavar="FILE", help="the clips whose ids are this file's lines")
    where = "the clips with this value, as in person=p07; repeat it to erase more"
    add("--where", type=assignment, metavar="COLUMN=VALUE", help=where, **REPEATED)
    add("--unlisted", action="store_true", help="the clips that were removed or replaced earlier")
    working = "a folder that reads the store; repeatable (default: its own, or else here)"
    add("--workdir", type=Path, metavar="DIR", help=working, **REPEATED)
    add("--dry-run", action="store_true", help="only say what would go")


def erase(
    store: Path,
    ids: list[str],
    clips: Path | None,
    where: list[tuple[str, str]],
    unlisted: bool,
    workdir: list[Path],
    dry_run: bool,
) -> None:
    names = {*ids, *(listed_in(clips) if clips else ())}
    if not (names or where or unlisted or dry_run):
        raise InputError("name what to erase: a CLIP, --clips, --where or --unlisted")
    values = [(column_name(column), value) for column, value in where]
    for line in withdraw(store, names, values, unlisted, workdir, dry_run):
        print(line)
