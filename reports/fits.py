"""Tell whether the networks behind a figure fitted their own training clips."""

from pathlib import Path
from statistics import mean

from motion.core.files import read_json
from motion.core.scores import LABEL, TrainingAccuracy
from reports.settings import Cell, Trial


def training_accuracy(run: Path, targets: list[str] | None = None) -> TrainingAccuracy | None:
    """Return a run's mean over those `targets` that it learnt, or else over all that it did.

    The result is None for a run that was not scored on its training clips.
    """
    recorded = read_json(run / "run.json").get("training_accuracy", {})
    wanted = [name for name in recorded if name in (targets or [])] or list(recorded)
    if not wanted:
        return None
    return TrainingAccuracy(
        mean(recorded[name]["balanced_top1"] for name in wanted),
        mean(recorded[name]["chance"] for name in wanted),
    )


def underfit(cell: Cell) -> TrainingAccuracy | None:
    """Return the training accuracy of a cell's worst network, if it is below the cell's bar.

    The strongest of several attackers is at least as strong as each, so one that fits will do.
    """
    if not cell.min_fit:
        return None
    rivals = [candidate.trials for candidate in cell.candidates] or [cell.trials]
    shortfalls = []
    for trials in rivals:
        accuracies = [_of_last_network(trial, cell.targets) for trial in trials]
        too_low = [each for each in accuracies if each and each.fit < cell.min_fit]
        if not too_low:
            return None
        shortfalls.append(min(too_low, key=lambda each: each.fit))
    return max(shortfalls, key=lambda each: each.fit)


def could_read_as_privacy(cell: Cell) -> bool:
    """Return whether a low figure of this cell would be taken to mean that little leaks."""
    return cell.targets != [LABEL] and not cell.shuffled


def _of_last_network(trial: Trial, targets: list[str]) -> TrainingAccuracy | None:
    accuracies = (training_accuracy(Path(run), targets) for run in reversed(trial.runs))
    return next(filter(None, accuracies), None)
