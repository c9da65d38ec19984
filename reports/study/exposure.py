"""Rank a study's people, or other groups, by how often their clips gave an attribute away."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.audit.intervals import by_groups
from motion.audit.results import AuditResult
from motion.core.files import write_secret
from reports.specs.study import WHOLE_CLIP, Representation, SensitiveAttribute
from reports.specs.table import TableSpec, Trial
from reports.study.conclusion.wording import quote
from reports.study.estimates import ResultKey
from reports.study.summary import StudySummary

KEY_FILE = "pseudonyms.csv"


class Pseudonyms:
    """Numbers that stand for groups or recordings, in the order in which the page shows them."""

    def __init__(self) -> None:
        self._by_prefix = defaultdict[str, dict[str, str]](dict)

    def assign(self, name: str, prefix: str = "#") -> str:
        """Return a name's pseudonym. One that has none yet gets the next number of that prefix."""
        by_name = self._by_prefix[prefix]
        return by_name.setdefault(name, f"{prefix}{len(by_name) + 1}")

    def save_key(self, path: Path) -> None:
        """Write who is who, for its owner alone. With no pseudonym, remove an earlier key."""
        if not self._by_prefix:
            path.unlink(missing_ok=True)
            return
        rows = []
        for by_name in self._by_prefix.values():
            rows += [(pseudonym, name) for name, pseudonym in by_name.items()]
        write_secret(path, [("pseudonym", "value"), *rows])


class Exposure(NamedTuple):
    """How often the attacker was right about one group's clips, in percent."""

    pseudonym: str
    n_clips: int
    accuracy: float
    interval: tuple[float, float]


class Ranking(NamedTuple):
    """The groups under one attack, the most exposed first."""

    title: str
    exposures: list[Exposure]


def rank_exposures(
    summary: StudySummary, table: TableSpec, pseudonyms: Pseudonyms
) -> list[Ranking]:
    """Rank the groups under the worst attack on each attribute that has groups and classes."""
    rankings = []
    for attribute in summary.study.sensitive:
        has_groups = attribute.identity or (summary.study.group and not attribute.numeric)
        leak = summary.worst_leak(attribute.setting, attribute.metric)
        if not (has_groups and leak):
            continue
        trial = _find_headline_trial(table, attribute, leak.representation)
        title = f"Guessing {quote(attribute.name)} from {leak.representation.title}"
        rankings.append(Ranking(title, _rank(_hits_by_group(trial, attribute), pseudonyms)))
    return rankings


def _find_headline_trial(
    table: TableSpec, attribute: SensitiveAttribute, representation: Representation
) -> Trial:
    """A column of numbers has two such cells. The one that attacks it as classes has a top-1."""
    wanted = ResultKey.of(WHOLE_CLIP, representation, attribute.setting)
    cells = [cell for cell in table.cells if ResultKey(cell.method, cell.setting) == wanted]
    cell = next(cell for cell in cells if "top1" in cell.metrics)
    return cell.trials[0]


def _hits_by_group(trial: Trial, attribute: SensitiveAttribute) -> dict[str, np.ndarray]:
    """Return whether the attacker was right about each clip. An identity is its own group."""
    audit = AuditResult.load(trial.output_file)
    hits = audit.guesses[str(trial.attacker)] == audit.values
    if attribute.identity:
        groups = np.array(audit.classes)[audit.values]
    else:
        groups = np.array(audit.groups)[audit.group_indices[:, 0]]
    return {group: hits[groups == group] for group in dict.fromkeys(groups.tolist())}


def _rank(hits_by_group: dict[str, np.ndarray], pseudonyms: Pseudonyms) -> list[Exposure]:
    # Ties are broken by lot, since the order of names would give them away.
    shuffled = np.random.default_rng().permutation(list(hits_by_group)).tolist()
    exposures = []
    for group in sorted(shuffled, key=lambda group: -hits_by_group[group].mean()):
        hits = hits_by_group[group]
        each_clip_alone = np.arange(len(hits))
        exposure = Exposure(
            pseudonym=pseudonyms.assign(group),
            n_clips=len(hits),
            accuracy=100 * hits.mean(),
            interval=by_groups(hits, each_clip_alone),
        )
        exposures.append(exposure)
    return exposures
