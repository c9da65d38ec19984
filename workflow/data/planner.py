"""What a learner plans with: one config, and the jobs and data that all of its variants share."""

import copy
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Self

from models.core.examples import Source
from motion.core.files import to_json
from motion.core.layout import FINGERPRINTS
from motion.core.scores import LABEL
from motion.datasets.benchmarks import Benchmarks
from motion.datasets.identity import cached_checksum
from motion.datasets.selection import Selection
from motion.streams.kinds import Kind, Stream
from workflow.config.layers import varied
from workflow.config.schema import Config
from workflow.data.batches import FeatureJobs
from workflow.data.stores import Stores, UnavailableError
from workflow.jobs.graph import CACHE, Graph


class Planner:
    def __init__(self, config: Config, graph: Graph, benchmarks: Benchmarks | None = None) -> None:
        self.config, self.graph = config, graph
        self.benchmarks = benchmarks or Benchmarks(config, config.seed, CACHE)
        self.stores, self.listing = Stores(config, self.benchmarks, graph), cache(self._listing)
        self.features = FeatureJobs(config, self.benchmarks, graph)
        self._variants: dict[str, Self] = {}

    def varied(self, values: dict[str, Any], factors: dict[str, float], where: str) -> Self:
        """Return the planner of this config with some keys set, and others multiplied."""
        if (key := to_json([values, factors])) not in self._variants:
            self._variants[key] = variant = copy.copy(self)
            variant.config, variant._variants = varied(self.config, values, factors, where), {}
        return self._variants[key]

    def streams(self, kinds: Iterable[Kind]) -> dict[Kind, Stream]:
        streams = self.config.streams()
        if absent := [kind for kind in kinds if kind not in streams]:
            raise UnavailableError(f"the recipe has no {absent[0]}")
        return {kind: streams[kind] for kind in kinds}

    def source(self, kinds: Iterable[Kind], clips: Selection, *targets: str) -> Source:
        """Plan some streams of these clips. The job is told their `targets`, and no other label."""
        streams, recipe = self.streams(kinds), list(self.config.streams().values())
        sealed = [self.stores.sealed(clips.benchmark, s, recipe) for s in streams.values()]
        return Source(
            stores={k: self.stores.location(clips.benchmark, s) for k, s in streams.items()},
            sealed=list(filter(None, sealed)),
            listing=self.listing(clips, *targets),
        )

    def checksum(self, path: Path) -> str:
        """Return what stands for all of a user's file, such as features or weights."""
        return cached_checksum(path, FINGERPRINTS / ".files.json")

    def _listing(self, clips: Selection, *targets: str) -> Path:
        if not targets:
            return self.graph.listing((clip.id, clip.fingerprint) for clip in clips.clips)
        return self.graph.listing(
            (c.id, c.fingerprint, c.label if LABEL in targets else None, c.only(targets).attributes)
            for c in clips.clips
        )
