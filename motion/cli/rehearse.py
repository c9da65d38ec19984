"""`motion rehearse`: its options. The rehearsal itself is in `workflow/rehearsal/`."""

from pathlib import Path
from typing import Annotated

import typer

from motion.cli.arguments import parse_count, parse_folder
from motion.cli.options import ConfigFilesOption, ConfigValuesOption
from motion.cli.workflow import run_in_workflow

EXAMPLES = ["motion rehearse --profile slurm --config preset=paper data_root=/datasets"]


def rehearse(
    profile: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="The Snakemake profile that submits the jobs, such as slurm. Its `logger` is not "
            "used. Default: jobs run on this machine.",
        ),
    ] = None,
    configfile: ConfigFilesOption = None,
    config: ConfigValuesOption = None,
    cores: Annotated[
        int | None,
        typer.Option(
            parser=parse_count,
            metavar="N",
            help="The number of cores to use, as for Snakemake. Default: the profile's, or else "
            "all.",
        ),
    ] = None,
    folder: Annotated[
        Path,
        typer.Option(
            parser=parse_folder,
            metavar="DIR",
            help="The folder to work in, which compute nodes must be able to reach. Each rehearsal "
            "there replaces the last.",
        ),
    ] = Path("rehearsal"),
) -> None:
    """Run Table 4 on a few clips, and estimate the full run's hours.

    Every rule runs with your own models and sizes, for a few steps. The values
    in the rehearsal's table mean nothing.
    """
    options = {
        "profile": profile,
        "configfile": configfile or [],
        "config": config or [],
        "cores": cores,
        "folder": folder,
    }
    run_in_workflow("workflow.rehearsal", options)
