"""The commands that need the workflow: `study`, `doctor`, `rehearse` and `init`."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

from motion.cli.arguments import count, local
from motion.cli.shared import (
    MANY,
    RECIPE,
    REPEATED,
    AddArgument,
    add_command,
    add_footage_options,
)
from motion.core.errors import KILLED, InputError
from motion.core.files import read_text, to_json, write_text
from motion.core.workers import available_cores

CONFIG = Path(__file__).parents[2] / "config"
# Each file of a new working folder, and where it lies in `config/`.
STARTER = {
    "Snakefile": "starter/Snakefile",
    "config.yaml": "config.yaml",
    "slurm/config.yaml": "slurm/config.yaml",
}
CANCELLING_SECONDS = 30  # that a killed command's worker gets to cancel its jobs on a cluster


def register_study(subcommands: Any) -> None:
    add = add_command(
        subcommands, study, "measure what motion recognises and reveals, and save a model"
    )
    add("source", metavar="INPUT", help="a clip table, a folder of class folders, or a store")
    add(
        "folder",
        type=local,
        metavar="OUT",
        help="the working folder to make, or to bring up to date",
    )
    add("--sensitive", metavar="COLUMN", help="an attribute to attack; repeatable", **REPEATED)
    apart = "never on both sides of a split, or `none` (default: the column that names people)"
    add("--group", metavar="COLUMN", help=apart)
    sitting = "marks the clips that were filmed in one sitting, which attackers get apart"
    add("--recording", metavar="COLUMN", help=sitting)
    sweep = "also measure the private recipe at these strengths, beside flow and MHI"
    add("--sweep", type=float, nargs="+", metavar="X", help=sweep)
    folds = "cross-validate (default: the table's own split, or else 3 folds)"
    add("--folds", type=count, metavar="N", help=folds)
    learners = "repeatable; the first makes the model (default: descriptors, then probe)"
    add("--learner", metavar="NAME", help=learners, **REPEATED)
    add("--recipe", help=f"{RECIPE} (default: study, or a store's own)")
    add_footage_options(add)
    add("--size", type=count, metavar="PIXELS", help="the side of every stream (default: 224)")
    add("--cores", type=count, default=available_cores(), metavar="N", help="default: all")
    add("--no-run", action="store_true", help="only check the input and make OUT, for a cluster")


def study(**options: Any) -> None:
    _in_workflow("workflow.commands.study", options)


def register_doctor(subcommands: Any) -> None:
    add = add_command(
        subcommands, doctor, "check this machine, the cluster and the data against config"
    )
    add("targets", nargs="*", metavar="TARGET", help="as results/table4.csv (default: all)")
    _add_config_options(add)
    add("--submit", action="store_true", help="also check a compute node, in one short job")


def doctor(**options: Any) -> None:
    _in_workflow("workflow.doctor", options)


def register_rehearse(subcommands: Any) -> None:
    add = add_command(
        subcommands, rehearse, "run Table 4 on a few clips, and estimate the full run's hours"
    )
    add("--profile", metavar="DIR", help="as for Snakemake, such as slurm (default: run here)")
    _add_config_options(add)
    add(
        "--cores", type=count, metavar="N", help="as for Snakemake (default: the profile's, or all)"
    )
    apart = "where it works; each rehearsal there replaces the last (default: rehearsal)"
    add("--folder", type=local, default="rehearsal", metavar="DIR", help=apart)


def rehearse(**options: Any) -> None:
    _in_workflow("workflow.rehearsal", options)


def register_init(subcommands: Any) -> None:
    add = add_command(subcommands, init, "make a working folder for the workflow")
    add("folder", type=local, metavar="DIR")


def init(folder: Path) -> None:
    _require_workflow()
    if taken := [folder / name for name in STARTER if (folder / name).exists()]:
        raise InputError(f"{taken[0]} exists already. Name another folder.")
    for name, source in STARTER.items():
        write_text(folder / name, read_text(CONFIG / source))
    (folder / "tables").mkdir(exist_ok=True)
    print(f"made {folder}. There, run: snakemake --cores all results/table4.csv")


def _add_config_options(add: AddArgument) -> None:
    add("--configfile", type=Path, metavar="FILE", help="as for Snakemake", **MANY)
    add("--config", metavar="KEY=VALUE", help="as for Snakemake", **MANY)


def _require_workflow() -> None:
    if not (CONFIG / STARTER["Snakefile"]).exists():
        raise InputError("this command needs the workflow, which the light install leaves out")


def _in_workflow(module: str, options: dict[str, Any]) -> None:
    """Run a module of the workflow in a process of its own, and end as it does."""
    _require_workflow()
    from motion.core.supervisor import run_supervised

    submits = options.get("submit") or options.get("profile") or os.getenv("SNAKEMAKE_PROFILE")
    status = run_supervised(module, to_json(options), CANCELLING_SECONDS if submits else 0)
    if status == -signal.SIGKILL:
        print(f"error: the command {KILLED}. Run it again to go on.", file=sys.stderr)
    if status:
        sys.exit(status if status > 0 else 128 - status)
