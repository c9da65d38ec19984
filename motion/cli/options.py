"""The parser of the `motion` command."""

import argparse

from motion.cli import erase, export, extract, stores, workflow
from motion.cli.arguments import Parser


def parser() -> argparse.ArgumentParser:
    whole = Parser(prog="motion", description="Motion from video.")
    subcommands = whole.add_subparsers(required=True, metavar="COMMAND")
    workflow.register_study(subcommands)
    extract.register_extract(subcommands)
    stores.register_info(subcommands)
    stores.register_verify(subcommands)
    stores.register_show(subcommands)
    stores.register_pull(subcommands)
    export.register_export(subcommands)
    erase.register_erase(subcommands)
    workflow.register_doctor(subcommands)
    workflow.register_rehearse(subcommands)
    workflow.register_init(subcommands)
    return whole
