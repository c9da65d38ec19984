"""What a report shows of each training run: its curves, how well it fitted, and its settings."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from motion.core.files import read_json
from motion.core.scores import TrainingAccuracy
from reports.fits import training_accuracy
from reports.settings import Published

WIDTH, HEIGHT, MARGIN = 200, 60, 2  # of a curve's SVG box
_PLACES = ("stores", "sealed", "sets", "start", "model", "weights", "clips")


class Curve(NamedTuple):
    """`points` are an SVG polyline, with a point for each epoch."""

    points: str
    first: float
    last: float


class PublishedLoss(NamedTuple):
    """`y` is its height in the box, if the run is on the same `benchmark`."""

    value: float
    benchmark: str
    citation: str
    y: float | None


class Run(NamedTuple):
    name: str
    epochs: int
    steps: int
    loss: Curve
    accuracy: Curve | None
    final: TrainingAccuracy | None
    published: PublishedLoss | None
    versions: dict[str, str]
    settings: str


def read_run(folder: Path, published: list[Published]) -> Run:
    """Read a run's folder. `published` may have the loss at which its authors' run ended."""
    with (folder / "curve.csv").open() as file:
        rows = list(csv.DictReader(file))
    record = read_json(folder / "run.json")
    losses = [float(row["loss"]) for row in rows]
    theirs = _published_loss(folder.name, published)
    comparable = theirs is not None and f"-{theirs.benchmark}-" in folder.name
    shown = [*losses, theirs.value] if theirs and comparable else losses
    low, high = min(shown), max(shown)
    if theirs and comparable:
        theirs = theirs._replace(y=_height(theirs.value, low, high))
    accuracies = [float(row["accuracy"]) for row in rows if "accuracy" in row]
    return Run(
        name=folder.name,
        epochs=len(rows),
        steps=round(float(rows[-1]["step"])),
        loss=_curve(losses, low, high),
        accuracy=_curve(accuracies, 0, 100) if accuracies else None,
        final=training_accuracy(folder),
        published=theirs,
        versions=record["versions"],
        settings=_yaml(record["spec"]),
    )


def _published_loss(run: str, published: list[Published]) -> PublishedLoss | None:
    """A run's name starts with its stage and its model. An entry's `table` is that stage."""
    for entry in published:
        for model, values in entry.figures.items():
            if entry.metric == "loss" and run.startswith(f"{entry.table}-{model}-") and values[0]:
                return PublishedLoss(values[0], entry.settings[0], entry.citation, None)
    return None


def _curve(values: list[float], low: float, high: float) -> Curve:
    spacing = WIDTH / max(len(values) - 1, 1)
    points = [f"{n * spacing:.1f},{_height(value, low, high)}" for n, value in enumerate(values)]
    return Curve(" ".join(points), values[0], values[-1])


def _height(value: float, low: float, high: float) -> float:
    share = (value - low) / (high - low or 1)
    return round(HEIGHT - MARGIN - share * (HEIGHT - 2 * MARGIN), 1)


def _yaml(settings: Any) -> str:
    """Leave out what is unset, and where files lie: a report may be passed on."""

    def pruned(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        kept = {key: pruned(each) for key, each in value.items() if key not in _PLACES}
        return {key: each for key, each in kept.items() if each not in (None, [], {})}

    return yaml.safe_dump(pruned(settings), default_flow_style=None, allow_unicode=True, width=100)
