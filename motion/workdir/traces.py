"""Find the files that the workflow has made of erased clips, and remove them.

What is costly goes only if it holds such a clip. What is cheap to make again, such as a log or a
report, stays only if the plan shows that it holds none.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from safetensors import SafetensorError, safe_open

from motion.core import layout
from motion.core.errors import InputError
from motion.core.layout import CACHE, FEATURES, RESULTS, RUNS, STUDIES, JobName
from motion.core.scores import LABEL
from motion.store.erase import Erasure
from motion.store.metadata import is_held
from motion.workdir import plan
from motion.workdir.lineage import Erased, Lineage, erased_in
from motion.workdir.models import CHECKPOINT, naming_values, remove_values

_PSEUDONYMS = "pseudonyms.csv"  # a study's report writes it
_REHEARSAL_MARKER = "REHEARSAL.txt"
_REHEARSAL_FILES = (Path("rehearsal.yaml"), RESULTS, CACHE, layout.SNAKEMAKE)
# Our own temporary files, and those of safetensors.
_PARTIAL = re.compile(r"\.[0-9a-f]{32}\.partial|\.tmp\w{6}")


class Traces(NamedTuple):
    """What a working folder holds of erased clips.

    Attributes:
        folder: The working folder.
        erased: What was looked for.
        files: The files and folders to delete, under what they are, in the order to do so.
        models: The descriptions of models that have an erased value among their outputs.
        documents: The plan's specs and listings to delete.
        unsure: The checkpoints that stay, though the plan no longer says what they were given.
        concerned: Whether the folder had to do with those clips at all.
    """

    folder: Path
    erased: Erased
    files: dict[str, list[Path]]
    models: list[Path]
    documents: set[str]
    unsure: list[Path]
    concerned: bool


def find_traces(folder: Path, stores: list[Path], erasure: Erasure, is_home: bool) -> Traces:
    """Look through a working folder, and change nothing.

    Args:
        folder: The working folder.
        stores: The store, and its twin of frames.
        erasure: What is about to be erased from them.
        is_home: Whether the store is this folder's own.
    """
    erased = erased_in(folder, stores, erasure)
    lineage = Lineage(folder, stores, erased)
    # A folder that reads the store as a ready one may call it anything.
    datasets = stores[0].stem if is_home else None
    checkpoints = _checkpoints(folder)
    files = {
        "cached features": _features(folder, datasets, erased, lineage),
        "scores": list(_scores(folder, erased, lineage)),
        # A training that was given such a clip will never go on.
        "checkpoints": [file for job, file in checkpoints if lineage.is_touched(job)],
    }
    documents = lineage.traces()
    concerned = bool(erased.names) and (is_home or bool(documents) or any(files.values()))
    if not concerned:
        return Traces(folder, erased, {}, [], set(), [], concerned)
    stale = {job for job in _presenting_jobs(folder, lineage) if _is_stale(folder, job, lineage)}
    cheap = {
        "tables, figures and reports": _reports(folder, stale),
        "rehearsals, old caches and killed jobs": _leftovers(folder),
        "logs": _logs(folder, stale, lineage),
    }
    models = naming_values(folder, erased.values, lineage)
    unsure = [file for job, file in checkpoints if not lineage.specs_of(job)]
    # The cheap ones go first: in a folder with no plan, only the others say that it is concerned.
    return Traces(folder, erased, cheap | files, models, documents, unsure, concerned)


def remove_traces(traces: Traces) -> None:
    """Remove them. The plan goes last, so that a call after a kill finds what is left."""
    if not traces.concerned:
        return
    for description in traces.models:
        remove_values(description, traces.erased.values)
    for paths in traces.files.values():
        for path in paths:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
    plan.forget(traces.folder, traces.documents)


def _outputs(folder: Path, rule: str) -> Iterator[tuple[JobName, Path]]:
    place, ending = layout.COMPUTING_RULES[rule]
    for file in sorted((folder / place).glob(f"**/*{ending}")):
        yield JobName(rule, str(file.relative_to(folder / place)).removesuffix(ending)), file


def _features(folder: Path, dataset: str | None, erased: Erased, lineage: Lineage) -> list[Path]:
    """Return the files that have such a clip, after the vocabularies that were fitted to one.

    Where the plan has lost a file's job, it is looked at if it is of that `dataset`.
    """
    names = erased.names
    suspects = [
        (job, file)
        for job, file in _outputs(folder, "features")
        if lineage.is_touched(job)
        or (not lineage.is_clear(job) and dataset in (None, file.parent.name))
    ]
    holding = [file for _, file in suspects if names and _has_features_of(file, names)]
    vocabularies = [
        file
        for job, file in suspects
        if "-vocabulary-" in file.name
        and (lineage.is_touched(job) or any(x.parent == file.parent for x in holding))
    ]
    return list(dict.fromkeys([*vocabularies, *holding]))


def _has_features_of(path: Path, ids: set[str]) -> bool:
    """Keys are ids, or `PART/ID`. A file that cannot be read may hold anything."""
    try:
        file = safe_open(path, "numpy")
    except SafetensorError:
        return True
    skipped = json.loads((file.metadata() or {}).get("skipped", "{}"))
    return any(key in ids or key.partition("/")[2] in ids for key in [*file.keys(), *skipped])


def _scores(folder: Path, erased: Erased, lineage: Lineage) -> Iterator[Path]:
    names = erased.names | erased.values
    for rule in ("evaluate", "experiment", "measure"):
        for job, file in _outputs(folder, rule):
            is_ours = lineage.specs_of(job) or re.search(r"-[0-9a-f]{12}$", job.name)
            if not (names and is_ours) or lineage.is_clear(job):
                continue
            texts = _texts_of_result(file)
            if lineage.is_touched(job) if texts is None else not names.isdisjoint(texts):
                yield file


def _texts_of_result(path: Path) -> set[str] | None:
    """Return the ids and values that a result names, or None if it has no header to say so."""
    try:
        if path.suffix == ".json":
            return set(plan.texts_in(json.loads(path.read_bytes())))
        with np.load(path) as arrays:
            header = json.loads(arrays["header"].tobytes())
    except (KeyError, ValueError, EOFError, BadZipFile):
        return None
    if isinstance(header.get("classes"), dict):
        header["classes"] = [x for target, x in header["classes"].items() if target != LABEL]
    return set(plan.texts_in([header.get(key) for key in ("ids", "classes", "groups")]))


def _checkpoints(folder: Path) -> list[tuple[JobName, Path]]:
    found = sorted((folder / RUNS).glob(f"*/{CHECKPOINT}"))
    return [(JobName("train", file.parent.name), file) for file in found]


def _presenting_jobs(folder: Path, lineage: Lineage) -> set[JobName]:
    """Return the jobs that made tables, figures and reports. Other files there are the user's."""
    logs = [log.relative_to(folder) for log in (folder / layout.JOB_LOGS).glob("*/**/*.log")]
    for record in (folder / layout.SNAKEMAKE).glob("metadata/**/*"):
        with suppress(IsADirectoryError, ValueError):
            logs += map(Path, json.loads(record.read_bytes()).get("log") or [])
    own_logs = (log for log in logs if log.is_relative_to(layout.JOB_LOGS))
    jobs = {layout.job_of_log(log.relative_to(layout.JOB_LOGS)) for log in own_logs}
    for study in (folder / STUDIES).glob("*/"):
        for rule, name in (("table", "summary"), ("figure", "leakage"), ("html", "report")):
            jobs.add(JobName(rule, f"{STUDIES.name}/{study.name}/{name}"))
    return {job for job in (*jobs, *lineage.jobs) if job.rule in layout.PRESENTING_RULES}


def _files_of(folder: Path, job: JobName) -> list[Path]:
    files = [
        folder / RESULTS / f"{job.name}{ending}" for ending in layout.PRESENTING_RULES[job.rule]
    ]
    if job.rule == "html" and files[0].parent.parent == folder / STUDIES:
        files.append(files[0].with_name(_PSEUDONYMS))
    return [file for file in files if file.is_file()]


def _is_stale(folder: Path, job: JobName, lineage: Lineage) -> bool:
    """A file that is older than all of its job's specs was made by one that the plan has lost."""
    specs = [folder / path for path in lineage.specs_of(job) if (folder / path).exists()]
    if not (specs and lineage.is_clear(job)):
        return True
    planned = min(spec.stat().st_mtime_ns for spec in specs)
    return any(file.stat().st_mtime_ns < planned for file in _files_of(folder, job))


def _reports(folder: Path, stale: set[JobName]) -> list[Path]:
    files = sorted(file for job in stale for file in _files_of(folder, job))
    copies = []
    for name in layout.STUDY_COPIES if layout.is_a_study(folder) else ():
        originals = set((folder / STUDIES).glob(f"*/{name}")) - set(files)
        copy = folder / name
        if copy.is_file() and all(copy.read_bytes() != x.read_bytes() for x in originals):
            copies.append(copy)
    return [*copies, *files]


def _logs(folder: Path, stale: set[JobName], lineage: Lineage) -> list[Path]:
    """Sealing logs the warnings of a whole stream, whatever clips it was given."""
    logs = layout.snakemake_logs(folder)
    for log in sorted((folder / layout.JOB_LOGS).glob("*/**/*.log")):
        job = layout.job_of_log(log.relative_to(folder / layout.JOB_LOGS))
        knows_clips = job.rule in (*layout.COMPUTING_RULES, *layout.OTHER_CLIP_RULES)
        if job in stale or job.rule == "seal" or (knows_clips and not lineage.is_clear(job)):
            logs.append(log)
    return logs


def _leftovers(folder: Path) -> list[Path]:
    """Return what nothing reads: half-written files, rehearsals, and old caches of file names."""
    places = [FEATURES, layout.SPECS, layout.FINGERPRINTS, RUNS, STUDIES]
    places += [layout.COMPUTING_RULES[rule][0] for rule in ("experiment", "measure")]
    hidden = [file for place in places for file in (folder / place).glob("**/.*")]
    hidden += [*folder.glob(f"{RESULTS}/.*"), *folder.glob(f"{RESULTS}/*/.*")]
    found = [file for file in dict.fromkeys(hidden) if _PARTIAL.fullmatch(file.name)]
    found += [*folder.glob(f"{CACHE}/.doctor-*/"), *folder.glob(f"{RESULTS}/.doctor-*/")]
    for marker in folder.glob(f"*/{_REHEARSAL_MARKER}"):
        if is_held(marker.with_name(".lock")):
            raise InputError(f"a rehearsal is running in {marker.parent}")
        made = [marker.parent / name for name in _REHEARSAL_FILES]
        found += [path for path in made if path.exists()]
    # Fingerprints were once cached under their videos' paths, and now are under digests.
    caches = (folder / layout.FINGERPRINTS).glob("*.json")
    return [*found, *(cache for cache in caches if b"/" in cache.read_bytes())]
