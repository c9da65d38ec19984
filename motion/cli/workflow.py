"""Hand a command over to the workflow, which `motion` does not import and may not have."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

from motion.core.errors import KILLED, InputError
from motion.core.files import to_json
from motion.core.messages import log

CONFIG_FOLDER = Path(__file__).parents[2] / "config"
CANCELLING_SECONDS = 30  # that a killed command's worker gets to cancel its jobs on a cluster


def require_workflow() -> None:
    """Raise `InputError` in the light install."""
    if not (CONFIG_FOLDER / "starter/Snakefile").exists():
        raise InputError("this command needs the workflow, which the light install leaves out")


def run_in_workflow(module: str, options: dict[str, Any]) -> None:
    """Run a module of the workflow in a process of its own, and exit if it fails.

    Args:
        module: Its full name, such as `workflow.doctor`.
        options: The command's options, which the module gets as JSON.
    """
    require_workflow()
    from motion.core.supervisor import run_supervised

    may_submit = options.get("submit") or options.get("profile") or os.getenv("SNAKEMAKE_PROFILE")
    grace = CANCELLING_SECONDS if may_submit else 0
    status = run_supervised(module, to_json(options), grace)
    if status == -signal.SIGKILL:
        log.error(f"error: the command {KILLED}. Run it again to go on.")
    if status < 0:
        sys.exit(128 - status)  # as a shell reports a signal
    if status > 0:
        sys.exit(status)
