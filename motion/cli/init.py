"""`motion init`: make a working folder for the workflow."""

from pathlib import Path
from typing import Annotated

import typer

from motion.cli.arguments import parse_folder
from motion.cli.workflow import CONFIG_FOLDER, require_workflow
from motion.core.errors import InputError
from motion.core.files import read_text, write_text

EXAMPLES = ["motion init lab"]

# Each file of a new working folder, and where it lies in `config/`.
STARTER_FILES = {
    "Snakefile": "starter/Snakefile",
    "config.yaml": "config.yaml",
    "slurm/config.yaml": "slurm/config.yaml",
}


def init(
    folder: Annotated[
        Path, typer.Argument(parser=parse_folder, metavar="DIR", help="The working folder to make.")
    ],
) -> None:
    """Make a working folder for the workflow.

    The folder gets a Snakefile, a config.yaml and a profile for Slurm, so that
    you can run Snakemake there without a clone of the project.
    """
    require_workflow()
    for name in STARTER_FILES:
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists already. Name another folder.")
    for name, source in STARTER_FILES.items():
        write_text(folder / name, read_text(CONFIG_FOLDER / source))
    (folder / "tables").mkdir(exist_ok=True)
    print(f"made {folder}. There, run: snakemake --cores all results/table4.csv")
