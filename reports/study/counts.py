"""Count the clips that a study really used, and those that it had to leave out."""

from typing import NamedTuple

from motion.core.baselines import MAJORITY
from motion.store.reading.stream import StreamReader
from reports.forms.scores import load_trials
from reports.forms.timelines import load_timelines
from reports.specs.study import ACTION, StudySpec
from reports.specs.table import Cell, TableSpec
from reports.study.estimates import ResultKey


class ClipCounts(NamedTuple):
    """What became of the clips that a study lists.

    Attributes:
        used: The ids of the clips whose motion is in the store.
        n_skipped: Those that extraction could not read.
        n_not_found: Those whose footage was not found.
        n_trained: Those that the action is trained on. None for folds, which train on all.
        n_scored: Those that the action is tested on.
    """

    used: set[str]
    n_skipped: int
    n_not_found: int
    n_trained: int | None
    n_scored: int

    @property
    def n_left_out(self) -> int:
        return self.n_skipped + self.n_not_found

    def describe(self) -> str:
        """Return the note that gives these counts."""
        if self.n_trained is None:
            note = f"The action is scored on {self.n_scored:,} clips."
        else:
            note = (
                f"The dataset's own split trains on {self.n_trained:,} clips, "
                f"and tests on {self.n_scored:,}."
            )
        if self.n_left_out:
            n_listed = len(self.used) + self.n_left_out
            note += (
                f" Of {n_listed:,} listed clips, {self.n_left_out:,} are left out: "
                f"extraction skipped {self.n_skipped:,}, and {self.n_not_found:,} were not found."
            )
        return note


def count_clips(table: TableSpec, study: StudySpec) -> ClipCounts:
    """Count a study's clips, from its store and from the scores of its action."""
    readers = [StreamReader(table.stores[study.dataset], stream) for stream in study.stored]
    used = set(study.clips)
    skipped: set[str] = set()
    for reader in readers:
        used.intersection_update(reader.rows)
        skipped.update(reader.skipped)
    left_out = set(study.clips) - used

    if study.clip_learners:
        cell = _headline_cell(table, study)
        trials = load_trials(cell, cell.trials, table.splits)
        n_scored = len({clip_id for trial in trials for clip_id in trial.scores.ids})
    else:
        cell = table.timeline_cell()
        n_scored = load_timelines(cell, table.splits).coverage.n_scored
    n_trained = None
    if study.own_split and cell.trials:
        n_trained = sum(clip.id in used for clip in table.splits[str(cell.trials[0].split)].train)
    return ClipCounts(
        used=used,
        n_skipped=len(left_out & skipped),
        n_not_found=len(left_out - skipped),
        n_trained=n_trained,
        n_scored=n_scored,
    )


def count_members(study: StudySpec, used: set[str]) -> dict[str, int | None]:
    """Count the actions, people and so on that have a `used` clip. None means no column says."""
    counts: dict[str, int | None] = {}
    for name, members in study.members.items():
        if members is None:
            counts[name] = None
        else:
            counts[name] = sum(not used.isdisjoint(clip_ids) for clip_ids in members)
    return counts


def _headline_cell(table: TableSpec, study: StudySpec) -> Cell:
    """Return the first learner's cell on all the motion, or the majority's if that has no trial."""
    cells = {cell.method: cell for cell in table.cells if cell.setting == ACTION and cell.trials}
    method = ResultKey.of(study.clip_learners[0], study.stored_inputs[-1], ACTION).method
    return cells.get(method, cells[MAJORITY])
