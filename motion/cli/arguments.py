"""What both commands share: types of arguments, and an output that takes any name."""

import argparse
import io
import sys
from pathlib import Path
from typing import NoReturn

from motion.core.addresses import censor


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(censor(message))


def print_any_text() -> None:
    """Escape what the terminal's encoding lacks, as Python does on stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def local(text: str) -> Path:
    if "://" in text:
        raise argparse.ArgumentTypeError(f"{text} is an address, and this must be a folder")
    return Path(text)


def share(text: str) -> float:
    value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not 0 <= value <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share, such as 0.05 or 5%")
    return value


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)


def assignment(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise argparse.ArgumentTypeError(f"{text} is not a name and a value, such as person=p07")
    return name, value
