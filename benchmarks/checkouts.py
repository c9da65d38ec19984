"""Run the code of another checkout, such as a release's, in turn with this one's."""

import argparse
import os
from pathlib import Path

THIS_CHECKOUT = Path(__file__).parents[1]


def add_beside_option(parser: argparse.ArgumentParser) -> None:
    """Give a benchmark the option `--beside FOLDER`, which may be repeated."""
    parser.add_argument(
        "--beside",
        type=_parse_checkout,
        action="append",
        default=[],
        metavar="FOLDER",
        help="another checkout, whose code is timed in turn with this one's",
    )


def environment_of(checkout: Path) -> dict[str, str]:
    """Return the environment in which Python imports a checkout's packages, and no others'."""
    return os.environ | {"PYTHONPATH": str(checkout), "PYTHONSAFEPATH": "1"}


def _parse_checkout(text: str) -> Path:
    """Without this check, the installed code would be timed under the other's name."""
    folder = Path(text).resolve()
    if not (folder / "motion" / "__init__.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} is no checkout: it has no package `motion`")
    return folder
