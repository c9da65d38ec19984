"""The job that writes a study's report. It is passed on, so it names no person, clip or file."""

import base64
import io
from collections.abc import Iterator
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from PIL import Image

from motion.audit.results import STRONGEST, Audit
from motion.core.files import write_secret
from motion.core.job import Context, run_job
from motion.core.scores import LABEL
from motion.store.reader import StreamReader
from motion.streams.kinds import Stream
from reports import intervals
from reports.curves import Run
from reports.extraction import findings
from reports.page import confusion, render, runs_of
from reports.settings import ReportSpec, StudyFacts, TableSpec
from reports.study import chart
from reports.study.conclusion import MEANS, capital, conclusion
from reports.study.counts import count_clips
from reports.study.summary import StudySummary
from reports.study.tables import panels

MOMENTS, PICTURE_HEIGHT = 4, 160
KEY = "pseudonyms.csv"


class Exposure(NamedTuple):
    """How often one person's clips gave their value away, in percent."""

    pseudonym: str
    clips: int
    right: float
    interval: tuple[float, float]


def exposures(audit: Audit, pseudonyms: dict[str, str]) -> list[Exposure]:
    """Return the groups, the most exposed first. Each new one gets the next pseudonym."""
    hits, groups = audit.guesses[STRONGEST] == audit.values, audit.members[:, 0]
    names = np.array(audit.groups)[groups]
    each = {name: hits[names == name] for name in dict.fromkeys(names.tolist())}
    # Ties are broken by lot, since the order of names would give them away.
    order = np.random.default_rng().permutation(list(each)).tolist()
    return [
        Exposure(
            pseudonyms.setdefault(name, f"#{len(pseudonyms) + 1}"),
            len(each[name]),
            100 * each[name].mean(),
            intervals.by_groups(each[name], np.arange(len(each[name]))),
        )
        for name in sorted(order, key=lambda name: -each[name].mean())
    ]


def _exposed(
    summary: StudySummary, table: TableSpec, pseudonyms: dict[str, str]
) -> Iterator[tuple[str, list[Exposure]]]:
    facts = summary.facts
    for column in (x for x in facts.sensitive if x.identity or (facts.group and not x.numeric)):
        if worst := summary.worst(column.setting, column.metric):
            wanted = f"whole_clip_{worst[0].streams}", column.setting, True
            cell = next(
                x for x in table.cells if (x.method, x.setting, "top1" in x.metrics) == wanted
            )
            audit = Audit.load(Path(str(cell.trials[0].output)))
            if column.identity:
                audit = audit._replace(groups=audit.classes, members=audit.values[:, None])
            yield f"{column.name}, from {worst[0].title}", exposures(audit, pseudonyms)


def _pictures(store: str, streams: list[Stream], clip: str) -> Iterator[tuple[Stream, str]]:
    """Yield some moments of one clip in each stream, side by side, as base64 PNG."""
    for reader in (StreamReader(store, stream) for stream in streams):
        frames = reader.stream.draw(reader.read(clip))
        shown = frames[(np.arange(1, MOMENTS + 1) * len(frames)) // (MOMENTS + 1)]
        width = PICTURE_HEIGHT * shown.shape[2] // shown.shape[1]
        sized = [
            Image.fromarray(x).resize((width, PICTURE_HEIGHT), Image.Resampling.BOX) for x in shown
        ]
        framed = [
            np.pad(np.asarray(x), ((1, 1), (1, 1), (0, 0)), constant_values=200) for x in sized
        ]
        Image.fromarray(np.hstack(framed)).save(file := io.BytesIO(), "PNG")
        yield reader.stream, base64.b64encode(file.getvalue()).decode()


def _notes_without_names(table: TableSpec, facts: StudyFacts) -> list[str]:
    notes = [note for note in table.notes if note not in facts.reading_notes]
    if len(notes) < len(table.notes):
        notes.append("Reading the clips left notes that may name some. They are in summary.md.")
    return notes


def _runs_without_names(table: TableSpec) -> Iterator[Run]:
    """A run is named after its dataset, and its settings hold paths and an attacker's classes."""
    for number, run in enumerate(runs_of([table]), 1):
        stage, _, rest = run.name.partition("-")
        training = yaml.safe_load(run.settings).get("training", {})
        yield run._replace(
            name=f"{number}-{stage}-{rest.partition('-')[0]}",
            settings=yaml.safe_dump(training, default_flow_style=None, width=100),
        )


def main(spec: ReportSpec, context: Context) -> None:
    (section,) = spec.sections
    table = TableSpec.model_validate_json(section.table.read_bytes())
    facts = table.study
    assert facts is not None
    summary, pseudonyms = StudySummary(section.csv, facts), dict[str, str]()
    exposed = list(_exposed(summary, table, pseudonyms))
    if pseudonyms:
        rows = [("pseudonym", "value"), *((new, old) for old, new in pseudonyms.items())]
        write_secret(context.output.with_name(KEY), rows)
    else:
        context.output.with_name(KEY).unlink(missing_ok=True)  # of an earlier report
    counts = count_clips(table)
    sizes = {
        name: members and sum(not counts.used.isdisjoint(ids) for ids in members)
        for name, members in facts.members.items()
    }
    shown_clip = sorted(counts.used)[len(counts.used) // 2]
    actions = [x for x in table.cells if x.targets == [LABEL] and x.form == "scores" and x.trials]
    render(
        "study/page.html",
        context.output,
        [table],
        facts.settings,
        list(_runs_without_names(table)),
        title=spec.title,
        facts=facts,
        demo=table.demo,
        notes=[*counts.notes(), *_notes_without_names(table, facts)],
        warnings=[x for found in findings([table], named=False).values() for x in found.warnings],
        counts=counts,
        sizes=sizes,
        points=conclusion(summary),
        date=date.today().isoformat(),
        version=version("motionlab"),
        pictures=list(_pictures(table.stores[facts.dataset], facts.stored, shown_clip)),
        charts=[each for x in facts.sensitive if (each := chart.chart(summary, x))],
        plot=chart,
        panels=list(panels(summary)),
        exposed=exposed,
        key=KEY,
        means=MEANS,
        capital=capital,
        confusions=[confusion(cell, table) for cell in actions if cell.trials[0].output],
    )


if __name__ == "__main__":
    run_job(ReportSpec, main)
