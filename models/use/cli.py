"""The entry of `motion-predict`, which takes Ctrl-C from before its libraries load."""

from collections.abc import Sequence

from motion.interrupts import interrupts_held, quiet_interrupts


def main(argv: Sequence[str] | None = None) -> None:
    with quiet_interrupts():
        with interrupts_held():
            from models.use.command import run

        run(argv)
