"""Count the clips that a study really used, and those that it had to leave out."""

from typing import NamedTuple

from motion.store.reader import StreamReader
from reports.outcomes import outcomes
from reports.settings import TableSpec


class Counts(NamedTuple):
    """`used` are the ids of the clips whose motion there is. The others are left out.

    `trained` is None for folds, in which every clip is trained on.
    """

    used: set[str]
    skipped: int
    not_found: int
    trained: int | None
    scored: int

    @property
    def left_out(self) -> int:
        return self.skipped + self.not_found

    def notes(self) -> list[str]:
        told = [f"The action is scored on {self.scored:,} clips."]
        if self.trained is not None:
            told = [
                f"The dataset's own split trains on {self.trained:,} clips, "
                f"and tests on {self.scored:,}."
            ]
        if self.left_out:
            told.append(
                f"Of {len(self.used) + self.left_out:,} listed clips, {self.left_out:,} are left "
                f"out: extraction skipped {self.skipped:,}, and {self.not_found:,} were not found."
            )
        return [" ".join(told)]


def count_clips(table: TableSpec) -> Counts:
    """Count a study's clips, from its store and from the scores of its action."""
    facts = table.study
    assert facts is not None
    readers = [StreamReader(table.stores[facts.dataset], stream) for stream in facts.stored]
    used = {name for name in facts.clips if all(name in reader.rows for reader in readers)}
    lost = set(facts.clips) - used
    skipped = sum(any(name in reader.skipped for reader in readers) for name in lost)
    actions = {x.method: x for x in table.cells if x.setting == "action" and x.trials}
    headline = actions.get(f"{facts.learners[0]}_{facts.motion[-1].streams}", actions["majority"])
    each = outcomes(headline, headline.trials, table.splits)
    scored = {name for scores, _ in each for name in scores.ids}
    trained = sum(clip.id in used for clip in each[0].split.train) if facts.own_split else None
    return Counts(used, skipped, len(lost) - skipped, trained, len(scored))
