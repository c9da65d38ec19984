"""The commands that look at a store, or copy it: `info`, `verify`, `show` and `pull`."""

import re
from pathlib import Path
from typing import Any

from motion.cli.arguments import local
from motion.cli.shared import (
    RECIPE,
    STORE,
    add_command,
)
from motion.core.addresses import censor
from motion.core.errors import InputError
from motion.datasets.read import read_path
from motion.datasets.table import describe_table
from motion.store import pull as pulling
from motion.store.datasheet import DATASHEET, read_datasheet
from motion.store.manifest import ROOT
from motion.store.reader import (
    StreamReader,
    extraction_warnings,
    one_recipe,
    read_contents,
    read_side_table,
)
from motion.store.verify import faults, unsealed_streams
from motion.streams.pictures import write_animation


def register_info(subcommands: Any) -> None:
    add = add_command(subcommands, info, "describe a store or a dataset")
    add("path", metavar="PATH", help="a store, a folder of videos, or a clip table")


def info(path: str) -> None:
    if "://" not in path and not Path(path, ROOT).exists():
        print(*describe_table(read_path(Path(path))), sep="\n")
        return
    contents = read_contents(path)
    print(f"a {contents.holds} store, format {contents.format}")
    datasheet = read_datasheet(path)
    if datasheet:
        print(f"{DATASHEET} begins: {datasheet.splitlines()[0]}")
    for name, stream in contents.streams.items():
        reader = StreamReader(path, stream)
        settings = stream.model_dump(mode="json", exclude={"kind"})
        size = sum(shard.bytes for shard in reader.manifest.shards.values()) / 1e6
        print(
            f"{name}: {len(reader.rows):,} clips, {len(reader.skipped):,} skipped, {size:,.1f} MB"
        )
        print("  " + ", ".join(f"{key} {value}" for key, value in settings.items()))
        for warning in extraction_warnings([reader]):
            print(f"  warning: {warning}")
        for clip, reason in reader.skipped.items():
            print(f"  skipped {clip}: {reason}")
    for view in contents.tables:
        table = read_side_table(path, view)
        columns = sorted({column for row in table.clips.values() for column in row.attributes})
        print(
            f"view {view}: {len(table.clips):,} clips of {len(table.classes):,} classes;",
            f"attributes: {', '.join(columns) or 'none'}",
        )


def register_verify(subcommands: Any) -> None:
    add = add_command(subcommands, verify, "check every shard of a store against its manifest")
    add("store", metavar="STORE", help=STORE)


def verify(store: str) -> None:
    found = 0
    for fault in faults(store):
        print(fault)
        found += 1
    if found:
        raise InputError(f"{store} has {found:,} fault(s). Pull or extract again to repair them.")
    if "://" not in store and unsealed_streams(Path(store).expanduser()):
        print("note: an extraction has not finished. Its clips are no part of the store yet.")
    print(f"{censor(store)} is whole")


def register_show(subcommands: Any) -> None:
    add = add_command(subcommands, show, "write an animation of a clip's flow and MHI")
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


def show(store: str, clip: str, output: Path | None, recipe: str | None) -> None:
    panels = [s.draw(StreamReader(store, s).read(clip)) for s in one_recipe(store, recipe)]
    output = output or Path(re.sub(r"[^\w@.-]+", "_", clip).lstrip(".-") + ".gif")
    write_animation(output, panels)
    print(f"wrote {output}")


def register_pull(subcommands: Any) -> None:
    add = add_command(subcommands, pull, "copy a store, with resume, retries and checksums")
    add("source", metavar="SOURCE", help=STORE)
    add("target", type=local, metavar="TARGET", help="the folder to make, or to bring up to date")
    add("--recipe", help=f"only this recipe: {RECIPE}")


def pull(source: str, target: Path, recipe: str | None) -> None:
    print(f"{target} is up to date: fetched {pulling.pull(source, target, recipe):,} shard(s)")
