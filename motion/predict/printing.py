"""The formats of `motion-predict`. Each row is printed as soon as it is known."""

import csv
import json
import sys
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from motion.core.files import spreadsheet_text


class Prediction(NamedTuple):
    """`start` and `end` are in seconds, and None for a whole video."""

    video: str
    start: float | None
    end: float | None
    top: list[tuple[str, float]]


Rows = Iterator[Any]  # predictions, or else events


def _as_text(rows: Rows, events: bool) -> None:
    for row in rows:
        head = row.video + ("" if row.start is None else f"  {row.start:.1f}-{row.end:.1f} s")
        top = [(row.label, row.score)] if events else row.top
        lines = (f"  {score:6.1%}  {label}" for label, score in top)
        print(head, *lines, sep="" if events else "\n", flush=True)


def _as_csv(rows: Rows, events: bool) -> None:
    def write(*cells: object) -> None:
        out.writerow([spreadsheet_text(x) if isinstance(x, str) else x for x in cells])
        sys.stdout.flush()

    out = csv.writer(sys.stdout, lineterminator="\n")
    write("video", "start", "end", *([] if events else ["rank"]), "label", "score")
    for row in rows:
        if events:
            write(*row)
        else:
            for rank, (label, score) in enumerate(row.top, 1):
                write(*row[:3], rank, label, score)


def _values(row: Any, events: bool) -> dict[str, Any]:
    if events:
        return dict(row._asdict())
    return row._asdict() | {"top": [{"label": label, "score": score} for label, score in row.top]}


def _as_json(rows: Rows, events: bool) -> None:
    before = "[\n"
    try:
        for row in rows:
            text = textwrap.indent(json.dumps(_values(row, events), indent=1), " ")
            print(before, text, sep="", end="", flush=True)
            before = ",\n"
    finally:
        print("[]" if before == "[\n" else "\n]")


def _as_json_lines(rows: Rows, events: bool) -> None:
    for row in rows:
        print(json.dumps(_values(row, events)), flush=True)


WRITERS = {"text": _as_text, "csv": _as_csv, "json": _as_json, "jsonl": _as_json_lines}
