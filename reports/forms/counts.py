"""Cells that count the clips of each value of an attribute. They need no job."""

from collections import Counter

from motion.core.clips import value_order
from reports.core.estimates import Result, mean_of_trials
from reports.core.splits import known_values
from reports.forms.base import Form, Splits, make_single_result
from reports.metrics.dataset import VideoCount
from reports.specs.table import Cell


class CountsForm(Form):
    """Gives a result for each value of an attribute, with the number of its clips."""

    names = ("counts",)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        (attribute,) = cell.targets
        clips = splits[str(cell.trials[0].split)].test
        counts = Counter(known_values(clips, attribute))
        # A demo's yes-or-no attribute does not have the meanings of the real one's values.
        has_meanings = set(counts) == set(cell.meanings)

        results = []
        for value in sorted(counts, key=value_order):
            title = f"{attribute} {value}"
            if has_meanings:
                title += f" ({cell.meanings[value]})"
            row = cell.model_copy(update={"setting": f"{cell.setting}={value}", "title": title})
            results.append(make_single_result(row, VideoCount(), mean_of_trials([counts[value]])))
        return results
