"""Time budgets: for how long each class was found in recordings, and in how many bouts."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from motion.core.files import spreadsheet_text
from motion.predict.results import SCORE_DECIMALS, TIME_DECIMALS
from motion.timeline.segments import Segment

CSV_HEADER = "video,label,seconds,share,bouts,mean_bout,video_seconds"
TOTAL = "(total)"  # stands in the place of a video's name


class Recording(NamedTuple):
    """What was found in one source.

    Attributes:
        seconds: How much of it was read.
        tracks: The bouts of each person, by their number.
        error: Why it was not read to its end, if it failed.
    """

    name: str
    seconds: float
    tracks: dict[int, list[Segment]]
    error: str | None = None

    @property
    def bouts(self) -> list[Segment]:
        """Those of all its people."""
        return [bout for track in self.tracks.values() for bout in track]

    @property
    def unlabelled_seconds(self) -> float:
        """The time that no bout covers, as when a camera was off."""
        unlabelled = 0.0
        reached = 0.0
        for bout in sorted(self.bouts):
            unlabelled += max(bout.start - reached, 0)
            reached = max(reached, bout.end)
        return unlabelled + self.seconds - reached


class BudgetRow(NamedTuple):
    """One label's part of a time budget.

    Attributes:
        seconds: The sum over all people.
        share: Of the recordings' length. With several people, the shares can add up to over 1.
    """

    label: str
    seconds: float
    share: float
    n_bouts: int

    @property
    def mean_bout(self) -> float | None:
        """In seconds, or None if there is no bout."""
        return self.seconds / self.n_bouts if self.n_bouts else None


def time_budget(recordings: Sequence[Recording], labels: Sequence[str]) -> list[BudgetRow]:
    """Return a row for each label, over some recordings together. There must be one or more."""
    lengths = defaultdict(list)
    for recording in recordings:
        for bout in recording.bouts:
            lengths[bout.label].append(bout.seconds)
    total = sum(recording.seconds for recording in recordings)

    rows = []
    for label in labels:
        seconds = float(sum(lengths[label]))
        rows.append(BudgetRow(label, seconds, seconds / total, len(lengths[label])))
    return rows


def budgets_as_csv(recordings: Sequence[Recording], labels: Sequence[str]) -> str:
    """Return the budget of each recording, and then that of all, with a row for every label."""
    groups = [(recording.name, [recording]) for recording in recordings]
    if recordings:
        groups.append((TOTAL, list(recordings)))

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_HEADER.split(","))
    for name, group in groups:
        length = sum(recording.seconds for recording in group)
        for row in time_budget(group, labels):
            cells = [
                spreadsheet_text(name),
                spreadsheet_text(row.label),
                round(row.seconds, TIME_DECIMALS),
                round(row.share, SCORE_DECIMALS),
                row.n_bouts,
                None if row.mean_bout is None else round(row.mean_bout, TIME_DECIMALS),
                round(length, TIME_DECIMALS),
            ]
            writer.writerow(cells)
    return text.getvalue()
