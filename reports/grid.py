"""Lay results out in a paper's shape: methods down, and settings and metrics across."""

from typing import NamedTuple

import pandas as pd

from reports.results import Result
from reports.settings import MARK, TableSpec

PERCENT = {
    "top1": "Top-1",
    "top1_low": "95% interval",
    "top1_class_head": "Class head",
    "top1_gain": "Gain",
    "balanced_top1": "Balanced top-1",
    "balanced_top1_low": "Its interval",
    "auc": "AUC",
    "auc_low": "AUC's interval",
    "eer": "EER",
    "eer_low": "EER's interval",
    "explained": "Explained",
    "explained_low": "Explained: interval",
    "cmap": "cMAP",
    "f1": "F1",
    "macro_f1": "Macro-F1",
    "delta_majority_f1": "Δ majority F1",
    "delta_action_f1": "Δ action F1",
    "delta_majority_macro_f1": "Δ majority macro-F1",
    "delta_action_macro_f1": "Δ action macro-F1",
}
# Each other metric's name, and its decimals.
OTHERS = {
    "unknown_below": ("Threshold", 1),
    "false_unknown": ("Known, called unknown", 1),
    "false_unknown_low": ("Known: interval", 1),
    "missed_unknown": ("Unseen, given a class", 1),
    "missed_unknown_low": ("Unseen: interval", 1),
    "mae": ("MAE", 2),
    "mae_low": ("MAE's interval", 2),
    "mae_p_value": ("MAE's p", 4),
    "mae_beyond_action": ("MAE beyond the action", 2),
    "mae_beyond_action_low": ("MAE beyond: interval", 2),
    "beyond_action": ("Beyond the action", 1),
    "beyond_action_low": ("Beyond: interval", 1),
    "psnr": ("PSNR (dB)", 1),
    "mean_picture_psnr": ("Mean picture's PSNR", 1),
    "p_value": ("p", 4),
    "mcc": ("MCC", 3),
    "videos": ("Videos", 0),
    "inputs": ("Inputs", 0),
    "outputs": ("Outputs", 0),
    "parameters": ("Parameters", 0),
    "parameters_m": ("Parameters (M)", 2),
    "gmacs": ("GMACs", 3),
    "cpu_ms": ("CPU (ms)", 0),
    "cpu_memory_mb": ("CPU memory (MB)", 0),
    "gpu_ms": ("GPU (ms)", 1),
    "gpu_memory_mb": ("GPU memory (MB)", 0),
}
NAMES = PERCENT | {metric: name for metric, (name, _) in OTHERS.items()}


class Grid(NamedTuple):
    """Each column has a heading and a metric. Each row starts with its method."""

    title: str
    headings: list[str]
    metrics: list[str]
    rows: list[list[str]]
    notes: list[str]

    def spans(self) -> dict[str, int]:
        return {heading: self.headings.count(heading) for heading in self.headings}


def grid(spec: TableSpec, results: list[Result]) -> Grid:
    highs = {
        (r.method, r.setting, r.metric.replace("_high", "_low")): r.value
        for r in results
        if r.metric.endswith("_high")
    }
    shown = [result for result in results if not result.metric.endswith("_high")]
    cells = pd.DataFrame(shown, columns=Result._fields)
    cells["text"] = [
        _text(r, highs.get((r.method, r.setting, r.metric))) + (MARK if r.underfit else "")
        for r in shown
    ]
    # Rows and headings keep the order in which they come, and metrics that of `NAMES`.
    cells["row"] = cells.groupby(["method", "title"], sort=False).ngroup()
    cells["heading"] = pd.Categorical(cells["heading"], cells["heading"].unique())
    cells["metric"] = pd.Categorical(cells["metric"].map(NAMES), list(NAMES.values()))
    table = cells.pivot_table("text", ["row", "title"], ["heading", "metric"], "last", "")
    headings, metrics = (table.columns.get_level_values(n).tolist() for n in (0, 1))
    body = [[title, *texts] for (_, title), *texts in table.itertuples()]
    notes = [*([spec.demo] if spec.demo else []), *_notes(results), *spec.notes]
    return Grid(spec.title, headings, metrics, body, notes)


def _text(result: Result, high: float | None) -> str:
    if result.value is None:
        return "n/a"
    decimals = OTHERS[result.metric][1] if result.metric in OTHERS else 1
    if high is not None:
        return f"{result.value:z.{decimals}f} to {high:z.{decimals}f}"
    spread = "" if result.std is None else f" ± {result.std:.1f}"
    return f"{result.value:z,.{decimals}f}{spread}"


def _underfit_notes(results: list[Result]) -> list[str]:
    marked = {f"{r.title}, {r.heading}: {r.underfit.describe()}": 0 for r in results if r.underfit}
    if not marked:
        return []
    notes = [f"{MARK} The network did not fit its training clips. {'. '.join(marked)}."]
    if any(r.underfit and r.value is None for r in results):
        notes.append("Such an attacker gets no figure, since a low one would read as privacy.")
    return notes


def _notes(results: list[Result]) -> list[str]:
    notes = []
    if counts := sorted({r.n for r in results if r.n and r.metric in PERCENT}):
        spread = f"mean ± standard deviation over {' or '.join(map(str, counts))} trials"
        lost = {
            f"{r.title}, {r.heading}: {r.missing} of {r.listed}": 0 for r in results if r.missing
        }
        missing = f"Missing test clips: {'; '.join(lost)}." if lost else "No test clip was missing."
        notes.append(f"In percent; {'one split' if counts == [1] else spread}. {missing}")
    repeated = [r for r in results if r.repeats and r.method not in ("chance", "majority")]
    if told := {f"{r.title}, {r.heading}: {r.n} of {(r.n or 0) + r.repeats}": 0 for r in repeated}:
        notes.append(f"Trials that were identical count once, which leaves: {'; '.join(told)}.")
    unavailable = [r for r in results if r.value is None and not r.underfit]
    if reasons := {r.source.removeprefix("unavailable: "): 0 for r in unavailable}:
        notes.append(f"n/a: {'; '.join(reasons)}.")
    notes += _underfit_notes(results)
    if winners := {f"{r.heading}, {r.title}: {r.winner}": 0 for r in results if r.winner}:
        learners = {winner.split(": ")[-1].rpartition(", ")[0] for winner in winners}
        notes.append(f"Attackers: {'; '.join(winners if len(learners) > 1 else learners)}.")
    if sources := {
        r.source.removeprefix("published: "): 0 for r in results if r.source.startswith("published")
    }:
        notes.append(f"Published figures are from: {'; '.join(sources)}.")
    return notes
