"""`motion info`: describe a store or a dataset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from motion.cli.options import (
    ColumnOption,
    FrameRateOption,
    SheetOption,
    SubjectOption,
    TierOption,
    parse_columns,
)
from motion.core.interrupts import interrupts_held

EXAMPLES = ["motion info lab.zarr", "motion info clips.csv"]


def info(
    path: Annotated[
        str,
        typer.Argument(
            metavar="PATH",
            help="The store, folder of videos, clip table or annotation file to describe.",
        ),
    ],
    column: ColumnOption = None,
    sheet: SheetOption = None,
    subject: SubjectOption = None,
    tier: TierOption = None,
    frame_rate: FrameRateOption = None,
) -> None:
    """Describe a store or a dataset.

    For a store, it lists the motion that is stored, its settings, and the
    tables of clips. For a dataset, it counts the clips and the classes.
    """
    with interrupts_held():
        from motion.store.format.paths import ROOT

    if "://" in path or Path(path, ROOT).exists():
        _describe_store(path)
    else:
        _describe_dataset(
            Path(path),
            columns=parse_columns(column),
            sheet=sheet,
            subject=subject,
            tier=tier,
            frame_rate=frame_rate,
        )


def _describe_dataset(path: Path, **keys: Any) -> None:
    with interrupts_held():
        from motion.datasets.read import read_path
        from motion.datasets.table import describe_table

    for line in describe_table(read_path(path, **keys)):
        print(line)


def _describe_store(store: str) -> None:
    with interrupts_held():
        from motion.store.format.paths import DATASHEET
        from motion.store.reading.metadata import read_contents, read_datasheet, read_side_table
        from motion.store.reading.stream import StreamReader, extraction_warnings

    contents = read_contents(store)
    print(f"a {contents.holds} store, format {contents.format}")
    datasheet = read_datasheet(store)
    if datasheet:
        print(f"{DATASHEET} begins: {datasheet.splitlines()[0]}")

    for name, stream in contents.streams.items():
        reader = StreamReader(store, stream)
        megabytes = sum(shard.bytes for shard in reader.manifest.shards.values()) / 1e6
        counts = f"{len(reader.rows):,} clips, {len(reader.skipped):,} skipped"
        print(f"{name}: {counts}, {megabytes:,.1f} MB")
        settings = stream.model_dump(mode="json", exclude={"kind"})
        print(f"  {_describe_settings(settings)}")
        for warning in extraction_warnings([reader]):
            print(f"  warning: {warning}")
        for clip, reason in reader.skipped.items():
            print(f"  skipped {clip}: {reason}")

    for view in contents.tables:
        table = read_side_table(store, view)
        columns: set[str] = set()
        for row in table.clips.values():
            columns.update(row.attributes)
        counts = f"{len(table.clips):,} clips of {len(table.classes):,} classes"
        attributes = ", ".join(sorted(columns)) or "none"
        print(f"view {view}: {counts}; attributes: {attributes}")


def _describe_settings(settings: dict[str, Any]) -> str:
    """Return the settings that have a value, as in `size [24, 24], protection (strength 1.0)`."""
    described = []
    for key, value in settings.items():
        if isinstance(value, dict):
            described.append(f"{key} ({_describe_settings(value)})")
        elif value is not None:
            described.append(f"{key} {value}")
    return ", ".join(described)
