"""Tiny cells and tables, over four clips of the classes a, a, a and b."""

import csv
import json
from typing import NamedTuple

import numpy as np
from markdown_it import MarkdownIt

from motion.core.clips import Clip
from motion.core.job import Context
from motion.core.scores import Scores
from reports.core.splits import Split
from reports.jobs import table
from reports.results.compute import cell_results
from reports.specs.table import Cell, TableSpec, Trial

CLIPS = [
    Clip("0", "a", attributes={"who": "x"}),
    Clip("1", "a", attributes={"who": "y"}),
    Clip("2", "a", attributes={"who": "x"}),
    Clip("3", "b", attributes={"who": "y"}),
]
SPLITS = {"t": Split(train=CLIPS, test=CLIPS)}


def scored_trial(path, ids, guesses, confidence=1.0, target="label"):
    """Save scores that give each clip of `ids` its letter of `guesses`, and return their trial."""
    classes = ["a", "b"] if target == "label" else ["x", "y"]
    probabilities = confidence * np.eye(2)[[classes.index(guess) for guess in guesses]]
    Scores(list(ids), {target: classes}, {target: probabilities}).save(path)
    return Trial(split="t", output=path)


def write_run(folder, spec=None, **accuracies):
    """Write a run that got so much of each target's training clips right, where chance is 50."""
    folder.mkdir()
    learnt = {name: {"balanced_top1": value, "chance": 50} for name, value in accuracies.items()}
    record = {"training_accuracy": learnt, "versions": {}, "spec": spec or {}}
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "curve.csv").write_text("step,loss,accuracy\n10,9,0\n20,5,50\n")
    return folder


def trained(trial, folder, **accuracies):
    """Return a trial with a run behind it, as `write_run` writes one."""
    return trial.model_copy(update={"runs": [str(write_run(folder, **accuracies))]})


def make_cell(trials, **changes):
    fields = {
        "method": "net",
        "title": "Net",
        "setting": "p_to_q",
        "heading": "p → q",
        "targets": ["label"],
        "metrics": ["top1"],
        "data": ["p", "q"],
        "trials": trials,
    }
    return Cell(**fields | changes)


def make_table(*cells, **changes):
    return TableSpec(**{"title": "T", "notes": [], "cells": cells, "splits": SPLITS} | changes)


def measure(cell, metric="top1", splits=SPLITS):
    """Return the outcome of one metric, in a cell that has one result."""
    (result,) = cell_results(cell, splits)
    return result.outcomes[metric]


class WrittenTable(NamedTuple):
    rows: list[dict[str, str]]
    markdown: str
    latex: str

    @property
    def cells(self):
        """The rows of the Markdown's tables, as the text that each cell shows once rendered."""
        rows = []
        for token in MarkdownIt("commonmark").enable("table").parse(self.markdown):
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline" and token.level == 4:  # within a table's cell
                rows[-1].append("".join(t.content for t in token.children if t.type == "text"))
        return rows


def write_table(folder, *cells, **changes):
    """Run the table's job, and read back what it wrote."""
    table.main(make_table(*cells, **changes), Context(folder / "t.csv"))
    rows = list(csv.DictReader((folder / "t.csv").read_text().splitlines()))
    return WrittenTable(rows, (folder / "t.md").read_text(), (folder / "t.tex").read_text())
