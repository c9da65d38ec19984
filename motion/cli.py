"""The `motion` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from motion.datasets.footage import with_fingerprints
from motion.datasets.names import VIDEO_SUFFIXES
from motion.datasets.read import read_path
from motion.datasets.table import Table, summary
from motion.errors import InputError, a_few, one_line_errors
from motion.extraction.run import check_failures, extract
from motion.extraction.workers import available_cores
from motion.recipe import RECIPES, Backend, load_recipe
from motion.store.reader import StreamReader, read_contents
from motion.store.writer import seal, write_side_table


def main(argv: Sequence[str] | None = None) -> None:
    options = vars(_parser().parse_args(argv))
    try:
        with one_line_errors():
            options.pop("command")(**options)
    except KeyboardInterrupt:
        print("interrupted; run the same command to go on", file=sys.stderr)
        sys.exit(130)


def _extract(
    videos: Path, store: Path, recipe: str, workers: int, backend: Backend, max_failed: float
) -> None:
    streams = list(load_recipe(recipe).streams().values())
    clips = with_fingerprints(_read(videos).clips)
    found = [clip for clip in clips if clip.path]
    if not found:
        names = a_few(clip.id for clip in clips)
        raise InputError(f"none of the clips that {videos} lists was found: {names}")
    extract(found, store, streams, workers=workers, backend=backend)
    skipped: dict[str, str] = {}
    for stream in streams:
        skipped |= seal(store, stream, clips)
    write_side_table(store, "clips", clips)
    print(f"{store}: {len(clips) - len(skipped):,} clips, {len(skipped):,} skipped")
    check_failures(skipped, len(clips), max_failed, "--max-failed")


def _info(path: Path) -> None:
    if not (path / "zarr.json").exists():
        print(*summary(_read(path)), sep="\n")
        return
    contents = read_contents(path)
    print(f"a {contents.holds} store, format {contents.format}")
    for name, stream in contents.streams.items():
        reader = StreamReader(path, stream)
        settings = stream.model_dump(mode="json", exclude={"kind"})
        size = sum(reader.shard_bytes.values()) / 1e6
        print(
            f"{name}: {len(reader.rows):,} clips, {len(reader.skipped):,} skipped, {size:,.1f} MB"
        )
        print("  " + ", ".join(f"{key} {value}" for key, value in settings.items()))
        for clip, reason in reader.skipped.items():
            print(f"  skipped {clip}: {reason}")


def _read(path: Path) -> Table:
    if path.is_file() and path.suffix.lower() in VIDEO_SUFFIXES:
        raise InputError(f"{path} is one video. Name its folder, or a table that lists it.")
    return read_path(path)


def _share(text: str) -> float:
    share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share, such as 0.05 or 5%")
    return share


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="motion", description="Motion from video.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    extracting = commands.add_parser("extract", help="compute flow and MHI into a store")
    extracting.set_defaults(command=_extract)
    add = extracting.add_argument
    add("videos", type=Path, metavar="VIDEOS", help="a folder, or a clip table")
    add("store", type=Path, metavar="STORE", help="the store to make, or to bring up to date")
    add("--recipe", default="default", help=f"a YAML file, or one of: {', '.join(RECIPES)}")
    add("--workers", type=_count, default=available_cores(), metavar="N", help="default: all cores")
    add("--backend", choices=get_args(Backend), default="auto", help="default: auto")
    add(
        "--max-failed",
        type=_share,
        default=0.05,
        metavar="SHARE",
        help="fail if more of the clips than this are skipped (default: 0.05)",
    )

    describing = commands.add_parser("info", help="describe a store or a dataset")
    describing.set_defaults(command=_info)
    describing.add_argument("path", type=Path, help="a store, a folder, or a clip table")
    return parser
