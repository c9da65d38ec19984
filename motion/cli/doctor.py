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
        typer.Argument(metavar="TARGET", help="Such as results/table4.csv. Default: all."),
    ] = None,
    configfile: ConfigFilesOption = None,
    config: ConfigValuesOption = None,
    submit: Annotated[
        bool, typer.Option("--submit", help="Also check a compute node, in one short job.")
    ] = False,
) -> None:
    """Check this machine, the cluster and the data against config."""
    options = {
        "targets": targets or [],
        "configfile": configfile or [],
        "config": config or [],
        "submit": submit,
    }
    run_in_workflow("workflow.doctor", options)
