"""Tell whether the networks behind a result fitted their own training clips."""

from collections.abc import Collection
from pathlib import Path
from statistics import mean
from typing import Any

from motion.core.files import read_json
from motion.core.scores import TrainingAccuracy
from reports.specs.table import Cell, Trial

UNDERFIT_MARK = "†"  # follows the figure of a network that did not fit


def read_run_record(folder: Path) -> dict[str, Any]:
    """Read what a training run recorded: its spec, its versions and its training accuracy."""
    return read_json(folder / "run.json")


def training_accuracy(
    record: dict[str, Any], targets: Collection[str] = ()
) -> TrainingAccuracy | None:
    """Return a run's accuracy on its own training clips.

    Args:
        record: From `read_run_record`.
        targets: The mean is over those of these that the run learnt, or else over all that it did.

    Returns:
        None for a run that was not scored on its training clips.
    """
    by_target = record.get("training_accuracy", {})
    counted = [target for target in by_target if target in targets] or list(by_target)
    if not counted:
        return None
    return TrainingAccuracy(
        balanced_top1=mean(by_target[target]["balanced_top1"] for target in counted),
        chance=mean(by_target[target]["chance"] for target in counted),
    )


def is_underfit(accuracy: TrainingAccuracy, min_fit: float) -> bool:
    """Tell whether a network fell short of `report.min_fit`. At 0, none does."""
    return min_fit > 0 and accuracy.fit < min_fit


def worst_underfit(cell: Cell) -> TrainingAccuracy | None:
    """Return the training accuracy of a cell's worst network, or None if they all fitted."""
    underfit = []
    for trial in cell.trials:
        accuracy = _last_network_accuracy(trial, cell.targets)
        if accuracy is not None and is_underfit(accuracy, cell.min_fit):
            underfit.append(accuracy)
    return min(underfit, key=lambda accuracy: accuracy.fit, default=None)


def _last_network_accuracy(trial: Trial, targets: list[str]) -> TrainingAccuracy | None:
    for folder in reversed(trial.runs):
        accuracy = training_accuracy(read_run_record(Path(folder)), targets)
        if accuracy is not None:
            return accuracy
    return None
