"""What a report shows of each training run: its curves, how well it fitted, and its settings."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from motion.core.scores import TrainingAccuracy
from reports.results.fits import is_underfit, read_run_record, training_accuracy
from reports.specs.published import LOSS, PublishedFigures
from reports.specs.table import TableSpec

# The SVG box of a run's curves, as in `report.html`.
BOX_WIDTH = 200
BOX_HEIGHT = 60
BOX_MARGIN = 2

# The keys of a run's spec that say where files lie.
_PATH_KEYS = ("stores", "sealed", "sets", "start", "model", "weights", "clips")


class Curve(NamedTuple):
    """The `points` of an SVG polyline, one for each epoch, and its first and last values."""

    points: str
    first: float
    last: float


class PublishedLoss(NamedTuple):
    """The loss at which a paper's run ended. It has a `y` in the box if ours is comparable."""

    value: float
    benchmark: str
    citation: str
    y: float | None = None


class Run(NamedTuple):
    """A training run, ready for the template.

    Attributes:
        name: That of its folder.
        epochs: How many it trained for.
        steps: How many it trained for.
        loss: Each epoch's loss.
        accuracy: Each epoch's accuracy on the augmented training clips, if it has one.
        final: Its accuracy on its training clips once trained, if it was scored on them.
        is_underfit: Whether that is too low.
        published: A paper's loss for the same stage and model, if there is one.
        versions: Those of the libraries that it ran with.
        settings: Its spec as YAML, without paths.
    """

    name: str
    epochs: int
    steps: int
    loss: Curve
    accuracy: Curve | None
    final: TrainingAccuracy | None
    is_underfit: bool
    published: PublishedLoss | None
    versions: dict[str, str]
    settings: str


def read_runs(tables: list[TableSpec]) -> list[Run]:
    """Read the training runs behind some tables, in the order of their folders."""
    folders: set[str] = set()
    published: list[PublishedFigures] = []
    min_fit = 0.0
    for table in tables:
        published += table.published
        for cell in table.cells:
            min_fit = max(min_fit, cell.min_fit)
            for trial in cell.every_trial():
                folders.update(trial.runs)
    return [read_run(Path(folder), published, min_fit) for folder in sorted(folders)]


def read_run(folder: Path, published: list[PublishedFigures], min_fit: float) -> Run:
    """Read a training run.

    Args:
        folder: It holds `curve.csv` and `run.json`.
        published: These may have the loss at which its authors' run ended.
        min_fit: As the config key `report.min_fit`.
    """
    with (folder / "curve.csv").open() as file:
        epochs = list(csv.DictReader(file))
    losses = [float(epoch["loss"]) for epoch in epochs]
    accuracies = [float(epoch["accuracy"]) for epoch in epochs if "accuracy" in epoch]
    record = read_run_record(folder)
    final = training_accuracy(record)

    low = min(losses)
    high = max(losses)
    published_loss = _find_published_loss(folder.name, published)
    if published_loss and f"-{published_loss.benchmark}-" in folder.name:
        low = min(low, published_loss.value)
        high = max(high, published_loss.value)
        published_loss = published_loss._replace(y=_y_in_box(published_loss.value, low, high))

    return Run(
        name=folder.name,
        epochs=len(epochs),
        steps=round(float(epochs[-1]["step"])),
        loss=_make_curve(losses, low, high),
        accuracy=_make_curve(accuracies, low=0, high=100) if accuracies else None,
        final=final,
        is_underfit=final is not None and is_underfit(final, min_fit),
        published=published_loss,
        versions=record["versions"],
        settings=yaml.safe_dump(
            _without_paths(record["spec"]), default_flow_style=None, allow_unicode=True, width=100
        ),
    )


def _find_published_loss(run_name: str, published: list[PublishedFigures]) -> PublishedLoss | None:
    """A run's name starts with its stage and its model. An entry's `table` is that stage."""
    for entry in published:
        if entry.metric != LOSS:
            continue
        for model, losses in entry.figures.items():
            if losses[0] and run_name.startswith(f"{entry.table}-{model}-"):
                return PublishedLoss(losses[0], entry.settings[0], entry.citation)
    return None


def _make_curve(values: list[float], low: float, high: float) -> Curve:
    spacing = BOX_WIDTH / max(len(values) - 1, 1)
    points = []
    for epoch, value in enumerate(values):
        points.append(f"{epoch * spacing:.1f},{_y_in_box(value, low, high)}")
    return Curve(" ".join(points), first=values[0], last=values[-1])


def _y_in_box(value: float, low: float, high: float) -> float:
    """SVG's y grows downward, so `low` is at the bottom margin and `high` at the top one."""
    share = (value - low) / (high - low) if high != low else 0.0
    return round(BOX_HEIGHT - BOX_MARGIN - share * (BOX_HEIGHT - 2 * BOX_MARGIN), 1)


def _without_paths(settings: Any) -> Any:
    """Leave out what is unset, and where files lie: a report may be passed on."""
    if not isinstance(settings, dict):
        return settings
    kept = {key: _without_paths(value) for key, value in settings.items() if key not in _PATH_KEYS}
    return {key: value for key, value in kept.items() if value not in (None, [], {})}
