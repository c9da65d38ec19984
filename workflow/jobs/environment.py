"""How a job's Python starts, and where it and Snakemake's find our packages."""

import os
import shlex
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from motion.core.forks import SERVER_VARIABLE

PROJECT = Path(__file__).parents[2]
PACKAGES = ("motion", "models", "reports", "workflow")
# The logger plugin under which `motion study` and `motion rehearse` run Snakemake.
COMMANDS_LOGGER = "motionlab"
# By default, glibc returns each large array to the kernel when it is freed, and the next one must
# be faulted in and zeroed again. These have it keep up to 256 MB for reuse, in huge pages.
ALLOCATOR_SETTINGS = [
    f"glibc.malloc.mmap_threshold={32 * 2**20}",  # the most that it allows
    f"glibc.malloc.trim_threshold={256 * 2**20}",
    f"glibc.malloc.top_pad={16 * 2**20}",
    "glibc.malloc.hugetlb=1",
]
# The slow imports that jobs make only once they run, by their module or its package.
LATE_IMPORTS = {
    "models.audit": ["motion.streams.fields"],
    "models.backbones.download": ["timm"],
    "models.descriptors": ["motion.streams.fields", "cv2"],
    "models.features.extract": ["timm"],
    "models.training": ["torch._dynamo"],  # which every optimiser imports
    "motion.extraction.job": ["motion.extraction.run"],
    "reports.jobs": ["scipy.stats"],
}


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
    os.environ.pop(SERVER_VARIABLE, None)  # that of a workflow which has started this one
    # A job with an allocation of its own has all of its GPUs, and may requeue it. Neither holds for
    # an allocation in which a user started Snakemake.
    allocated = "yes" if in_cluster_job else ""
    variables = job_variables() | {"MOTIONLAB_REQUEUE": allocated, "MOTIONLAB_ALLOCATED": allocated}
    exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    prefix = f"set -euo pipefail; export {exports}; "
    return prefix.replace("{", "{{").replace("}", "}}")


def job_variables() -> dict[str, str]:
    """Return the environment variables that a job's Python starts with.

    The user's own values follow ours. So our packages are found first, and their tunables win.
    """
    ours = {"PYTHONPATH": [str(_packages_folder())], "GLIBC_TUNABLES": ALLOCATOR_SETTINGS}
    return {
        name: ":".join(filter(None, [*values, os.environ.get(name)]))
        for name, values in ours.items()
    }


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
