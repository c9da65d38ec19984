"""`motion study`: its options. The work is in `workflow/commands/study.py`."""

from pathlib import Path
from typing import Annotated

import typer

from motion.cli.arguments import parse_count, parse_folder
from motion.cli.options import (
    MOTION_PANEL,
    RECIPE_HELP,
    ColumnOption,
    FrameRateOption,
    KeepValuesOption,
    SensorOption,
    SheetOption,
    StrengthOption,
    SubjectOption,
    TierOption,
    parse_columns,
    recipe_option,
)
from motion.cli.workflow import run_in_workflow
from motion.core.workers import available_cores

EXAMPLES = [
    "motion study clips.csv out --group person --sensitive person",
    "motion study clips.csv out --sensitive person --sweep 0.5 1 2",
    "motion study recordings/ out --sensor depth",
    "motion study annotations/ out --tier posture",
]

RECOGNITION_PANEL = "Recognition"
AUDIT_PANEL = "What the motion reveals"


def study(
    source: Annotated[
        str,
        typer.Argument(
            metavar="INPUT",
            help="The footage to study: a clip table, an annotation file or a folder of such "
            "files, a folder with a folder for each class, a public dataset's download, or a "
            "store.",
        ),
    ],
    folder: Annotated[
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="OUT",
            help="The folder for the report, the model and all working files. If it exists, only "
            "what has changed is done again.",
        ),
    ],
    group: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="The column whose values are never in both training and test. `none` keeps no "
            "column apart. Default: the column that names people.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(
            parser=parse_count,
            metavar="N",
            help="Cross-validate with this many folds, even if the table has its own split. "
            "Default: the table's split, or else 3 folds, and 5 for a timeline.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    learner: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A method to train, such as timeline, descriptors, probe, cdtd, i3d or x3d. "
            "Repeat the option to compare several. The first makes the saved model. Default: "
            "timeline and descriptors if the clips are intervals of longer recordings, and "
            "otherwise descriptors and probe.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    background: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Give this class to all time that has no label. Default: the timeline is neither "
            "trained nor scored on that time.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    sensitive: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Measure how well an attacker can tell this column, such as person, from motion. "
            "Repeat the option for more columns.",
            rich_help_panel=AUDIT_PANEL,
        ),
    ] = None,
    recording: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="The column that says which clips were filmed in one recording session. Attackers "
            "are then tested on other sessions than they were trained on.",
            rich_help_panel=AUDIT_PANEL,
        ),
    ] = None,
    sweep: Annotated[
        list[float] | None,
        typer.Option(
            metavar="X...",
            help="Also measure protected flow at each of these strengths, beside unprotected flow "
            "and motion history images.",
            rich_help_panel=AUDIT_PANEL,
        ),
    ] = None,
    recipe: Annotated[
        str | None,
        recipe_option(
            f"What to extract, and at what size. {RECIPE_HELP} A file changes only the keys that "
            "it names, and `private` stores protected flow. Default: `study`, or what the store "
            "has if INPUT is a store.",
            MOTION_PANEL,
        ),
    ] = None,
    strength: StrengthOption = None,
    sensor: SensorOption = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    keep: KeepValuesOption = None,
    subject: SubjectOption = None,
    tier: TierOption = None,
    frame_rate: FrameRateOption = None,
    size: Annotated[
        int | None,
        typer.Option(
            parser=parse_count,
            metavar="PIXELS",
            help="The side of all the frames that learners read. A smaller size is faster. "
            "Default: the recipe's, which is 224 in `study`.",
            rich_help_panel=MOTION_PANEL,
        ),
    ] = None,
    cores: Annotated[
        int | None,
        typer.Option(
            parser=parse_count, metavar="N", help="The number of cores to use. Default: all."
        ),
    ] = None,
    no_run: Annotated[
        bool,
        typer.Option(
            "--no-run",
            help="Check the input and make OUT, but run no job. You can then run Snakemake in OUT, "
            "for example on a cluster.",
        ),
    ] = False,
) -> None:
    """Measure what motion recognises and reveals, and save a model.

    A study extracts the motion of your clips, and tests how well it tells their
    actions. It also tests how well it tells each `--sensitive` column.
    It leaves report.html, summary.csv and model/ in OUT.
    """
    options = {
        "source": source,
        "folder": folder,
        "group": group,
        "folds": folds,
        "learner": learner or [],
        "background": background,
        "sensitive": sensitive or [],
        "recording": recording,
        "sweep": sweep,
        "recipe": recipe,
        "strength": strength,
        "sensor": sensor,
        "dataset_keys": {
            "columns": parse_columns(column),
            "sheet": sheet,
            "keep": keep,
            "subject": subject,
            "tier": tier,
            "frame_rate": frame_rate,
        },
        "size": size,
        "cores": cores or available_cores(),
        "no_run": no_run,
    }
    run_in_workflow("workflow.commands.study", options)
