"""Find the tables, figures, reports and logs that may show an erased clip.

They cannot be searched, since they may picture a clip or spell its name otherwise. So each goes
unless the plan shows that it is clean. Files that no job made are the user's, and stay.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from motion.core.layout import (
    COMPUTING_RULES,
    JOB_LOGS,
    OTHER_CLIP_RULES,
    PRESENTING_RULES,
    RESULTS,
    SNAKEMAKE,
    STUDIES,
    STUDY_COPIES,
    JobName,
    is_a_study,
    job_of_log,
    snakemake_logs,
)
from motion.workdir.traces.lineage import Lineage

_PSEUDONYMS = "pseudonyms.csv"  # a study's report writes it
# The jobs of any study, by rule. Only earlier releases drew the figure, but it may still lie there.
_STUDY_JOBS = [
    ("table", "summary"),
    ("table", "accuracy"),
    ("figure", "leakage"),
    ("html", "report"),
]


def find_suspect_jobs(folder: Path, lineage: Lineage) -> set[JobName]:
    """Return the jobs whose tables, figures or reports the plan cannot vouch for."""
    jobs = {*lineage.jobs, *_logged_jobs(folder)}
    for study in (folder / STUDIES).glob("*/"):
        for rule, name in _STUDY_JOBS:
            jobs.add(JobName(rule, f"{STUDIES.name}/{study.name}/{name}"))
    presenting = [job for job in jobs if job.rule in PRESENTING_RULES]
    return {job for job in presenting if _is_suspect(folder, job, lineage)}


def find_reports(folder: Path, suspect_jobs: set[JobName]) -> list[Path]:
    """Return the copies at the top of a study's folder that must go, and then those jobs' files."""
    files: list[Path] = []
    for job in suspect_jobs:
        files += _existing_outputs(folder, job)
    files.sort()
    if not is_a_study(folder):
        return files

    copies = []
    for name in STUDY_COPIES:
        copy = folder / name
        if not copy.is_file():
            continue
        clean_originals = set((folder / STUDIES).glob(f"*/{name}")).difference(files)
        if not any(copy.read_bytes() == original.read_bytes() for original in clean_originals):
            copies.append(copy)
    return [*copies, *files]


def find_logs(folder: Path, suspect_jobs: set[JobName], lineage: Lineage) -> list[Path]:
    """Return Snakemake's and Slurm's logs, and those of the jobs that may name an erased clip."""
    logs = snakemake_logs(folder)
    for log in _job_logs(folder):
        job = job_of_log(log.relative_to(folder / JOB_LOGS))
        is_given_clips = job.rule in COMPUTING_RULES or job.rule in OTHER_CLIP_RULES
        may_name_one = is_given_clips and not lineage.is_clean(job)
        # Sealing logs the warnings of a whole stream, whatever clips it was given.
        if may_name_one or job in suspect_jobs or job.rule == "seal":
            logs.append(log)
    return logs


def _is_suspect(folder: Path, job: JobName, lineage: Lineage) -> bool:
    specs = [folder / path for path in lineage.specs_of(job) if (folder / path).exists()]
    if not specs or not lineage.is_clean(job):
        return True
    # A file that is older than all of its job's specs was made by a spec that the plan has lost.
    first_planned = min(spec.stat().st_mtime_ns for spec in specs)
    return any(file.stat().st_mtime_ns < first_planned for file in _existing_outputs(folder, job))


def _existing_outputs(folder: Path, job: JobName) -> list[Path]:
    stem = folder / RESULTS / job.name
    files = [Path(f"{stem}{ending}") for ending in PRESENTING_RULES[job.rule]]
    is_of_a_study = stem.parent.parent == folder / STUDIES
    if job.rule == "html" and is_of_a_study:
        files.append(stem.with_name(_PSEUDONYMS))
    return [file for file in files if file.is_file()]


def _job_logs(folder: Path) -> list[Path]:
    return sorted((folder / JOB_LOGS).glob("*/**/*.log"))


def _logged_jobs(folder: Path) -> Iterator[JobName]:
    """Yield the jobs that have run, by their logs or by Snakemake's records. They need no plan."""
    logs = [log.relative_to(folder) for log in _job_logs(folder)]
    for path in (folder / SNAKEMAKE).glob("metadata/**/*"):
        try:
            record = json.loads(path.read_bytes())
        except (IsADirectoryError, ValueError):
            continue
        logs += [Path(log) for log in record.get("log") or []]
    for log in logs:
        if log.is_relative_to(JOB_LOGS):
            yield job_of_log(log.relative_to(JOB_LOGS))
