"""Follow erased clips through a working folder's plan, to the jobs that had to do with them."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from enum import Flag, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.layout import FRAMES, PRESENTING_RULES, SPECS, STORES, JobName, job_of_output
from motion.store.erase import Erasure
from motion.store.erased import Key, Stretches
from motion.store.metadata import stream_folders
from motion.store.reader import read_contents, read_side_table
from motion.store.writer import read_state
from motion.workdir import plan


class Erased(NamedTuple):
    """What must not be found in a working folder.

    Attributes:
        ids: The clips that leave the store.
        versions: The id and fingerprint of all footage that goes, earlier versions included.
        values: The attribute values of those clips that no remaining clip has.
        elsewhere: The footage that the folder's other stores hold, for each of them.
    """

    ids: set[str]
    versions: set[Key]
    values: set[str]
    elsewhere: dict[Path, set[Key]]

    @property
    def names(self) -> set[str]:
        """The ids of all those clips and versions."""
        return self.ids | {name for name, _ in self.versions}

    def is_anothers(self, clip: Key) -> bool:
        """Tell whether a clip is another dataset's, which may use the same ids."""
        return clip not in self.versions and any(clip in held for held in self.elsewhere.values())


def erased_in(folder: Path, stores: list[Path], erasure: Erasure) -> Erased:
    """Gather what a folder may know of the clips of this erasure, and of earlier ones.

    Args:
        folder: A working folder.
        stores: The store, and its twin of frames. Nothing has been erased from them yet.
        erasure: What was chosen there.
    """
    own = _listed_clips(stores[0])
    going = [clip for clip in own if clip.id in erasure.ids]
    staying = [clip for clip in own if clip.id not in erasure.ids]
    staying_ids = {clip.id for clip in staying}
    erased = Erased(set(erasure.ids), set(erasure.rows), set(), {})
    for other in _other_stores(folder, stores):
        with suppress(InputError):  # what it cannot vouch for counts as erased
            erased.elsewhere[other] = _stored_footage(other)
            staying += _listed_clips(other)
    kept = {value for clip in staying for value in (clip.label, *clip.attributes.values())}
    columns = {column for clip in staying for column in clip.attributes}
    erased.values.update(value for clip in going for value in clip.attributes.values())

    # The plan knows the rows of the past, and columns that the store was never given.
    was_erased = cache(Stretches.erased_from(stores[0]).__contains__)
    for document in plan.documents(folder):
        for clip in document.clips:
            key = clip.id, clip.fingerprint
            if clip.fingerprint and was_erased(key):
                erased.versions.add(key)
                erased.ids.update({clip.id} - staying_ids)
            if key in erased.versions or (clip.id in erased.ids and not erased.is_anothers(key)):
                erased.values.update(clip.attributes.values())
            elif clip.id in staying_ids:
                kept.update(x for column, x in clip.attributes.items() if column not in columns)
    return erased._replace(values=erased.values - kept)


class _Sign(Flag):
    """What a document has, or any of those that it leads to."""

    FOOTAGE = auto()  # an erased clip, known by its fingerprint
    NAME = auto()  # the id or a value of one, and no fingerprint to tell whose it is
    NAMESAKE = auto()  # another dataset's clip with such an id
    GAP = auto()  # a document that is lost

    @property
    def is_trace(self) -> bool:
        return _Sign.FOOTAGE in self or (_Sign.NAME in self and _Sign.NAMESAKE not in self)


class Lineage:
    """Says of each job whether an erased clip went into it, itself or through another's result."""

    def __init__(self, folder: Path, stores: list[Path], erased: Erased) -> None:
        self._own = defaultdict[str, _Sign](lambda: _Sign(0))
        self._named = defaultdict[str, set[str]](set)
        self._specs = defaultdict[JobName, set[str]](set)
        self._inherited: dict[str, _Sign] = {}
        names = erased.ids | erased.values
        places = {os.path.realpath(store) for store in stores if erased.names}
        for document in plan.documents(folder):
            path = document.path
            self._own[path] |= _signs_in(document, erased, names)
            self._named[path] |= {x for x in document.texts if job_of_output(x) or _is_document(x)}
            if job := plan.job_of_spec(path):
                self._specs[job].add(path)
            # A report repeats its stores' warnings, and pictures any of their clips.
            read = {os.path.realpath(folder / os.path.expanduser(x)) for x in document.stores}
            if job and job.rule in PRESENTING_RULES and read & places:
                self._own[path] |= _Sign.FOOTAGE

    @property
    def jobs(self) -> list[JobName]:
        return list(self._specs)

    def specs_of(self, job: JobName) -> set[str]:
        """Return the paths of a job's specs. A table has one for each time that it changed."""
        return self._specs.get(job, set())

    def is_touched(self, job: JobName) -> bool:
        """Tell whether the plan shows that an erased clip went into a job."""
        return any(self._signs(path).is_trace for path in self.specs_of(job))

    def is_clear(self, job: JobName) -> bool:
        """Tell whether the plan shows that none did. A job that it has lost is neither."""
        signs = [self._signs(path) for path in self.specs_of(job)]
        return bool(signs) and not any(x.is_trace or _Sign.GAP in x for x in signs)

    def traces(self) -> set[str]:
        """Return the documents that lead to an erased clip."""
        specs = {path for paths in self._specs.values() for path in paths}
        untouched = {path for path in specs if not self._signs(path).is_trace}
        still_read = {path for spec in untouched for path in self._named[spec]}
        return {path for path in self._own if self._signs(path).is_trace} - still_read

    def _signs(self, path: str) -> _Sign:
        if path not in self._own:
            return _Sign.GAP
        if path not in self._inherited:
            self._inherited[path] = signs = self._own[path]
            for named in self._named[path]:
                for source in self._documents_of(named):
                    signs |= self._signs(source)
            self._inherited[path] = signs
        return self._inherited[path]

    def _documents_of(self, path: str) -> Iterable[str]:
        """Return the specs of the job that makes a file. Any other path stands for itself."""
        job = job_of_output(path)
        return (job and self.specs_of(job)) or [path]


def _signs_in(document: plan.Document, erased: Erased, names: set[str]) -> _Sign:
    signs = _Sign(0)
    if not names.isdisjoint(document.texts) or (names and not document.whole):
        signs |= _Sign.NAME
    for clip in document.clips:
        key = clip.id, clip.fingerprint
        if key in erased.versions:
            signs |= _Sign.FOOTAGE
        elif clip.id in erased.ids and erased.is_anothers(key):
            signs |= _Sign.NAMESAKE
        elif clip.id in erased.ids:
            signs |= _Sign.FOOTAGE if clip.fingerprint else _Sign.NAME
        elif not erased.values.isdisjoint(clip.attributes.values()):
            signs |= _Sign.NAME
    return signs


def _is_document(text: str) -> bool:
    return text.startswith(f"{SPECS}/")


def _other_stores(folder: Path, stores: list[Path]) -> list[Path]:
    found = [*folder.glob(f"{STORES}/*.zarr"), *folder.glob(f"{FRAMES}/*.zarr")]
    own = {store.resolve() for store in stores}
    return sorted(store for store in found if store.resolve() not in own)


def _listed_clips(store: Path) -> list[Clip]:
    tables = [read_side_table(store, view) for view in read_contents(store).tables]
    rows = (pair for table in tables for pair in table.clips.items())
    return [Clip(name, row.label, attributes=row.attributes) for name, row in rows]


def _stored_footage(store: Path) -> set[Key]:
    states = [read_state(store, name) for name in stream_folders(store)]
    return {key for state in states for shard in state.shards.values() for key in shard.clips}
