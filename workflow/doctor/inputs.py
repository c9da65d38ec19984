"""Plan the targets, and check the footage that their jobs will read."""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from motion.core.clips import Clip
from motion.core.errors import ClipError, InputError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.core.layout import JobName
from motion.extraction.cpu import extract_clip
from motion.extraction.job import ExtractionSpec
from motion.store.reading.stream import StreamReader
from motion.streams.extractor import Extractor
from motion.streams.kinds import Stream
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.doctor.findings import Finding, Findings
from workflow.jobs.graph import Graph
from workflow.jobs.patterns import RULES, TARGETS
from workflow.layouts.files import table_files
from workflow.plan.targets import Targets

N_SAMPLE_CLIPS = 3  # of each dataset, which are decoded
REPORT = "results/report.html"


class PlannedRun:
    """The jobs of all targets that can be planned. It is empty until `check_datasets` has run.

    Attributes:
        graph: The planned jobs.
        datasets: The names of the datasets that they read.
        new_bytes: An estimate of how much each store will grow.
    """

    def __init__(self, config: Config, targets: list[str]) -> None:
        self.config = config
        self.graph = Graph()
        self.datasets: set[str] = set()
        self.new_bytes: dict[Path, float] = defaultdict(float)
        self._planner = Planner(config, self.graph)
        self._targets = targets

    def check_datasets(self) -> Findings:
        """Plan the targets as a dry run does, and decode a few clips of each dataset."""
        yield from self._plan_targets()
        yield from self._decode_samples()

    def check_batches(self, n_gpus: int) -> Findings:
        """Check that each training job's batch divides among its GPUs."""
        sizes = {spec["training"]["batch"] for spec in self.specs("train")}
        uneven = sorted(size for size in sizes if size % n_gpus)
        if uneven:
            yield Finding(
                "problem",
                f"{n_gpus} GPUs cannot share a batch of {a_few(uneven)}. "
                "Change compute.gpus, or each `batch`.",
            )

    def specs(self, rule: str, *, pending_only: bool = False) -> list[Any]:
        """Return the specs of a rule's jobs as JSON values, or only of those that have not run."""
        specs = []
        for job_rule, name in self.graph.jobs:
            if job_rule != rule:
                continue
            if pending_only and Path(RULES[rule].outputs[0].format(name=name)).exists():
                continue
            specs.append(json.loads(self.graph.spec(rule, name)))
        return specs

    def footage(self) -> dict[str, list[Clip]]:
        """Return a few evenly spaced clips of each dataset that has videos of its own."""
        samples = {}
        for dataset, clips in self._planner.benchmarks.footage.items():
            used = [clip.unlabelled() for clip in clips if clip.wanted]
            step = max(len(used) // N_SAMPLE_CLIPS, 1)
            samples[dataset] = used[::step][:N_SAMPLE_CLIPS]
        return samples

    def ready_stores(self) -> dict[str, str]:
        """Return the store of each dataset for which config names one in place of videos."""
        stores = {name: self.config.datasets[name].store for name in self.datasets}
        return {name: store for name, store in stores.items() if store}

    def _plan_targets(self) -> Findings:
        jobs: list[JobName] = []
        for target in self._targets:
            jobs += self._jobs_for(target)

        targets = Targets(self._planner)
        stopped_by_cause = defaultdict(list)
        n_planned = 0
        for rule, name in jobs:
            plan_target = getattr(targets, rule)
            try:
                with self.graph.transaction():
                    plan_target(name)
                n_planned += 1
            except (InputError, OSError) as error:
                stopped_by_cause[str(error)].append(name)
        for cause, names in stopped_by_cause.items():
            yield Finding("problem", f"{cause} This stops {a_few(names)}.")

        for spec in self.specs("table"):
            self.datasets.update(spec["stores"])
        if n_planned:
            n_jobs = len(self.graph.jobs)
            datasets = ", ".join(sorted(self.datasets)) or "no dataset"
            yield Finding("ok", f"{n_planned} target(s) need {n_jobs:,} jobs on {datasets}")

    def _jobs_for(self, target: str) -> list[JobName]:
        """Return the job that makes a file."""
        if target == REPORT:  # which is taken table by table, so that each missing dataset is named
            return [JobName("table", name) for name in self.config.report.tables or table_files()]
        # A model's path is the most particular, so `pack` is tried first.
        for rule in sorted(TARGETS, key=lambda rule: rule != "pack"):
            for output in RULES[rule].outputs:
                start, _, end = output.partition("{name}")
                if target.startswith(start) and target.endswith(end):
                    return [JobName(rule, target.removeprefix(start).removesuffix(end))]
        raise InputError(f"{target} is no target. Name one such as results/table4.csv.")

    def _decode_samples(self) -> Findings:
        """Extract a few clips of each stream. Their size tells how much room the rest needs."""
        samples = self.footage()
        for (store, stream), n_clips in self._count_clips_to_extract().items():
            sizes = []
            failures = []
            for clip in samples.get(store.stem, []):
                try:
                    sizes.append(len(extract_clip(clip, Extractor([stream], "opencv"))[0].data))
                except ClipError as error:
                    raise_if_machine_fault(error, clip.path)
                    failures.append(f"{clip.path}: {error}")
            if failures:
                text = f"cannot read {a_few(failures)}. Replace such files, or correct `recipe`."
                yield Finding("warning" if sizes else "problem", text)
            if sizes:
                self.new_bytes[store] += n_clips * sum(sizes) / len(sizes)

    def _count_clips_to_extract(self) -> dict[tuple[Path, Stream], int]:
        """Return how many clips a store's stream lacks, for each that lacks any."""
        wanted: dict[tuple[Path, Stream], set[str]] = defaultdict(set)
        for spec in map(ExtractionSpec.model_validate, self.specs("seal")):
            wanted[spec.store, spec.streams[0]] |= {clip.id for clip in spec.clips if clip.wanted}
        counts = {}
        for (store, stream), ids in wanted.items():
            with suppress(InputError):  # the stream has not been made yet
                ids -= set(StreamReader(store, stream).rows)
            if ids:
                counts[store, stream] = len(ids)
        return counts
