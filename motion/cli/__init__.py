"""The commands `motion` and `motion-predict`. Each subcommand has a file.

The two entry points take Ctrl-C before they import any library, so they import late.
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
            from motion.cli.arguments import print_any_text
            from motion.cli.options import parser
            from motion.core.errors import one_line_errors
            from motion.core.messages import messages_on_stderr

        print_any_text()
        options = vars(parser().parse_args(argv))
        with one_line_errors(), messages_on_stderr():
            options.pop("command")(**options)


def predict_main(argv: Sequence[str] | None = None) -> None:
    """Run `motion-predict` with these arguments, or else with those of the process."""
    with quiet_interrupts():
        with interrupts_held():
            from motion.cli.predict import run

        run(argv)
