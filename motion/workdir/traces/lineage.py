"""Follow erased clips through a working folder's plan, to the jobs that had to do with them.

A spec refers to listings, and to the outputs of other jobs, which stand for those jobs' specs. So
the documents form a graph, and each one inherits the evidence in all that it leads to.
"""

import os
from collections import defaultdict
from enum import Flag, auto
from pathlib import Path

from motion.core.layout import PRESENTING_RULES, SPECS, JobName, job_of_output
from motion.workdir.plan import Document, job_of_spec, read_documents
from motion.workdir.traces.erased import ErasedClips


class _Evidence(Flag):
    """What was found in a document, or in any of those that it leads to."""

    NONE = 0
    FOOTAGE = auto()  # an erased clip, known by its fingerprint
    NAME = auto()  # the id or a value of one, and no fingerprint to tell whose it is
    NAMESAKE = auto()  # another dataset's clip with such an id, which explains a NAME
    LOST_DOCUMENT = auto()

    @property
    def shows_erased_clip(self) -> bool:
        has_unexplained_name = _Evidence.NAME in self and _Evidence.NAMESAKE not in self
        return _Evidence.FOOTAGE in self or has_unexplained_name


class Lineage:
    """Says of each job whether an erased clip went into it, itself or through another's result.

    A job is *tainted* if the plan shows that one did, and *clean* if it shows that none did. Where
    the plan has lost the job, or something that went into it, the job may be neither.

    Args:
        folder: The working folder.
        stores: The store, and its cache of frames.
        erased: What to look for.
    """

    def __init__(self, folder: Path, stores: list[Path], erased: ErasedClips) -> None:
        # The first three are by a document's path.
        self._direct: dict[str, _Evidence] = {}
        self._with_inherited: dict[str, _Evidence] = {}
        self._references = defaultdict[str, set[str]](set)
        self._specs = defaultdict[JobName, set[str]](set)

        names = erased.ids | erased.values
        affected_stores = {os.path.realpath(store) for store in stores} if erased.all_ids else set()
        for document in read_documents(folder):
            path = document.path
            evidence = _find_evidence(document, erased, names)
            job = job_of_spec(path)
            if job:
                self._specs[job].add(path)
            # A report repeats its stores' warnings, and pictures any of their clips.
            is_report = job is not None and job.rule in PRESENTING_RULES
            if is_report and _stores_read(folder, document) & affected_stores:
                evidence |= _Evidence.FOOTAGE
            self._direct[path] = self._direct.get(path, _Evidence.NONE) | evidence
            self._references[path].update(filter(_is_reference, document.texts))

    @property
    def jobs(self) -> list[JobName]:
        """All jobs that the plan knows."""
        return list(self._specs)

    def specs_of(self, job: JobName) -> set[str]:
        """Return the paths of a job's specs. A table has one for each time that it changed."""
        return self._specs.get(job, set())

    def is_tainted(self, job: JobName) -> bool:
        """Tell whether the plan shows that an erased clip went into a job."""
        return any(self._evidence(path).shows_erased_clip for path in self.specs_of(job))

    def is_clean(self, job: JobName) -> bool:
        """Tell whether the plan shows that no erased clip went into a job."""
        specs = self.specs_of(job)
        has_gaps = any(_Evidence.LOST_DOCUMENT in self._evidence(path) for path in specs)
        return bool(specs) and not has_gaps and not self.is_tainted(job)

    def tainted_documents(self) -> set[str]:
        """Return the documents that lead to an erased clip, but for those that other jobs need."""
        tainted = {path for path in self._direct if self._evidence(path).shows_erased_clip}
        still_needed: set[str] = set()
        for specs in self._specs.values():
            for spec in specs - tainted:
                still_needed |= self._references[spec]
        return tainted - still_needed

    def _evidence(self, path: str) -> _Evidence:
        """Return the evidence in a document, and in all that it leads to."""
        if path not in self._direct:
            return _Evidence.LOST_DOCUMENT
        if path not in self._with_inherited:
            evidence = self._direct[path]
            self._with_inherited[path] = evidence  # for now, since a spec may name its own output
            for reference in self._references[path]:
                for source in self._documents_behind(reference):
                    evidence |= self._evidence(source)
            self._with_inherited[path] = evidence
        return self._with_inherited[path]

    def _documents_behind(self, path: str) -> set[str]:
        """Return the specs of the job that makes a file. Any other path stands for itself."""
        job = job_of_output(path)
        if job and job in self._specs:
            return self._specs[job]
        return {path}


def _find_evidence(document: Document, erased: ErasedClips, names: set[str]) -> _Evidence:
    """Look in one document. `names` are the erased ids and values together."""
    evidence = _Evidence.NONE
    if not names.isdisjoint(document.texts) or (names and document.is_damaged):
        evidence |= _Evidence.NAME
    for clip in document.clips:
        key = (clip.id, clip.fingerprint)
        if key in erased.versions or key in erased.recordings:
            evidence |= _Evidence.FOOTAGE
        elif (clip.id, "") in erased.recordings and not erased.is_of_another_dataset(key):
            evidence |= _Evidence.NAME
        elif clip.id in erased.ids and erased.is_of_another_dataset(key):
            evidence |= _Evidence.NAMESAKE
        elif clip.id in erased.ids:
            evidence |= _Evidence.FOOTAGE if clip.fingerprint else _Evidence.NAME
        elif not erased.values.isdisjoint(clip.attributes.values()):
            evidence |= _Evidence.NAME
    return evidence


def _is_reference(text: str) -> bool:
    """Tell whether a string in a document is the path of another one, or of a job's output."""
    return text.startswith(f"{SPECS}/") or job_of_output(text) is not None


def _stores_read(folder: Path, document: Document) -> set[str]:
    return {os.path.realpath(folder / os.path.expanduser(store)) for store in document.stores}
