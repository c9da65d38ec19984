"""`motion-predict`: name the actions in videos, pipes and cameras with a saved model."""

import math
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from motion.cli.alerts import AlertAfterOption, AlertOption, AlertThresholdOption, by_class
from motion.cli.arguments import parse_count, parse_share
from motion.cli.options import MOTION_PANEL, backend_names, choice_option
from motion.cli.running import add_command, make_app, run_app
from motion.core.errors import InputError
from motion.core.interrupts import interrupts_held
from motion.predict.formats.base import AlertFormat, output_formats
from motion.predict.results import Alert
from motion.predict.windows.spacing import MIN_WINDOW_SECONDS

if TYPE_CHECKING:
    from motion.extraction.backends import BackendChoice
    from motion.predict.report.files import Report, Result

EXAMPLES = [
    "motion-predict out/model new/ --format csv",
    "ffmpeg -i talk.mp4 -c copy -f mpegts - | motion-predict out/model - --events",
    "motion-predict out/model --events --camera hall=rtsp://hall/stream",
    "motion-predict out/model --camera /dev/video0 --alert fall",
    "motion-predict out/model --camera /dev/video0 --alert floor --alert-after 60",
    "motion-predict out/model new/ --report budgets.html",
    "motion-predict out/model new/ --format eaf --output to-correct/",
    "motion-predict --upgrade old/model",
]

WINDOWS_PANEL = "Windows and events"
OUTPUT_PANEL = "Output"
TORCH_PANEL = "With torch, in the full install"


def run(argv: Sequence[str] | None) -> None:
    """Run `motion-predict` with these arguments, or else with those of the process."""
    run_app(make_predict_app(), argv, "motion-predict")


def make_predict_app() -> typer.Typer:
    """Return `motion-predict`, which has no subcommands."""
    app = make_app()
    add_command(app, predict, examples=EXAMPLES)
    return app


def _format_names() -> list[str]:
    return sorted(output_formats())


def _parse_seconds(text: str) -> float:
    problem = f"{text} is not a number of seconds from {MIN_WINDOW_SECONDS} up"
    try:
        seconds = float(text)
    except ValueError:
        raise typer.BadParameter(problem) from None
    if not MIN_WINDOW_SECONDS <= seconds < math.inf:
        raise typer.BadParameter(problem)
    return seconds


def _seconds_option(help_text: str) -> Any:
    return typer.Option(
        parser=_parse_seconds, metavar="SECONDS", help=help_text, rich_help_panel=WINDOWS_PANEL
    )


def predict(
    context: typer.Context,
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL", help="The folder of a saved model, such as a study's out/model."
        ),
    ],
    videos: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="VIDEO",
            help="The videos to read. Each is a file, a folder of videos, or `-` for a pipe to the "
            "standard input.",
        ),
    ] = None,
    camera: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ADDRESS",
            help="Read a live camera: an rtsp:// or rtsps:// address, or a Video4Linux device such "
            "as /dev/video0. Write NAME=ADDRESS to name it in the output. Repeat the option "
            "for more cameras.",
            rich_help_panel=MOTION_PANEL,
        ),
    ] = None,
    rate: Annotated[
        float | None,
        typer.Option(
            metavar="FPS",
            help="The frame rate of footage that states none. Default: the model's rate, or 25 if "
            "it has none, with a warning.",
            rich_help_panel=MOTION_PANEL,
        ),
    ] = None,
    backend: Annotated[
        str,
        choice_option(
            backend_names,
            metavar="NAME",
            help="The library that computes Farnebäck's flow: numba, torch, opencv or auto. With "
            "auto, it is torch if there is a GPU, and otherwise numba. The method of flow is "
            "always the model's own.",
            rich_help_panel=MOTION_PANEL,
        ),
    ] = "numba",
    events: Annotated[
        bool,
        typer.Option(
            "--events",
            help="Print events, each with its start, end and class. Without this option, the best "
            "classes of each clip or window are printed.",
            rich_help_panel=WINDOWS_PANEL,
        ),
    ] = False,
    unknown_below: Annotated[
        float | None,
        typer.Option(
            parser=parse_share,
            metavar="P",
            help="Call an event `unknown` if its probability is below this. 0 turns that off. "
            "Default: the threshold that the study chose. A timeline model has none.",
            rich_help_panel=WINDOWS_PANEL,
        ),
    ] = None,
    window: Annotated[
        float | None,
        _seconds_option(
            "The length of a window, which is the stretch of video that is scored at a time. "
            "A timeline model's events have no windows. Default: the usual length of a "
            "training clip."
        ),
    ] = None,
    stride: Annotated[
        float | None,
        _seconds_option(
            "The time from the start of one window to the start of the next. Default: a "
            "window's length, or a third of it for events."
        ),
    ] = None,
    alert: AlertOption = None,
    alert_threshold: AlertThresholdOption = None,
    alert_after: AlertAfterOption = None,
    format: Annotated[
        str,
        choice_option(
            _format_names,
            metavar="NAME",
            help=f"The format of the output: {', '.join(_format_names())}. With json it is one "
            "array, and with jsonl one object on each line. The formats of annotation tools "
            "(boris, eaf and label-studio) imply `--events`.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ] = "text",
    output_folder: Annotated[
        Path | None,
        typer.Option(
            "--output",
            metavar="FOLDER",
            help="The folder for the files of an annotation tool's `--format`. No existing file is "
            "replaced. Default: the file is printed.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ] = None,
    report_path: Annotated[
        Path | None,
        typer.Option(
            "--report",
            metavar="FILE",
            help="Also save an HTML page of timelines and of the time spent on each class, with a "
            "CSV file beside it. It implies `--events`, unless you give `--alert`.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ] = None,
    top: Annotated[
        int,
        typer.Option(
            parser=parse_count,
            metavar="N",
            help="The number of classes to print for each clip or window.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ] = 3,
    labels: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Choose among these classes, which the model need not have been trained on. It "
            "needs a model that is aligned with texts, such as I3D or X3D, and the study's "
            "threshold does not apply. Put commas between the classes, or repeat the option.",
            rich_help_panel=TORCH_PANEL,
        ),
    ] = None,
    upgrade: Annotated[
        bool,
        typer.Option(
            "--upgrade",
            help="Add an ONNX graph to MODEL, so that it runs without torch, and predict nothing.",
            rich_help_panel=TORCH_PANEL,
        ),
    ] = False,
    trust: Annotated[
        str | None,
        typer.Option(
            metavar="MODULE:FACTORY",
            help="Allow the code of a model's custom backbone to be imported. Name the backbone as "
            "the model does.",
            rich_help_panel=TORCH_PANEL,
        ),
    ] = None,
) -> None:
    """Name the actions in videos, pipes and cameras, with a saved model.

    The model extracts motion in the same way as in its training. A source that
    cannot be read is reported, the others go on, and the exit status is 1.
    """
    names_a_source = bool(videos or camera)
    if upgrade == names_a_source:
        context.fail("name a VIDEO, - or a --camera; or else give --upgrade and the MODEL alone")
    format_class = output_formats()[format]
    if output_folder is not None and not format_class.is_for_tool:
        context.fail(f"--output goes with an annotation tool's --format. Redirect {format} with >")
    if alert and not issubclass(format_class, AlertFormat):
        context.fail(f"--format {format} has no alerts. Choose text, csv, json or jsonl")
    if (alert_threshold or alert_after) and not alert:
        context.fail("--alert-threshold and --alert-after go with --alert CLASS")
    finds_events = events or format_class.is_for_tool or report_path is not None
    if unknown_below is not None and not finds_events:
        context.fail("--unknown-below goes with --events")
    with interrupts_held():
        from motion.cli.sources import open_videos, report_flaws_and_failures
        from motion.extraction.backends import resolve_backend
        from motion.predict.engines.base import RunOptions
        from motion.predict.live.sources import gather_sources
        from motion.predict.people.rules import AlertRequest
        from motion.predict.report.files import Report
        from motion.predict.saved.loader import open_any_model, open_with_labels, upgrade_model

    if upgrade:
        upgrade_model(folder, trust)
        print(f"{folder} runs without torch")
        return

    sources = gather_sources(open_videos(videos or []), camera or [])
    if labels:
        model = open_with_labels(folder, _split_labels(labels), trust)
    else:
        model = open_any_model(folder, trust)
    engine = model.engine(resolve_backend(cast("BackendChoice", backend)))
    report = Report(report_path, str(folder), model.classes, sources) if report_path else None
    output = format_class(model.classes, sources, output_folder)
    watcher = engine.watcher([source for source in sources if source.error is None], rate)
    if unknown_below is None:
        unknown_below = model.config.unknown_below
    options = RunOptions(window, stride, unknown_below)

    if alert and isinstance(output, AlertFormat):
        request = AlertRequest(alert, by_class(alert_threshold), by_class(alert_after))
        found = engine.events_and_alerts(watcher, options, request)
        with _following(found, watcher.stop, report) as results:
            if events:
                output.print_events(results)
            else:
                output.print_alerts(result for result in results if isinstance(result, Alert))
    elif finds_events:
        with _following(engine.events(watcher, options), watcher.stop, report) as found_events:
            output.print_events(found_events)
    else:
        is_live = any(source.live for source in sources)
        stopping = _stop_on_signal(watcher.stop) if is_live else nullcontext()
        with stopping, closing(engine.predictions(watcher, options, top)) as predictions:
            output.print_predictions(predictions)
    report_flaws_and_failures(sources)


@contextmanager
def _following(
    results: Generator["Result", None, None], stop: threading.Event, report: "Report | None"
) -> Iterator[Iterator["Result"]]:
    """Give the block some results, which a signal ends in good order and a report may keep."""
    with (
        _stop_on_signal(stop),
        closing(results),
        report.collecting(results) if report else nullcontext(results) as passed_on,
    ):
        yield passed_on


def _split_labels(arguments: list[str]) -> list[str]:
    """Return the classes that every `--labels` names, each once and in their order."""
    names = [name.strip() for name in ",".join(arguments).split(",")]
    labels = list(dict.fromkeys(name for name in names if name))
    if len(labels) < 2:
        raise InputError("--labels needs at least two classes, with commas between them")
    return labels


@contextmanager
def _stop_on_signal(stop: threading.Event) -> Iterator[None]:
    """Let a first Ctrl-C or SIGTERM set `stop`, so that the block can print its open events.

    The program then ends with that signal's status. A second one kills it.
    """
    caught = []

    def handle(number: int, _frame: object) -> None:
        caught.append(number)
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if caught:
        sys.exit(128 + caught[0])
