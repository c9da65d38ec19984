"""The arguments and options that several commands have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from motion.cli.arguments import parse_assignment
from motion.core.files import read_text

STORE_HELP = "The store to read: a folder, or an http(s):// or s3:// address."
RECIPE_HELP = (
    "Give a YAML file, or one of the built-in recipes default, smooth, fast, paper, study, "
    "private and demo."
)
MOTION_PANEL = "Footage and motion"
TABLE_PANEL = "Clip tables"
ANNOTATION_PANEL = "Files of BORIS, ELAN and Label Studio"


def recipe_names() -> list[str]:
    """Return the names of the built-in recipes."""
    from motion.streams.recipe import RECIPES

    return list(RECIPES)


def sensor_names() -> list[str]:
    """Return the values that `--sensor` takes."""
    from motion.video.sensors.base import sensors

    return list(sensors())


def backend_names() -> list[str]:
    """Return the values that `--backend` takes."""
    from motion.extraction.backends import BackendChoice

    return list(get_args(BackendChoice))


def choice_option(list_choices: Callable[[], list[str]], **settings: Any) -> Any:
    """Return a `typer.Option` whose choices are listed only once it is used.

    Typer's own choices would have to be imported for every command, and for help.
    """

    def parse_choice(text: str) -> str:
        choices = list_choices()
        if text not in choices:
            raise typer.BadParameter(f"{text} is not one of: {', '.join(choices)}")
        return text

    return typer.Option(parser=parse_choice, autocompletion=list_choices, **settings)


def recipe_option(help_text: str, panel: str | None = None) -> Any:
    """Return the `typer.Option` of a `--recipe`, which completes the built-in names."""
    return typer.Option(
        metavar="NAME|FILE", help=help_text, autocompletion=recipe_names, rich_help_panel=panel
    )


def read_clip_ids(file: Path) -> set[str]:
    """Return the ids in the file of a `--clips`, which has one on each line."""
    lines = read_text(file).split("\n")
    return {line.strip() for line in lines if line.strip()}


def parse_columns(assignments: list[str] | None) -> dict[str, str] | None:
    """Return the dataset's key `columns` that some `--column` options stand for."""
    columns: dict[str, str] = {}
    for name, heading in map(parse_assignment, assignments or []):
        if columns.setdefault(name.casefold(), heading) != heading:
            raise typer.BadParameter(f"--column names two headings for the {name}")
    return columns or None


StoreArgument = Annotated[str, typer.Argument(metavar="STORE", help=STORE_HELP)]
SensorOption = Annotated[
    str | None,
    choice_option(
        sensor_names,
        metavar="NAME",
        help="What recorded the footage: camera, depth, thermal or events. Default: the recipe's "
        "sensor, which is camera in every built-in recipe.",
        rich_help_panel=MOTION_PANEL,
    ),
]
StrengthOption = Annotated[
    float | None,
    typer.Option(
        metavar="X",
        help="The strength of protection, from 0 to 3. A higher strength hides more about people, "
        "and costs more accuracy. Default: the recipe's, which is 1 in `private`.",
        rich_help_panel=MOTION_PANEL,
    ),
]
KeepValuesOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="VALUE",
        help="Keep this attribute value as it is written, where it would otherwise mean unknown, "
        "as NA does. Repeat the option for more values.",
        rich_help_panel=TABLE_PANEL,
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=HEADING",
        help="Read a column from another heading than the usual one, as in label=Behavior or "
        "start=From. Repeat the option for more columns.",
        rich_help_panel=TABLE_PANEL,
    ),
]
SheetOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The sheet to read, if several sheets of a workbook hold a table.",
        rich_help_panel=TABLE_PANEL,
    ),
]
SubjectOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="The BORIS subject to read, if the events of several overlap. Repeat the option for "
        "more subjects. Default: all.",
        rich_help_panel=ANNOTATION_PANEL,
    ),
]
TierOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="The ELAN tier or Label Studio control to read, if the labels of several overlap. "
        "Repeat the option for more. Default: all.",
        rich_help_panel=ANNOTATION_PANEL,
    ),
]
FrameRateOption = Annotated[
    float | None,
    typer.Option(
        metavar="FPS",
        help="The rate at which Label Studio counted frames, which is the frameRate of its Video "
        "tag. Default: the rate that the export states, or else the video's own.",
        rich_help_panel=ANNOTATION_PANEL,
    ),
]
ConfigFilesOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE...", help="Read config from these YAML files, as Snakemake does."),
]
ConfigValuesOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=VALUE...",
        help="Set these config keys, as Snakemake does. They override the files.",
    ),
]
