"""`motion doctor`: its options. The checks are in `workflow/doctor/`."""

from typing import Annotated

import typer

from motion.cli.options import ConfigFilesOption, ConfigValuesOption
from motion.cli.workflow import run_in_workflow

EXAMPLES = [
    "motion doctor results/table4.csv --submit",
    "motion doctor --config preset=paper data_root=/datasets",
]


def doctor(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET",
            help="The results to check for, such as results/table4.csv. Default: all tables, or "
            "the study in a study's folder.",
        ),
    ] = None,
    configfile: ConfigFilesOption = None,
    config: ConfigValuesOption = None,
    submit: Annotated[
        bool,
        typer.Option(
            "--submit",
            help="Also check a compute node, by submitting one job of at most 5 minutes.",
        ),
    ] = False,
) -> None:
    """Check that this machine, the cluster and the data suit your config.

    Each problem that it finds says what to change. If there is a problem, the
    exit status is 1.
    """
    options = {
        "targets": targets or [],
        "configfile": configfile or [],
        "config": config or [],
        "submit": submit,
    }
    run_in_workflow("workflow.doctor", options)
