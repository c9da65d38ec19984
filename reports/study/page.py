"""The job that writes a study's report. Where a column is sensitive, it names no person or clip."""

import base64
import io
from collections.abc import Iterator
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from motion.audit import STRONGEST, Audit
from motion.files import write_secret
from motion.job import Context, run_job
from motion.scores import LABEL
from motion.store.reader import StreamReader
from motion.streams import Stream
from reports import intervals
from reports.extraction import findings
from reports.page import confusion, render
from reports.settings import ReportSpec, StudyFacts, TableSpec
from reports.study import chart
from reports.study.conclusion import MEANS, capital, conclusion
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


def _pictures(store: str, streams: list[Stream]) -> Iterator[tuple[Stream, str]]:
    """Yield some moments of one clip in each stream, side by side, as base64 PNG."""
    readers = [StreamReader(store, stream) for stream in streams]
    clips = sorted(set.intersection(*(set(reader.rows) for reader in readers)))
    for reader in readers:
        frames = reader.stream.draw(reader.read(clips[len(clips) // 2]))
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


def _without_names(table: TableSpec, facts: StudyFacts) -> TableSpec:
    notes = [note for note in table.notes if note not in facts.reading_notes]
    if len(notes) < len(table.notes):
        notes.append("Reading the clips left notes that name some. They are in summary.md.")
    return table.model_copy(update={"notes": notes})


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
    actions = [x for x in table.cells if x.targets == [LABEL] and x.form == "scores" and x.trials]
    render(
        "study/page.html",
        context.output,
        [table],
        facts.settings,
        title=spec.title,
        facts=facts,
        table=_without_names(table, facts) if facts.sensitive else table,
        findings=findings([table], named=not facts.sensitive),
        points=conclusion(summary),
        date=date.today().isoformat(),
        version=version("motionlab"),
        pictures=list(_pictures(table.stores[facts.dataset], facts.stored)),
        charts=[each for x in facts.sensitive if (each := chart.chart(summary, x))],
        plot=chart,
        panels=list(panels(summary)),
        exposed=exposed,
        key=Path("results/studies", facts.name, KEY),
        means=MEANS,
        capital=capital,
        confusions=[confusion(cell, table) for cell in actions if cell.trials[0].output],
    )


if __name__ == "__main__":
    run_job(ReportSpec, main)
