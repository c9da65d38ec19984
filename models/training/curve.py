"""The training curve: what each epoch measured, as a row of `curve.csv` and a line of the log."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from torch import Tensor

from models.training.objective import COUNTED, HITS
from motion.core.files import write_text

Curve = list[dict[str, float]]  # a row for each epoch


@dataclass
class EpochTotals:
    """Sums over the steps that an epoch has taken so far.

    Attributes:
        steps: How many those are.
        clips: The clips that they trained on.
        seconds: The time that they took.
        waiting_seconds: The part of that time in which they waited for data.
        measured: The sum of each thing that the objective returned, and of `loss`. These stay on
            the device, since reading one would wait for the GPU.
    """

    steps: int = 0
    clips: int = 0
    seconds: float = 0.0
    waiting_seconds: float = 0.0
    measured: dict[str, Tensor | float] = field(default_factory=dict)

    def add_step(
        self, measured: dict[str, Tensor], n_clips: int, seconds: float, waiting_seconds: float
    ) -> None:
        """Add one step to the sums."""
        self.steps += 1
        self.clips += n_clips
        self.seconds += seconds
        self.waiting_seconds += waiting_seconds
        for name, value in measured.items():
            self.measured[name] = self.measured.get(name, 0) + value

    def mean_losses(self) -> dict[str, float]:
        """Return each loss's mean over the steps. `loss` is their weighted sum."""
        names = [name for name in self.measured if name not in (HITS, COUNTED)]
        return {name: float(self.measured[name]) / self.steps for name in names}

    def accuracy(self) -> float | None:
        """Return the percentage of the clips that were right, or None if none were counted."""
        if HITS not in self.measured:
            return None
        return 100 * float(self.measured[HITS]) / float(self.measured[COUNTED])

    def as_row(self) -> dict[str, float]:
        """Return the epoch's losses, accuracy and speed, as columns of the curve."""
        row = self.mean_losses()
        accuracy = self.accuracy()
        if accuracy is not None:
            row["accuracy"] = accuracy
        row["clips_per_second"] = self.clips / self.seconds
        row["waiting_share"] = self.waiting_seconds / self.seconds
        return row

    def describe(self) -> str:
        """Return the same figures for the log."""
        parts = [", ".join(f"{name} {loss:.4f}" for name, loss in self.mean_losses().items())]
        accuracy = self.accuracy()
        if accuracy is not None:
            parts.append(f"{accuracy:.1f}% right")
        speed = self.clips / self.seconds
        waiting = self.waiting_seconds / self.seconds
        parts.append(f"{speed:.1f} clips/s, {waiting:.0%} of the time waiting for data")
        return "; ".join(parts)

    def state_dict(self) -> dict[str, Any]:
        """Return the constructor's arguments as plain numbers, for a checkpoint."""
        measured = {name: float(total) for name, total in self.measured.items()}
        return vars(self) | {"measured": measured}


def write_curve(curve: Curve, path: Path) -> None:
    """Write a curve as a CSV file."""
    lines = [",".join(curve[0])]
    for row in curve:
        lines.append(",".join(f"{value:.8g}" for value in row.values()))
    write_text(path, "\n".join(lines) + "\n")
