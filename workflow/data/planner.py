"""What a learner plans with: one config, and the jobs and data that all of its variants share."""

import copy
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Self

from models.core.examples import Source
from motion.core.errors import UnavailableError
from motion.core.files import to_json
from motion.core.layout import CACHE, FINGERPRINTS
from motion.core.scores import LABEL
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.selection import Selection
from motion.datasets.footage.identity import cached_checksum
from motion.streams.kinds import Kind, Stream
from workflow.config.changes import apply_changes
from workflow.config.schema import Config
from workflow.config.study_recipes import dataset_reading
from workflow.data.feature_jobs import FeatureJobs
from workflow.data.stores import Stores
from workflow.jobs.graph import Graph

CHECKSUMS = FINGERPRINTS / ".files.json"


class Planner:
    """Plans the data of a job.

    Attributes:
        config: The config, with the changes of one row and column if this planner was `varied`.
        graph: The planned jobs.
        benchmarks: Each benchmark's clips and splits.
        stores: Plans extraction.
        features: Plans jobs that compute something of each clip once.
    """

    def __init__(self, config: Config, graph: Graph, benchmarks: Benchmarks | None = None) -> None:
        self.config = config
        self.graph = graph
        reading = partial(dataset_reading, config)
        self.benchmarks = benchmarks or Benchmarks(config, config.seed, CACHE, reading)
        self.stores = Stores(config, self.benchmarks, graph)
        self.features = FeatureJobs(config, self.benchmarks, graph)
        self._listings: dict[tuple[Selection, tuple[str, ...]], Path] = {}
        self._variants: dict[str, Self] = {}

    def varied(self, values: dict[str, Any], factors: dict[str, float], where: str) -> Self:
        """Return a planner with a changed config. It shares all else with this one.

        Args:
            values: The new value of each dotted config key.
            factors: The factor by which each dotted key's value is multiplied.
            where: What asked for the changes, for error messages.
        """
        key = to_json([values, factors])
        if key not in self._variants:
            variant = copy.copy(self)
            variant.config = apply_changes(self.config, values, factors, where)
            variant._variants = {}
            self._variants[key] = variant
        return self._variants[key]

    def streams(self, kinds: Iterable[Kind]) -> dict[Kind, Stream]:
        """Return the config's settings of some kinds of stream.

        Raises:
            UnavailableError: The recipe lacks one of them.
        """
        available = self.config.streams()
        streams = {}
        for kind in kinds:
            if kind not in available:
                raise UnavailableError(f"the recipe has no {kind}")
            streams[kind] = available[kind]
        return streams

    def source(self, kinds: Iterable[Kind], clips: Selection, *targets: str) -> Source:
        """Plan the extraction of some clips' streams, and return what a job needs to read them.

        Args:
            kinds: The streams.
            clips: The clips.
            targets: `label`, or attributes. The job is told these of each clip, and no others.

        Raises:
            UnavailableError: A stream cannot be had of these clips.
        """
        recipe = list(self.config.streams().values())
        stores = {}
        receipts = []
        for kind, stream in self.streams(kinds).items():
            stores[kind] = self.stores.location(clips.benchmark, stream)
            receipt = self.stores.sealed(clips.benchmark, stream, recipe)
            if receipt:
                receipts.append(receipt)
        return Source(stores=stores, sealed=receipts, listing=self.listing(clips, *targets))

    def listing(self, clips: Selection, *targets: str) -> Path:
        """Return the file that lists some clips as `Example`s, with only these `targets` known."""
        key = (clips, targets)
        if key not in self._listings:
            self._listings[key] = self.graph.listing(_listing_rows(clips, targets))
        return self._listings[key]

    def checksum(self, path: Path) -> str:
        """Return a checksum of the whole of a user's file, such as features or weights."""
        return cached_checksum(path, CHECKSUMS)


def _listing_rows(clips: Selection, targets: tuple[str, ...]) -> list[tuple[object, ...]]:
    if not targets:
        return [(clip.id, clip.fingerprint) for clip in clips.clips]
    rows: list[tuple[object, ...]] = []
    for clip in clips.clips:
        label = clip.label if LABEL in targets else None
        rows.append((clip.id, clip.fingerprint, label, clip.only(targets).attributes))
    return rows
