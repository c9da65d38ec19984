"""Search one working folder for all kinds of traces, and remove what was found."""

import shutil
from pathlib import Path
from typing import NamedTuple

from motion.store.maintenance.erase_choice import Erasure
from motion.workdir.plan import delete_documents
from motion.workdir.traces.erased import ErasedClips, gather_erased
from motion.workdir.traces.leftovers import find_leftovers
from motion.workdir.traces.lineage import Lineage
from motion.workdir.traces.models import find_descriptions_naming, remove_values
from motion.workdir.traces.reports import find_logs, find_reports, find_suspect_jobs
from motion.workdir.traces.results import find_checkpoints, find_features, find_scores


class Traces(NamedTuple):
    """What a working folder holds of erased clips.

    Attributes:
        erased: What was looked for.
        files: The files and folders to delete, under what they are, in the order to do so.
        descriptions: The descriptions of models that have an erased value among their outputs.
        documents: The plan's specs and listings to delete.
        unknown_checkpoints: Those that stay, though the plan no longer says what they were given.
    """

    erased: ErasedClips
    files: dict[str, list[Path]]
    descriptions: list[Path]
    documents: set[str]
    unknown_checkpoints: list[Path]


def find_traces(folder: Path, stores: list[Path], erasure: Erasure, is_home: bool) -> Traces | None:
    """Look through a working folder, and change nothing.

    Args:
        folder: The working folder.
        stores: The store, and then its cache of frames.
        erasure: What is about to be erased from them.
        is_home: Whether the store is this folder's own.

    Returns:
        What was found, or None if the folder had nothing to do with those clips.
    """
    erased = gather_erased(folder, stores, erasure)
    if not erased.all_ids:
        return None
    lineage = Lineage(folder, stores, erased)
    # A folder that reads the store as a ready one may call its dataset anything.
    dataset = stores[0].stem if is_home else None
    checkpoints = find_checkpoints(folder)
    costly = {
        "cached features": find_features(folder, dataset, erased, lineage),
        "scores": list(find_scores(folder, erased, lineage)),
        # A training that was given such a clip will never go on.
        "checkpoints": [file for job, file in checkpoints.items() if lineage.is_tainted(job)],
    }
    documents = lineage.tainted_documents()
    if not (is_home or documents or any(costly.values())):
        return None

    suspect_jobs = find_suspect_jobs(folder, lineage)
    cheap = {
        "tables, figures and reports": find_reports(folder, suspect_jobs),
        "rehearsals, old caches and killed jobs": find_leftovers(folder),
        "logs": find_logs(folder, suspect_jobs, lineage),
    }
    unknown_checkpoints = [file for job, file in checkpoints.items() if not lineage.specs_of(job)]
    return Traces(
        erased=erased,
        # The cheap ones go first. After a kill in a folder with no plan, only the costly ones
        # still show that the folder had to do with those clips.
        files=cheap | costly,
        descriptions=find_descriptions_naming(folder, erased.values, lineage),
        documents=documents,
        unknown_checkpoints=unknown_checkpoints,
    )


def remove_traces(folder: Path, traces: Traces) -> None:
    """Remove what `find_traces` found. The plan goes last, so that a second call finds the rest."""
    for description in traces.descriptions:
        remove_values(description, traces.erased.values)
    for paths in traces.files.values():
        for path in paths:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
    delete_documents(folder, traces.documents)
