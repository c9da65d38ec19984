"""The arguments of `motion`'s subcommands."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from motion import commands
from motion.arguments import Parser, assignment, count, local, share
from motion.extraction.workers import available_cores
from motion.framing import Sensor
from motion.recipe import RECIPES, Backend

STORE = "a folder, or an http(s):// or s3:// address"
RECIPE = f"a YAML file, or one of: {', '.join(RECIPES)}"


def parser() -> argparse.ArgumentParser:
    whole = Parser(prog="motion", description="Motion from video.")
    subcommands = whole.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Callable[..., None], does: str) -> Callable[..., Any]:
        subparser = subcommands.add_parser(function.__name__, help=does, description=does)
        subparser.set_defaults(command=function)
        return subparser.add_argument

    def strength_option(add: Callable[..., Any]) -> None:
        add("--strength", type=float, metavar="X", help="of protection, 0 to 3 (default: 1)")

    def footage_options(add: Callable[..., Any]) -> None:
        strength_option(add)
        add("--sensor", choices=get_args(Sensor), help="default: the recipe's, which is camera")
        keep = "an attribute value to keep as written, such as NA; repeatable"
        add("--keep", action="append", default=[], metavar="VALUE", help=keep)

    add = command(commands.study, "measure what motion recognises and reveals, and save a model")
    add("source", metavar="INPUT", help="a clip table, a folder of class folders, or a store")
    add(
        "folder",
        type=local,
        metavar="OUT",
        help="the working folder to make, or to bring up to date",
    )
    repeated = {"action": "append", "default": []}
    add("--sensitive", metavar="COLUMN", help="an attribute to attack; repeatable", **repeated)
    add("--group", metavar="COLUMN", help="never on both sides of a split, such as the person")
    sitting = "marks the clips that were filmed in one sitting, which attackers get apart"
    add("--recording", metavar="COLUMN", help=sitting)
    sweep = "also measure the private recipe at these strengths, beside flow and MHI"
    add("--sweep", type=float, nargs="+", metavar="X", help=sweep)
    folds = "cross-validate (default: the table's own split, or else 3 folds)"
    add("--folds", type=count, metavar="N", help=folds)
    learners = "repeatable; the first makes the model (default: descriptors, then probe)"
    add("--learner", metavar="NAME", help=learners, **repeated)
    add("--recipe", help=f"{RECIPE} (default: study, or a store's own)")
    footage_options(add)
    add("--size", type=count, metavar="PIXELS", help="the side of every stream (default: 224)")
    add("--cores", type=count, default=available_cores(), metavar="N", help="default: all")
    add("--no-run", action="store_true", help="only check the input and make OUT, for a cluster")

    add = command(commands.extract, "compute flow and MHI into a store")
    add("videos", type=Path, metavar="VIDEOS", help="a folder, or a clip table")
    add("store", type=local, metavar="STORE", help="the store to make, or to bring up to date")
    add("--recipe", default="default", help=RECIPE)
    footage_options(add)
    add("--workers", type=count, default=available_cores(), metavar="N", help="default: all cores")
    add("--backend", choices=get_args(Backend), default="auto", help="default: auto")
    failing = "fail if more of the clips than this are skipped (default: 0.05)"
    add("--max-failed", type=share, default=0.05, metavar="SHARE", help=failing)
    add("--add", action="store_true", help="keep the clips that the store has already")

    add = command(commands.info, "describe a store or a dataset")
    add("path", metavar="PATH", help="a store, a folder of videos, or a clip table")

    add = command(commands.verify, "check every shard of a store against its manifest")
    add("store", metavar="STORE", help=STORE)

    add = command(commands.show, "write an animation of a clip's flow and MHI")
    add("store", metavar="STORE", help=STORE)
    add("clip", metavar="CLIP", help="the clip's id")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a .gif, .webp or .png (default: CLIP.gif)",
    )
    add("--recipe", help=RECIPE)

    add = command(commands.pull, "copy a store, with resume, retries and checksums")
    add("source", metavar="SOURCE", help=STORE)
    add("target", type=local, metavar="TARGET", help="the folder to make, or to bring up to date")
    add("--recipe", help=f"only this recipe: {RECIPE}")

    add = command(commands.export, "make a compact copy of a store, to give to others")
    add("store", metavar="STORE", help=STORE)
    add("target", type=local, metavar="TARGET", help="the folder to make")
    add("--recipe", help=f"only this recipe: {RECIPE}")
    add("--flow-only", action="store_true", help="leave out the MHI, which shows outlines")
    add("--protect", action="store_true", help="give only the private stream, made from the flow")
    strength_option(add)
    add("--clips", type=Path, metavar="FILE", help="only the clips whose ids are this file's lines")
    add("--label", action="append", default=[], metavar="CLASS", help="only this class; repeatable")
    add("--view", metavar="NAME", help="only this view's clips and table; `info` lists them")
    add("--drop", action="append", default=[], metavar="COLUMN", help="leave an attribute out")
    coded = "replace an attribute's values by random names; repeatable"
    add("--pseudonymise", "--pseudonymize", metavar="COLUMN", help=coded, **repeated)
    add("--replace-ids", action="store_true", help="give the clips random ids")
    add("--key", type=Path, metavar="FILE", help="save the old ids and values, as CSV")

    add = command(commands.erase, "destroy clips in a store and its caches, and list their models")
    add("store", type=local, metavar="STORE", help="a folder")
    # With nargs="*", argparse refuses an id that follows an option.
    named = "the id of a clip, or of a video with segments; optional"
    add("ids", nargs="+", default=[], metavar="CLIP", help=named).required = False
    add("--clips", type=Path, metavar="FILE", help="the clips whose ids are this file's lines")
    where = "the clips with this value, as in person=p07; repeat it to erase more"
    add("--where", type=assignment, metavar="COLUMN=VALUE", help=where, **repeated)
    add("--unlisted", action="store_true", help="the clips that were removed or replaced earlier")
    working = "where caches and models lie; repeatable (default: the store's own, or else here)"
    add("--workdir", type=Path, metavar="DIR", help=working, **repeated)
    add("--dry-run", action="store_true", help="only say what would go")

    add = command(commands.doctor, "check this machine, the cluster and the data against config")
    add("targets", nargs="*", metavar="TARGET", help="as results/table4.csv (default: all)")
    many = {"action": "extend", "nargs": "+", "default": []}
    add("--configfile", type=Path, metavar="FILE", help="as for Snakemake", **many)
    add("--config", metavar="KEY=VALUE", help="as for Snakemake", **many)
    add("--submit", action="store_true", help="also check a compute node, in one short job")

    add = command(
        commands.rehearse, "run Table 4 on a few clips, and estimate the full run's hours"
    )
    add("--profile", metavar="DIR", help="as for Snakemake, such as slurm (default: run here)")
    add("--configfile", type=Path, metavar="FILE", help="as for Snakemake", **many)
    add("--config", metavar="KEY=VALUE", help="as for Snakemake", **many)
    add(
        "--cores", type=count, metavar="N", help="as for Snakemake (default: the profile's, or all)"
    )
    apart = "where it works; each rehearsal there replaces the last (default: rehearsal)"
    add("--folder", type=local, default="rehearsal", metavar="DIR", help=apart)

    add = command(commands.init, "make a working folder for the workflow")
    add("folder", type=local, metavar="DIR")
    return whole
