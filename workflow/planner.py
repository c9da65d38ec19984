"""What all tables of one call share: jobs, benchmarks, stores, and the runs of each variant."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from motion.clips import Clip
from motion.files import digest, to_json
from reports.settings import Cell, TableSpec, Trial, Truth
from workflow.benchmarks import Benchmarks
from workflow.cdtd import CdtdRuns
from workflow.configuration import varied
from workflow.jobs import RESULTS, Jobs
from workflow.layout import published_figures
from workflow.runs import Runs
from workflow.schema import Config
from workflow.selection import Selection
from workflow.stores import Stores
from workflow.trials import Planned

GENERATED = "Demo results, from generated footage ({}). They say nothing of real benchmarks."


class Planner:
    def __init__(self, config: Config, jobs: Jobs) -> None:
        self.config, self.jobs, self.benchmarks = config, jobs, Benchmarks(config)
        self.stores = Stores(config, self.benchmarks, jobs)
        self._variants: dict[str, tuple[Runs, CdtdRuns]] = {}
        self._truths: dict[str, Truth] = {}
        self._truth = cache(self._truth_of)

    def variant(
        self, values: dict[str, Any], factors: dict[str, float], where: str
    ) -> tuple[Runs, CdtdRuns]:
        """Return the planners of config with some changes."""
        if (key := to_json([values, factors])) not in self._variants:
            runs = Runs(
                varied(self.config, values, factors, where), self.benchmarks, self.stores, self.jobs
            )
            self._variants[key] = runs, CdtdRuns(runs)
        return self._variants[key]

    def trials(self, planned: Iterable[Planned], columns: list[str]) -> list[Trial]:
        """`columns` are the attributes that the table's job needs to know."""
        return [
            Trial(
                truth=self._truth(train, test, tuple(columns)) if test else None,
                output=str(output) if output else None,
                runs=list(trained.runs) if trained else [],
            )
            for output, test, train, trained in planned
        ]

    @staticmethod
    def data(planned: Iterable[Planned]) -> list[str]:
        """Name the datasets, and any saved model, behind some trials."""
        names = []
        for _, test, _, trained in planned:
            if trained:
                names += [clips.dataset for clips in trained.seen]
                names += [f"saved model {trained.saved}"] if trained.saved else []
            names += [test.dataset] if test else []
        return list(dict.fromkeys(names))

    def table(
        self, name: str, title: str, notes: list[str], cells: list[Cell], also: Iterable[Path] = ()
    ) -> TableSpec:
        datasets = self.config.datasets
        used = sorted({name for cell in cells for name in cell.data if name in datasets})
        generated = [name for name in used if datasets[name].synthetic]
        spec = TableSpec.model_construct(
            title=title,
            demo=GENERATED.format(" + ".join(generated)) if generated else None,
            notes=notes,
            cells=cells,
            truths={
                t.truth: self._truths[t.truth] for c in cells for t in c.every_trial() if t.truth
            },
            published=[
                p for p in [*published_figures(), *self.config.published] if p.table == name
            ],
            stores={d: datasets[d].store or str(RESULTS / "stores" / f"{d}.zarr") for d in used},
        )
        self.jobs.add(
            "table",
            name,
            "reports.table",
            spec,
            version=version_of(spec),
            inputs=[*outputs(cells), *also],
        )
        return spec

    def _truth_of(self, train: Selection | None, test: Selection, columns: tuple[str, ...]) -> str:
        def bare(clips: list[Clip]) -> list[Clip]:
            return [
                Clip(c.id, c.label, (), {k: c.attributes[k] for k in columns if k in c.attributes})
                for c in clips
            ]

        sides = bare(train.listed if train else []), bare(test.listed)
        self._truths[key := digest(sides)] = Truth.model_construct(train=sides[0], test=sides[1])
        return key


def outputs(cells: list[Cell]) -> list[Path]:
    return [Path(trial.output) for cell in cells for trial in cell.every_trial() if trial.output]


def version_of(table: TableSpec) -> str:
    """Cells name their truths by content, so those need no second look."""
    return digest(table.model_dump(mode="json", exclude={"truths", "stores"}))
