"""Find the features, scores and checkpoints of erased clips. Those of other clips stay."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from safetensors import SafetensorError, safe_open

from motion.core.layout import COMPUTING_RULES, RUNS, JobName
from motion.core.scores import LABEL
from motion.workdir.plan import strings_in
from motion.workdir.traces.erased import ErasedClips
from motion.workdir.traces.lineage import Lineage

_CHECKPOINT = "checkpoint.pt"
_SCORING_RULES = ("evaluate", "experiment", "measure")
_JOB_NAME_ENDING = re.compile(r"-[0-9a-f]{12}$")  # the digest of a job's settings


def find_features(
    folder: Path, dataset: str | None, erased: ErasedClips, lineage: Lineage
) -> list[Path]:
    """Return the vocabularies that were fitted to an erased clip, and then the files that have one.

    Args:
        folder: The working folder.
        dataset: What the folder calls the store's dataset, or None if that is unknown. Where the
            plan has lost a file's job, the file is looked at unless it is another dataset's.
        erased: What to look for.
        lineage: What the plan shows.
    """
    suspects = {}
    for job, file in _find_outputs(folder, "features"):
        may_be_of_dataset = dataset in (None, file.parent.name)
        if lineage.is_tainted(job) or (may_be_of_dataset and not lineage.is_clean(job)):
            suspects[file] = job

    ids = erased.all_ids
    with_clips = [file for file in suspects if ids and _has_features_of(file, ids)]
    # A vocabulary names no clip. So if the plan cannot tell, its dataset's other files do.
    affected_folders = {file.parent for file in with_clips}
    vocabularies = []
    for file, job in suspects.items():
        is_vocabulary = "-vocabulary-" in file.name
        if is_vocabulary and (lineage.is_tainted(job) or file.parent in affected_folders):
            vocabularies.append(file)
    return list(dict.fromkeys([*vocabularies, *with_clips]))


def find_scores(folder: Path, erased: ErasedClips, lineage: Lineage) -> Iterator[Path]:
    """Yield the scores and measurements that name an erased clip or value."""
    names = erased.all_ids | erased.values
    if not names:
        return
    for rule in _SCORING_RULES:
        for job, file in _find_outputs(folder, rule):
            is_users_file = not lineage.specs_of(job) and not _JOB_NAME_ENDING.search(job.name)
            if is_users_file or lineage.is_clean(job):
                continue
            mentioned = _read_names(file)
            if mentioned is None:
                is_trace = lineage.is_tainted(job)
            else:
                is_trace = not names.isdisjoint(mentioned)
            if is_trace:
                yield file


def find_checkpoints(folder: Path) -> dict[JobName, Path]:
    """Return the checkpoint of each unfinished training, whatever it was given."""
    files = sorted((folder / RUNS).glob(f"*/{_CHECKPOINT}"))
    return {JobName("train", file.parent.name): file for file in files}


def _find_outputs(folder: Path, rule: str) -> Iterator[tuple[JobName, Path]]:
    """Yield each file that lies where a rule's outputs do, with the job that would have made it."""
    subfolder, ending = COMPUTING_RULES[rule]
    for file in sorted((folder / subfolder).glob(f"**/*{ending}")):
        name = str(file.relative_to(folder / subfolder)).removesuffix(ending)
        yield JobName(rule, name), file


def _has_features_of(path: Path, ids: set[str]) -> bool:
    """Tell whether a file has or skipped one of some clips. An unreadable one may have any."""
    try:
        file = safe_open(path, "numpy")
    except SafetensorError:
        return True
    metadata = file.metadata() or {}
    skipped = json.loads(metadata.get("skipped", "{}"))
    for key in [*file.keys(), *skipped]:  # each is an id, or `PART/ID`
        _, _, without_part = key.partition("/")
        if key in ids or without_part in ids:
            return True
    return False


def _read_names(path: Path) -> set[str] | None:
    """Return the ids and values that a result names, or None if it has no header to say so."""
    try:
        if path.suffix == ".json":
            return set(strings_in(json.loads(path.read_bytes())))
        with np.load(path) as arrays:
            header = json.loads(arrays["header"].tobytes())
    except (KeyError, ValueError, EOFError, BadZipFile):
        return None
    classes = header.get("classes")
    if isinstance(classes, dict):  # by target. An attribute's values name people, and labels do not
        classes = [values for target, values in classes.items() if target != LABEL]
    skipped = list(header.get("skipped", ()))
    return set(strings_in([header.get("ids"), skipped, classes, header.get("groups")]))
