"""Plan the targets, and check what their jobs will need: footage, room and weights."""

import json
import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from motion.core.clips import Clip
from motion.core.errors import ClipError, InputError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.extraction.cpu import extract_clip
from motion.extraction.job import ExtractionSpec
from motion.store.reader import StreamReader
from motion.streams.extractor import Extractor
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.doctor.findings import Finding, Findings
from workflow.jobs.graph import Graph
from workflow.jobs.patterns import RULES, TARGETS
from workflow.layouts.files import table_files
from workflow.plan.targets import Targets

SAMPLE = 3  # clips of each dataset that are decoded
SPARE_BYTES = 5 * 10**9  # for weights, features and runs


class PlannedRun:
    """The jobs of all targets that can be planned. `datasets` are those that they read."""

    def __init__(self, config: Config, targets: list[str]) -> None:
        self.config, self.graph, self.datasets = config, Graph(), set[str]()
        self._planner, self._asked = Planner(config, self.graph), targets
        self._needed = defaultdict[Path, float](float)

    def check_datasets(self) -> Findings:
        targets, failed = Targets(self._planner), defaultdict[str, list[str]](list)
        for rule, name in (wanted := [x for text in self._asked for x in self._jobs_of(text)]):
            try:
                with self.graph.transaction():
                    getattr(targets, rule)(name)
            except (InputError, OSError) as error:
                failed[str(error)].append(name)
        for cause, names in failed.items():
            yield Finding("problem", f"{cause} This stops {a_few(names)}.")
        self.datasets = {name for spec in self.specs("table") for name in spec["stores"]}
        if count := len(wanted) - sum(map(len, failed.values())):
            datasets = ", ".join(sorted(self.datasets)) or "no dataset"
            yield Finding(
                "ok", f"{count} target(s) need {len(self.graph.jobs):,} jobs on {datasets}"
            )
        yield from self._decode_some()

    def check_batches(self, gpus: int) -> Findings:
        sizes = {spec["training"]["batch"] for spec in self.specs("train")}
        if gpus and (odd := sorted(size for size in sizes if size % gpus)):
            cure = "Change compute.gpus, or each `batch`."
            yield Finding("problem", f"{gpus} GPUs cannot share a batch of {a_few(odd)}. {cure}")

    def check_disk(self, folders: list[Path]) -> Findings:
        disks = defaultdict[int, float](lambda: SPARE_BYTES)
        for store, size in self._needed.items():
            disks[nearest(store).stat().st_dev] += size
        for folder in folders:
            free, needed = shutil.disk_usage(folder).free, disks[folder.stat().st_dev]
            text = f"{folder} has {free / 1e9:,.0f} GB free, and needs about {needed / 1e9:,.0f}"
            if free >= needed:
                yield Finding("ok", f"{text}. A quota may allow less.")
            else:
                level = "problem" if free < needed - SPARE_BYTES else "warning"
                yield Finding(level, f"{text}. Link results/ and cache/ to a larger disk.")  # type: ignore[arg-type]

    def specs(self, rule: str, unless_made: bool = False) -> list[Any]:
        names = [name for own, name in self.graph.jobs if own == rule]
        if unless_made:
            names = [x for x in names if not Path(RULES[rule].outputs[0].format(name=x)).exists()]
        return [json.loads(self.graph.spec(rule, name)) for name in names]

    def footage(self) -> dict[str, list[Clip]]:
        """Return a few clips of each dataset that has videos of its own."""
        everything = self._planner.benchmarks.footage.items()
        used = {name: [x.unlabelled() for x in clips if x.wanted] for name, clips in everything}
        return {name: x[:: max(len(x) // SAMPLE, 1)][:SAMPLE] for name, x in used.items()}

    def _jobs_of(self, target: str) -> list[tuple[str, str]]:
        """The report is taken table by table, so that each missing dataset is named."""
        if target == "results/report.html":
            return [("table", name) for name in self.config.report.tables or table_files()]
        for rule in sorted(TARGETS, key=lambda rule: rule != "pack"):
            for start, _, end in (x.partition("{name}") for x in RULES[rule].outputs):
                if target.startswith(start) and target.endswith(end):
                    return [(rule, target.removeprefix(start).removesuffix(end))]
        raise InputError(f"{target} is no target. Name one such as results/table4.csv.")

    def _decode_some(self) -> Findings:
        """Their size tells how much room the rest needs."""
        lacking, footage = defaultdict[Any, set[str]](set), self.footage()
        for spec in map(ExtractionSpec.model_validate, self.specs("seal")):
            lacking[spec.store, spec.streams[0]] |= {clip.id for clip in spec.clips if clip.wanted}
        for (store, stream), ids in lacking.items():
            with suppress(InputError):
                ids -= set(StreamReader(store, stream).rows)
            sizes, causes = [], []
            for clip in footage.get(store.stem, []) if ids else []:
                try:
                    sizes.append(len(extract_clip(clip, Extractor([stream], "opencv"))[0].data))
                except ClipError as error:
                    raise_if_machine_fault(error, clip.path)
                    causes.append(f"{clip.path}: {error}")
            if causes:
                text = f"cannot read {a_few(causes)}. Replace such files, or correct `recipe`."
                yield Finding("warning" if sizes else "problem", text)
            self._needed[store] += len(ids) * sum(sizes) / max(len(sizes), 1)


def nearest(path: Path) -> Path:
    """Return a folder, or else the closest one above it that exists."""
    return next(x for x in (path.resolve(), *path.resolve().parents) if x.exists())
