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
            help="A clip table, an annotation file, a folder of those or of classes, or a store.",
        ),
    ],
    folder: Annotated[
        Path,
        typer.Argument(
            parser=parse_folder,
            metavar="OUT",
            help="The working folder to make, or to bring up to date.",
        ),
    ],
    group: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Keep each value of this column on one side of every split. "
            "Default: the column that names people. `none` keeps nothing apart.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(
            parser=parse_count,
            metavar="N",
            help="Cross-validate. Default: the table's own split, or else 3 folds, "
            "and 5 for a timeline.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    learner: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Such as timeline, descriptors, probe, cdtd, i3d or x3d. Repeatable, and the "
            "first makes the model. Default: timeline and descriptors for intervals of "
            "recordings, or else descriptors and probe.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    background: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The class of all time that has no label. Default: the timeline is neither "
            "trained nor scored on that time.",
            rich_help_panel=RECOGNITION_PANEL,
        ),
    ] = None,
    sensitive: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="An attribute to attack. Repeatable.",
            rich_help_panel=AUDIT_PANEL,
        ),
    ] = None,
    recording: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Marks the clips that were filmed in one sitting, which attackers get apart.",
            rich_help_panel=AUDIT_PANEL,
        ),
    ] = None,
    sweep: Annotated[
        list[float] | None,
        typer.Option(
            metavar="X...",
            help="Also measure the private recipe at these strengths, beside flow and MHI.",
            rich_help_panel=AUDIT_PANEL,
        ),
    ] = None,
    recipe: Annotated[
        str | None,
        recipe_option(f"Either {RECIPE_HELP}. Default: study, or a store's own.", MOTION_PANEL),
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
            help="The side of every stream. Default: 224.",
            rich_help_panel=MOTION_PANEL,
        ),
    ] = None,
    cores: Annotated[
        int | None,
        typer.Option(parser=parse_count, metavar="N", help="The cores to use. Default: all."),
    ] = None,
    no_run: Annotated[
        bool, typer.Option("--no-run", help="Only check the input and make OUT, for a cluster.")
    ] = False,
) -> None:
    """Measure what motion recognises and reveals, and save a model."""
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
