"""The `motion` command."""

import atexit
import gc
from collections.abc import Sequence

from motion.interrupts import RESUMABLE, interrupts_held, quiet_interrupts


def main(argv: Sequence[str] | None = None) -> None:
    atexit.register(gc.freeze)  # so that the libraries' many objects are not walked once more
    with quiet_interrupts(RESUMABLE):
        with interrupts_held():
            from motion.arguments import print_any_text
            from motion.errors import one_line_errors
            from motion.options import parser

        print_any_text()
        options = vars(parser().parse_args(argv))
        with one_line_errors():
            options.pop("command")(**options)
