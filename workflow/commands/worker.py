"""The start of a process to which `motion.cli.workflow` hands a command over."""

import json
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from motion.cli.output import command_output
from motion.core.errors import InputError
from motion.core.interrupts import take_interrupts
from motion.core.messages import log

# What the Snakefile reads in a clone, and in the folder of `motion init` or `motion study`.
DEFAULT_CONFIG_FILES = [Path("config/config.yaml"), Path("config.yaml")]


def run_worker(command: Callable[..., None], on_interrupt: str = "interrupted") -> None:
    """Run a command with the options that this process was given as JSON.

    Args:
        command: It takes the options as keywords.
        on_interrupt: The message for Ctrl-C.
    """
    # Snakemake logs `sys.argv`, and an address among the options may hold a password.
    options = json.loads(sys.argv.pop())
    with command_output():
        try:
            take_interrupts()
            command(**options)
        except (KeyboardInterrupt, InputError, OSError) as error:
            # Snakemake turns Ctrl-C into a failure. The signal is ignored once it has come.
            has_come = signal.getsignal(signal.SIGINT) == signal.SIG_IGN
            if not (has_come or isinstance(error, KeyboardInterrupt)):
                raise
            log.info(on_interrupt)
            sys.exit(128 + signal.SIGINT)
