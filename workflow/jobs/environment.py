"""Where Python finds our packages: in Snakemake's process, and in a job's shell."""

import os
import shlex
import sys
from importlib.machinery import PathFinder
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PACKAGES = ("motion", "models", "reports", "workflow")


def prefer_our_packages() -> None:
    """Snakemake puts each Snakefile's folder first, where a lab's `models/` would hide ours."""

    def hides_ours(folder: str) -> bool:
        found = any(PathFinder.find_spec(name, [folder]) for name in PACKAGES)
        return found and Path(folder).resolve() != PROJECT.resolve()

    inner = (PROJECT / "workflow").resolve()
    sys.path[:] = sorted((x for x in sys.path if Path(x).resolve() != inner), key=hides_ours)


def prepare_jobs(in_cluster_job: bool) -> str:
    """Put Snakemake's own Python first on the path, and return what each job's shell runs first.

    A conda environment is activated after that, and so its Python wins.
    """
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    paths = os.pathsep.join(filter(None, [str(_packages()), os.environ.get("PYTHONPATH")]))
    # A job with an allocation of its own has all of its GPUs, and may requeue it. Neither holds for
    # an allocation in which a user started Snakemake.
    allocated = "yes" if in_cluster_job else ""
    exported = f"PYTHONPATH={shlex.quote(paths)} MOTIONLAB_REQUEUE={allocated}"
    prefix = f"set -euo pipefail; export {exported} MOTIONLAB_ALLOCATED={allocated}; "
    return prefix.replace("{", "{{").replace("}", "}}")


def _packages() -> Path:
    """Return a folder in which any Python finds our packages.

    An installed project lies among other libraries, which must not shadow a conda environment's.
    So jobs then get a folder of links to our packages alone.
    """
    if (PROJECT / "pyproject.toml").exists():
        return PROJECT
    folder = Path("cache/packages", PROJECT.relative_to(PROJECT.anchor)).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    for name in PACKAGES:
        if not Path(folder, name).is_symlink():
            Path(folder, name).symlink_to(PROJECT / name)
    return folder
