"""The `motion-predict` command."""

import argparse
import csv
import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from motion.arguments import count, print_any_text
from motion.clips import Clip
from motion.datasets.footage import scan
from motion.errors import ClipError, InputError, one_line_errors
from motion.files import spreadsheet_text
from motion.flaws import Flaw, warnings_of


class Prediction(NamedTuple):
    """`start` and `end` are in seconds, and None for a whole video."""

    video: str
    start: float | None
    end: float | None
    top: list[tuple[str, float]]


def main(argv: Sequence[str] | None = None) -> None:
    print_any_text()
    options, failed = _parser().parse_intermixed_args(argv), list[str]()
    with one_line_errors():
        WRITERS[options.format](_predict(options, failed))
        if failed:
            raise InputError(f"{len(failed):,} clip(s) could not be read")


def _predict(options: argparse.Namespace, failed: list[str]) -> Iterator[Prediction]:
    """Load the model now, so that nothing is printed for one that is refused."""
    paths = [path for given in options.videos for path in _videos(given)]
    labels = [label.strip() for text in options.labels for label in text.split(",")]
    if options.labels and (len(labels := list(dict.fromkeys(filter(None, labels)))) < 2):
        raise InputError("--labels needs at least two classes, with commas between them")
    from models.use.predictor import Predictor

    predictor = Predictor(options.model, labels, options.trust)

    def each() -> Iterator[Prediction]:
        flaws: dict[str, set[Flaw]] = {path: set() for path in paths}
        for path in paths:
            whole = Clip(path, path=path)
            try:
                for clip in predictor.windows(whole, options.window, options.stride, flaws[path]):
                    scores = predictor.scores(clip, flaws[path])
                    best = (-scores).argsort(kind="stable")[: options.top]
                    top = [(predictor.classes[n], round(float(scores[n]), 6)) for n in best]
                    start, end = (t if t is None else round(t, 3) for t in (clip.start, clip.end))
                    yield Prediction(path, start, end, top)
            except ClipError as error:
                print(f"skipped {path}: {error}", file=sys.stderr)
                failed.append(path)
        for warning in warnings_of(flaws, len(flaws)):
            print(f"warning: {warning}", file=sys.stderr)

    return each()


def _videos(path: Path) -> list[str]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    found = [p for paths in scan(path).values() for p in paths] if path.is_dir() else [str(path)]
    if not found:
        raise InputError(f"{path} holds no videos")
    return found


def _as_text(predictions: Iterator[Prediction]) -> None:
    for video, start, end, top in predictions:
        print(video + ("" if start is None else f"  {start:.1f}-{end:.1f} s"))
        print(*(f"  {score:6.1%}  {label}" for label, score in top), sep="\n", flush=True)


def _as_csv(predictions: Iterator[Prediction]) -> None:
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["video", "start", "end", "rank", "label", "score"])
    for video, start, end, top in predictions:
        for rank, (label, score) in enumerate(top, 1):
            out.writerow(
                [spreadsheet_text(video), start, end, rank, spreadsheet_text(label), score]
            )


def _as_json(predictions: Iterator[Prediction]) -> None:
    rows = [
        p._asdict() | {"top": [{"label": label, "score": score} for label, score in p.top]}
        for p in predictions
    ]
    print(json.dumps(rows, indent=1))


WRITERS = {"text": _as_text, "csv": _as_csv, "json": _as_json}


def _seconds(text: str) -> float:
    if not 0.05 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number of seconds from 0.05 up")
    return float(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="motion-predict", description="Name the action in videos."
    )
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the folder of a saved model")
    add("videos", type=Path, nargs="+", metavar="VIDEO", help="a video, or a folder of them")
    add("--top", type=count, default=3, metavar="N", help="classes to print (default: 3)")
    add("--format", choices=WRITERS, default="text", help="default: text")
    add(
        "--window", type=_seconds, metavar="SECONDS", help="default: a training clip's usual length"
    )
    add("--stride", type=_seconds, metavar="SECONDS", help="between windows (default: a window)")
    add("--labels", action="append", default=[], metavar="A,B", help="other classes to choose from")
    add("--trust", metavar="MODULE:FACTORY", help="allow a model's custom backbone to be imported")
    return parser
