"""The results of a table: a mean and a spread for each method, setting and metric."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from motion.core.clips import value_order
from motion.core.files import read_json
from motion.core.scores import EpisodeScores, TrainingAccuracy
from reports import intervals, leakage, rejection
from reports.fits import could_read_as_privacy, underfit
from reports.metrics import UndefinedError, chance, is_yes_or_no, mcc, measure
from reports.outcomes import Outcome, distinct, episode_accuracies, groups_of, outcomes, strongest
from reports.settings import UNDERFIT, UNDERFIT_ATTACKER, AuditForm, Cell, Split, TableSpec

Splits = dict[str, Split]


class Result(NamedTuple):
    """One row of a results CSV, and what rendered tables add to it."""

    method: str
    setting: str
    metric: str
    value: float | None
    std: float | None
    n: int | None
    data: str
    source: str
    title: str
    heading: str
    missing: int = 0  # test clips, summed over the splits
    listed: int = 0
    winner: str | None = None
    underfit: TrainingAccuracy | None = None  # of a network that has not learnt
    repeats: int = 0  # trials that were the same as another, and are not in `n`


def compute_results(spec: TableSpec) -> list[Result]:
    results = [result for cell in spec.cells for result in cell_results(cell, spec.splits)]
    measured = {(r.setting, r.metric): r.heading for r in results if r.value is not None}
    for entry in spec.published:
        for name, values in entry.figures.items():
            method = "published_" + re.sub(r"\W+", "_", name.lower()).strip("_")
            for setting, value in zip(entry.settings, values, strict=True):
                if value is not None and (heading := measured.get((setting, entry.metric))):
                    variant, _, data = setting.rpartition("/")
                    title = ", ".join(filter(None, [f"{name} (published)", variant]))
                    numbers, source = (value, None, None), f"published: {entry.citation}"
                    results.append(
                        Result(
                            method, setting, entry.metric, *numbers, data, source, title, heading
                        )
                    )
    return results


def cell_results(cell: Cell, splits: Splits) -> list[Result]:
    if cell.unavailable:
        return [_result(cell, metric, cell.unavailable) for metric in cell.metrics]
    results = list(_FORMS[cell.form](strongest(cell, splits), splits))
    accuracy = underfit(cell)
    if accuracy is None:
        return results
    mark = _withheld if could_read_as_privacy(cell) else _marked
    return [result if result.value is None else mark(result, accuracy) for result in results]


def _marked(result: Result, accuracy: TrainingAccuracy) -> Result:
    return result._replace(source=f"{UNDERFIT} ({accuracy.describe()})", underfit=accuracy)


def _withheld(result: Result, accuracy: TrainingAccuracy) -> Result:
    """The source keeps the score, since even a weak attacker's high score shows a leak."""
    source = (
        f"{UNDERFIT_ATTACKER} ({accuracy.describe()}), "
        f"so its score of {result.value:z.1f} is no evidence of privacy"
    )
    return result._replace(value=None, std=None, n=None, source=source, underfit=accuracy)


def _result(
    cell: Cell, metric: str, values: Sequence[float] | str, missing: int = 0, listed: int = 0
) -> Result:
    """`values` has one for each trial, or says why there are none."""
    numbers: tuple[float | None, float | None, int | None] = None, None, None
    source = f"unavailable: {values}"
    if not isinstance(values, str):
        std = float(np.std(values, ddof=1)) if len(values) > 1 else None
        numbers, source = (float(np.mean(values)), std, len(values)), "measured"
    data = " + ".join(cell.data) + (
        f" ({missing} of {listed} test clips missing)" if missing else ""
    )
    row = (cell.method, cell.setting, metric, *numbers, data, source)
    return Result(*row, cell.title, cell.heading, missing, listed, cell.winner)


def _of_scores(cell: Cell, splits: Splits) -> Iterator[Result]:
    each = outcomes(cell, cell.trials, splits)
    kept = distinct(cell.trials, each)
    repeats = len(each) - len(kept)
    each = [each[place] for place in kept]
    if len(cell.against) == len(cell.trials):  # a gain pairs them
        cell = cell.model_copy(update={"against": [cell.against[place] for place in kept]})
    counts = _missing(each)
    for metric in cell.metrics:
        try:
            values = _values(metric, cell, each, splits)
        except UndefinedError as reason:
            yield _result(cell, metric, str(reason), *counts)
            continue
        result = _result(cell, metric, values, *counts)._replace(n=len(each), repeats=repeats)
        if cell.pooled and metric == "top1":
            sizes = [len(scores.ids) for scores, _ in each]
            result = result._replace(value=float(np.average(values, weights=sizes)))
        yield result


def _missing(each: list[Outcome]) -> tuple[int, int]:
    """Count the test clips that were not scored, and all that were listed."""
    listed = sum(len(split.test) for _, split in each)
    return listed - sum(len(scores.ids) for scores, _ in each), listed


def _values(metric: str, cell: Cell, each: list[Outcome], splits: Splits) -> list[float]:
    for target in cell.targets if cell.method == "always_positive" else ():
        if not is_yes_or_no(each[0].split, target):
            raise UndefinedError(f"{target} has no positive class")
    if cell.method == "chance":
        return [chance(metric, split, cell.targets) for _, split in each]
    if metric == "p_value":
        raise UndefinedError("only the panel is fitted again to permuted values")
    if metric == "top1_gain":
        others = outcomes(cell, cell.against, splits)
        ours, theirs = (_values("top1", cell, x, splits) for x in (each, others))
        return np.subtract(ours, theirs).tolist()
    if metric in ("top1_low", "top1_high") or metric.startswith("balanced_top1"):
        return [_over_clips(metric, cell, each)]
    return [measure(metric, scores, split, cell.targets) for scores, split in each]


def _over_clips(metric: str, cell: Cell, each: list[Outcome]) -> float:
    """Return a balanced accuracy, or an end of an accuracy's interval, over all trials' clips.

    A clip that several trials test is still one clip, with the share of them that got it right.
    """
    results = defaultdict[tuple[str, str], list[bool]](list)
    for outcome in each:
        for name, right, guess in outcome.pairs(cell.targets[0]):
            results[name, right].append(right == guess)
    hits = np.array([np.mean(own) for own in results.values()])
    weights = np.ones(len(hits))
    if metric.startswith("balanced"):
        sizes = Counter(right for _, right in results)
        weights /= [sizes[right] for _, right in results]
    if metric == "balanced_top1":
        return 100 * float(np.average(hits, weights=weights))
    groups = groups_of(each, cell.group)
    low, high = intervals.by_groups(hits, [groups[name] for name, _ in results], weights)
    return high if metric.endswith("_high") else low


def _of_rejections(cell: Cell, splits: Splits) -> Iterator[Result]:
    known, unseen = (outcomes(cell, trials, splits) for trials in (cell.against, cell.trials))
    figures = rejection.figures(known, unseen, cell.group)
    for metric in cell.metrics:
        own = metric.startswith("false_unknown")
        why = "the test has too few groups" if own else "this task does not measure it"
        each = unseen if "missed" in metric else known
        values = [figures[metric]] if metric in figures else why
        result = _result(cell, metric, values, *_missing(each))
        yield result._replace(n=result.n and len(each))


def _of_audit(cell: Cell, splits: Splits) -> Iterator[Result]:
    """A figure is over all folds' test clips together."""
    (trial,) = cell.trials
    path, attacker = Path(str(trial.output)), str(trial.attacker)
    beside = tuple(trial.beside)
    audit, figures = leakage.load(path, beside), leakage.figures(path, cell.form, attacker, beside)
    listed = len(splits[str(trial.split)].test)
    for metric in cell.metrics:
        if not np.isfinite(value := figures.get(metric, np.nan)):
            why = (
                "the test has too few groups"
                if metric in figures
                else "this task does not measure it"
            )
            yield _result(cell, metric, why)
            continue
        std = leakage.spread(audit, attacker) if metric == "top1" else None
        result = _result(cell, metric, [value], listed - len(audit.ids), listed)
        yield result._replace(std=std, n=int(audit.folds.max()) + 1)


def _of_episodes(cell: Cell, splits: Splits) -> Iterator[Result]:
    (trial,) = cell.trials
    scores, split = EpisodeScores.load(Path(str(trial.output))), splits[str(trial.split)]
    accuracies = episode_accuracies(scores, split)
    counts = (len(split.test) - len(scores.ids), len(split.test))
    low, high = intervals.of_mean(accuracies)
    known = {"top1": accuracies.tolist(), "top1_low": [low], "top1_high": [high]}
    for metric in cell.metrics:
        result = _result(cell, metric, known.get(metric, "episodes have only top-1"), *counts)
        repeats = len(scores.ways) - len(accuracies)
        yield result._replace(n=result.n and len(accuracies), repeats=repeats)


def _of_counts(cell: Cell, splits: Splits) -> Iterator[Result]:
    (attribute,), clips = cell.targets, splits[str(cell.trials[0].split)].test
    counts = Counter(clip.attributes[attribute] for clip in clips if attribute in clip.attributes)
    for value in sorted(counts, key=value_order):
        # A demo's yes-or-no attribute does not have the meanings of the real one's values.
        meaning = f" ({cell.meanings[value]})" if set(counts) == set(cell.meanings) else ""
        names = {"setting": f"{cell.setting}={value}", "title": f"{attribute} {value}{meaning}"}
        yield _result(cell.model_copy(update=names), "videos", [counts[value]])


def _of_measurements(cell: Cell, _: Splits) -> Iterator[Result]:
    for subject, measured in read_json(Path(str(cell.trials[0].output))).items():
        named = cell.model_copy(update={"setting": subject, "title": subject}) if subject else cell
        for metric in cell.metrics:
            value = measured.get(metric, "this task does not measure it")
            yield _result(named, metric, value if isinstance(value, str) else [value])


def _of_latents(cell: Cell, _: Splits) -> Iterator[Result]:
    with np.load(str(cell.trials[0].output)) as latents:
        yield _result(cell, "mcc", [mcc(latents["true"], latents["found"])])


_FORMS = {
    "scores": _of_scores,
    "rejections": _of_rejections,
    "episodes": _of_episodes,
    "counts": _of_counts,
    "measurements": _of_measurements,
    "latents": _of_latents,
} | dict.fromkeys(get_args(AuditForm), _of_audit)
