"""The confusion matrices that a page shows."""

from typing import NamedTuple

from reports.forms.base import Splits
from reports.results.confusions import ClassPair, commonest_mistakes, count_guesses
from reports.specs.table import Cell

MAX_CLASSES = 30  # in a matrix
MAX_MISTAKES = 10  # that are listed in place of a larger one


class ConfusionMatrix(NamedTuple):
    """`counts` has a row for each true class. With too many classes, only `mistakes` is filled."""

    title: str
    classes: list[str]
    counts: list[list[int]]
    mistakes: list[tuple[ClassPair, int]]


def confusion_matrices(cells: list[Cell], splits: Splits) -> list[ConfusionMatrix]:
    """Return a matrix for each cell in which a learner scored one target."""
    matrices = []
    for cell in cells:
        is_scored = cell.form == "scores" and not cell.unavailable
        if is_scored and len(cell.targets) == 1 and cell.trials[0].output:
            matrices.append(_confusion_matrix(cell, splits))
    return matrices


def _confusion_matrix(cell: Cell, splits: Splits) -> ConfusionMatrix:
    title = f"{cell.title}: {cell.heading}"
    counts = count_guesses(cell, splits)
    classes = sorted(set[str]().union(*counts))
    if len(classes) > MAX_CLASSES:
        mistakes = commonest_mistakes(counts, MAX_MISTAKES)
        return ConfusionMatrix(title, classes=[], counts=[], mistakes=mistakes)
    matrix = [[counts[truth, guess] for guess in classes] for truth in classes]
    return ConfusionMatrix(title, classes, matrix, mistakes=[])
