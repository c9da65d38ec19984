"""The commands `motion` and `motion-predict`.

Each command is a function in the file of its name, and `app.py` lists those of `motion`. They
share these:

- `running.py` builds and runs a Typer app, and `output.py` handles messages and errors.
- `options.py` has the options of several commands, and `arguments.py` parses their values.
- `sources.py` opens what `motion-predict` is to read.
- `workflow.py` hands a command over to the workflow, in a process of its own.

Libraries are imported late, inside the function that needs them, so that help and shell completion
are quick. They load under `interrupts_held`, since Ctrl-C would break them halfway.
"""

import atexit
import gc
from collections.abc import Sequence

from motion.core.interrupts import RESUMABLE, interrupts_held, quiet_interrupts


def main(argv: Sequence[str] | None = None) -> None:
    """Run `motion` with these arguments, or else with those of the process."""
    atexit.register(gc.freeze)  # so that the libraries' many objects are not walked once more
    with quiet_interrupts(RESUMABLE):
        with interrupts_held():
            from motion.cli.app import app
            from motion.cli.running import run_app

        run_app(app, argv, "motion")


def predict_main(argv: Sequence[str] | None = None) -> None:
    """Run `motion-predict` with these arguments, or else with those of the process."""
    with quiet_interrupts():
        with interrupts_held():
            from motion.cli.predict import run

        run(argv)
