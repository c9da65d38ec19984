"""Let jobs find this project's packages, whichever Python runs them."""

import os
from pathlib import Path

from workflow.code import PACKAGES, PROJECT
from workflow.jobs import CACHE


def job_path() -> str:
    """Return a `PYTHONPATH` for jobs.

    An installed project lies among other libraries, which must not shadow a conda environment's.
    So jobs get a folder of links to our packages alone.
    """
    folder = PROJECT
    if not (PROJECT / "pyproject.toml").exists():
        folder = (CACHE / "packages" / PROJECT.relative_to(PROJECT.anchor)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for name in PACKAGES:
            if not Path(folder, name).is_symlink():
                Path(folder, name).symlink_to(PROJECT / name)
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
