"""The `motion-predict` command."""

import argparse
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from motion.cli.arguments import Parser, count, print_any_text, share
from motion.core.errors import InputError, one_line_errors
from motion.core.flaws import summarise_flaws
from motion.core.interrupts import interrupts_held
from motion.core.messages import log, messages_on_stderr
from motion.predict.printing import WRITERS, Prediction

if TYPE_CHECKING:
    from motion.predict.watcher import Scored
    from motion.video.sources.base import FrameSource


def run(argv: Sequence[str] | None) -> None:
    print_any_text()
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    if options.upgrade == bool(options.videos or options.camera):
        parser.error("name a VIDEO, - or a --camera; or else give --upgrade and the MODEL alone")
    if options.unknown_below is not None and not options.events:
        parser.error("--unknown-below goes with --events")
    with one_line_errors(), messages_on_stderr():
        with interrupts_held():
            from models.export.loading import upgrade

        if options.upgrade:
            print(upgrade(options.model, options.trust))
        else:
            _predict(options)


def _predict(options: argparse.Namespace) -> None:
    from models.export.loading import scorer_of
    from motion.predict.model import feeds_of
    from motion.predict.watcher import Watcher
    from motion.video.sources.files import FileSource

    if options.videos.count("-") > 1:
        raise InputError("- can be read only once. Give further pipes as <(COMMAND).")
    feeds = feeds_of((feed for name in options.videos for feed in _feeds(name)), options.camera)
    labels = [label.strip() for text in options.labels for label in text.split(",")]
    if options.labels and (len(labels := list(dict.fromkeys(filter(None, labels)))) < 2):
        raise InputError("--labels needs at least two classes, with commas between them")
    scorer = scorer_of(options.model, labels, options.trust)
    watcher, config = Watcher(scorer, options.window, options.stride, options.rate), scorer.config
    least = config.unknown_below if options.unknown_below is None else options.unknown_below
    rows = (
        watcher.events(feeds, least)
        if options.events
        else (_best(each, config.classes, options.top) for each in watcher.windows(feeds))
    )
    with _ending_in_order(watcher.stop, options.events or any(feed.live for feed in feeds)):
        try:
            WRITERS[options.format](rows, options.events)
        except BrokenPipeError:  # as into `head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(128 + signal.SIGPIPE)
        finally:
            rows.close()
    flaws = {feed.name: feed.flaws for feed in feeds if isinstance(feed, FileSource)}
    for warning in summarise_flaws(flaws, len(flaws)):
        log.warning(warning)
    if failed := sum(feed.error is not None for feed in feeds):
        raise InputError(f"{failed:,} clip(s) could not be read")


def _feeds(name: str) -> "list[FrameSource]":
    from motion.video.sources.choose import source_for
    from motion.video.sources.files import FileSource
    from motion.video.sources.pipes import PipeSource

    if name == "-":
        if not sys.stdin or sys.stdin.isatty():
            raise InputError(
                "- reads a pipe, as in: ffmpeg -i VIDEO -f mpegts - | motion-predict …"
            )
        # Python cannot exit while a thread waits on a buffered file.
        return [PipeSource(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), name)]
    if not (path := Path(name)).is_dir():
        return [source_for(name if "://" in name else path)]
    from motion.datasets.footage.search import scan

    if not (found := [each for paths in scan(path).values() for each in paths]):
        raise InputError(f"{path} holds no videos")
    return list(map(FileSource.whole_file, found))


def _best(scored: "Scored", classes: list[str], most: int) -> Prediction:
    scores = scored.probabilities
    best = (-scores).argsort(kind="stable")[:most]
    return Prediction(*scored[:3], [(classes[n], round(float(scores[n]), 6)) for n in best])


@contextmanager
def _ending_in_order(stop: threading.Event, wanted: bool) -> Iterator[None]:
    """Let a first Ctrl-C or SIGTERM end the sources, so that their open events are printed."""
    caught = []

    def end(number: int, _: object) -> None:
        caught.append(number)
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    numbers = (signal.SIGINT, signal.SIGTERM) if wanted else ()
    handlers = {number: signal.signal(number, end) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if caught:
        sys.exit(128 + caught[0])


def _seconds(text: str) -> float:
    if not 0.05 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number of seconds from 0.05 up")
    return float(text)


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="motion-predict", description="Name the actions in videos, pipes and cameras."
    )
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the folder of a saved model")
    add("videos", nargs="*", metavar="VIDEO", help="a video, a folder of them, or - for a pipe")
    camera = "an rtsp:// address, or a device such as /dev/video0; repeatable"
    add("--camera", action="append", default=[], metavar="ADDRESS", help=camera)
    add("--events", action="store_true", help="join windows into events, with idle and unknown")
    least = "an event less probable than this is unknown (default: as the study set it)"
    add("--unknown-below", type=share, metavar="P", help=least)
    add("--top", type=count, default=3, metavar="N", help="classes of a window (default: 3)")
    add("--format", choices=WRITERS, default="text", help="default: text")
    add(
        "--window", type=_seconds, metavar="SECONDS", help="default: a training clip's usual length"
    )
    stride = "between windows (default: a window, or a third for events)"
    add("--stride", type=_seconds, metavar="SECONDS", help=stride)
    add("--rate", type=float, metavar="FPS", help="the frame rate of footage that states none")
    add("--labels", action="append", default=[], metavar="A,B", help="other classes to choose from")
    add("--trust", metavar="MODULE:FACTORY", help="allow a model's custom backbone to be imported")
    add("--upgrade", action="store_true", help="only add the graph that runs MODEL without torch")
    return parser
