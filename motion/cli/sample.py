"""`motion sample`: write footage to try the other commands on."""

from pathlib import Path
from typing import Annotated

import typer

from motion.cli.arguments import parse_folder
from motion.core.errors import InputError
from motion.core.files import require_writable_folder
from motion.core.interrupts import interrupts_held

EXAMPLES = ["motion sample try/study"]

CONTENTS = """\
  clips.csv       lists short clips of one action each, in clips/
  intervals.csv   lists what happens when in the long videos of recordings/
  new/            has clips of a person who is in neither table
  night.mp4       is a long video of that person"""


def sample(
    folder: Annotated[
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="DIR",
            help="The folder to write. It must be new or empty.",
        ),
    ],
) -> None:
    """Write sample videos of drawn people, with their tables, to try the other commands on."""
    with interrupts_held():
        from motion.synthetic.sample import write_sample

    require_writable_folder(folder)
    if any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, so nothing was written. Name a new folder.")
    write_sample(folder)
    print(f"wrote sample footage in {folder}:")
    print(CONTENTS)
    print("In that folder, try: motion study clips.csv out --sensitive person")
