"""`motion show`: draw a clip's motion."""

import re
from pathlib import Path
from typing import Annotated

import typer

from motion.cli.options import RECIPE_HELP, StoreArgument, recipe_option
from motion.core.interrupts import interrupts_held

EXAMPLES = ["motion show lab.zarr walk/ann -o walk.gif"]


def show(
    store: StoreArgument,
    clip: Annotated[str, typer.Argument(metavar="CLIP", help="The id of the clip to draw.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The file to write, ending in .gif, .webp or .png. Default: CLIP.gif.",
        ),
    ] = None,
    recipe: Annotated[
        str | None,
        recipe_option(f"The recipe whose motion to draw, if the store has several. {RECIPE_HELP}"),
    ] = None,
) -> None:
    """Write an animation of a clip's flow and motion history images."""
    with interrupts_held():
        from motion.store.reading.choose import choose_one_recipe
        from motion.store.reading.stream import StreamReader
        from motion.streams.pictures import write_animation

    panels = []
    for stream in choose_one_recipe(store, recipe):
        motion = StreamReader(store, stream).read(clip)
        panels.append(stream.draw(motion))
    output = output or _default_output(clip)
    write_animation(output, panels)
    print(f"wrote {output}")


def _default_output(clip: str) -> Path:
    """Name a file in this folder after a clip's id, which may hold any character."""
    stem = re.sub(r"[^\w@.-]+", "_", clip).lstrip(".-")
    return Path(f"{stem}.gif")
