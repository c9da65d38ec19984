"""`motion pull`: copy a store."""

from pathlib import Path
from typing import Annotated

import typer

from motion.cli.arguments import parse_folder
from motion.cli.options import RECIPE_HELP, STORE_HELP, recipe_option
from motion.core.interrupts import interrupts_held

EXAMPLES = ["motion pull https://example.org/hmdb51.zarr stores/hmdb51.zarr"]


def pull(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=STORE_HELP)],
    target: Annotated[
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="TARGET",
            help="The folder of the copy. If it exists, it is brought up to date.",
        ),
    ],
    recipe: Annotated[
        str | None,
        recipe_option(f"Copy only the motion that this recipe made. {RECIPE_HELP} Default: all."),
    ] = None,
) -> None:
    """Copy a store from a folder or an address.

    Every file of motion is checked against its checksum. If the copy is
    interrupted, the same command goes on from there.
    """
    with interrupts_held():
        from motion.store.maintenance.pull import pull as pull_store

    n_fetched = pull_store(source, target, recipe)
    print(f"{target} is up to date: fetched {n_fetched:,} shard(s)")
