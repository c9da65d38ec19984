"""Where Python finds our packages: in Snakemake's process, and in a job's shell."""

import os
import shlex
import sys
from importlib.machinery import PathFinder
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PACKAGES = ("motion", "models", "reports", "workflow")


def prefer_our_packages() -> None:
    """Reorder `sys.path`, so that our packages are found before any others of their names.

    Snakemake puts each Snakefile's folder first, where a lab's `models/` would hide ours. Our own
    `workflow/` is taken off the path altogether, since its folders are no top-level packages.
    """
    workflow_folder = (PROJECT / "workflow").resolve()
    folders = [folder for folder in sys.path if Path(folder).resolve() != workflow_folder]
    sys.path[:] = sorted(folders, key=_hides_our_packages)


def _hides_our_packages(folder: str) -> bool:
    if Path(folder).resolve() == PROJECT.resolve():
        return False
    return any(PathFinder.find_spec(name, [folder]) for name in PACKAGES)


def prepare_jobs(in_cluster_job: bool) -> str:
    """Put Snakemake's own Python first on the path, and return what each job's shell runs first.

    A conda environment is activated after that, and so its Python wins.

    Args:
        in_cluster_job: Whether this Snakemake was started by another, to run one cluster job.

    Returns:
        Shell commands, with their braces doubled for Snakemake's `shell.prefix`.
    """
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    python_path = str(_packages_folder())
    if os.environ.get("PYTHONPATH"):
        python_path += os.pathsep + os.environ["PYTHONPATH"]
    # A job with an allocation of its own has all of its GPUs, and may requeue it. Neither holds for
    # an allocation in which a user started Snakemake.
    allocated = "yes" if in_cluster_job else ""
    prefix = (
        f"set -euo pipefail; export PYTHONPATH={shlex.quote(python_path)} "
        f"MOTIONLAB_REQUEUE={allocated} MOTIONLAB_ALLOCATED={allocated}; "
    )
    return prefix.replace("{", "{{").replace("}", "}}")


def _packages_folder() -> Path:
    """Return a folder in which any Python finds our packages.

    An installed project lies among other libraries, which must not shadow a conda environment's.
    So jobs then get a folder of links to our packages alone.
    """
    is_checkout = (PROJECT / "pyproject.toml").exists()
    if is_checkout:
        return PROJECT
    folder = Path("cache/packages", PROJECT.relative_to(PROJECT.anchor)).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    for name in PACKAGES:
        link = folder / name
        if not link.is_symlink():
            link.symlink_to(PROJECT / name)
    return folder
