"""Plan the full table, run a cut of it in a folder apart, and print the estimate."""

import json
import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from motion.cli.arguments import print_any_text
from motion.core.errors import InputError, one_line_errors
from motion.core.files import read_yaml, write_text
from motion.core.interrupts import quiet_interrupts, take_interrupts
from motion.core.timings import VARIABLE
from workflow.commands.progress import LOG, FailedJob, RunError, last_error, run_snakemake
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config, merged, read_user_config
from workflow.jobs.graph import RESULTS
from workflow.layouts.files import table_files
from workflow.layouts.table import TableLayout
from workflow.rehearsal import cuts, folders, printing
from workflow.rehearsal.clips import FullBenchmarks, choose_clips
from workflow.rehearsal.estimate import estimate_stages, estimate_stores
from workflow.rehearsal.jobs import plan_jobs

TABLE = "table4"
# What the Snakefile reads in a clone, and in the folder of `motion init`.
USUAL_FILES = [Path("config/config.yaml"), Path("config.yaml")]


def rehearse(
    profile: str | None, configfile: list[str], config: list[str], cores: int | None, folder: str
) -> None:
    """Do all that `motion rehearse` does. The arguments are its options."""
    place = Path(folder).expanduser().resolve()
    folders.check_ours(place)
    profile = profile or os.environ.get("SNAKEMAKE_PROFILE")
    options = _snakemake_options(place, profile, cores)

    files = [*filter(Path.exists, USUAL_FILES), *map(Path, configfile)]
    user = read_user_config(files, config)
    user = merged(user, folders.absolute_paths(load_config(user)))
    full_config = load_config(user)
    on_slurm = bool(profile and shutil.which("sinfo"))
    gpus = int(settle_gpus(full_config.compute, on_slurm).gpus)
    size = cuts.ON_GPUS if gpus else cuts.ON_CPUS
    layout_file = table_files()[TABLE]
    layout = TableLayout.parse(read_yaml(layout_file), layout_file)

    print(f"Rehearsing Table 4 of the {full_config.preset} preset in {place}", flush=True)
    # In an empty folder no job counts as done, and the full plan cannot be run by mistake.
    with TemporaryDirectory() as empty, chdir(empty):
        benchmarks = FullBenchmarks(full_config)
        full_jobs = plan_jobs(full_config, layout, TABLE, benchmarks)
        choices = choose_clips(full_config, layout, benchmarks, size)
    print(*printing.preamble(choices, size, gpus), "", sep="\n", flush=True)

    cut_user = merged(user, cuts.cut_config(full_config, choices, size))
    cut_layout = cuts.marked(layout)
    with folders.emptied(place), chdir(place):
        folders.write_workflow(cut_user, cut_layout)
        cut_jobs = plan_jobs(load_config(cut_user), cut_layout, folders.TABLE)
        os.environ[VARIABLE] = str(place / folders.TIMINGS)
        try:
            run_snakemake(str(RESULTS / f"{folders.TABLE}.csv"), *options)
        except RunError as error:
            raise InputError(_failures(error.failed) if error.failed else error) from None
        stages = estimate_stages(full_jobs, cut_jobs, folders.TIMINGS)
        stores = estimate_stores(full_jobs, cut_jobs)
        report = printing.report(stages, stores, len(cut_jobs), gpus)
        write_text(folders.ESTIMATE, report)
    print(f"\n{report}", end="")


def _snakemake_options(place: Path, profile: str | None, cores: int | None) -> list[str]:
    """These win over a profile's, which may name the real run's folder and config."""
    options = ["--directory", str(place), "--snakefile", str(place / folders.SNAKEFILE)]
    options += ["--configfile", str(place / folders.SETTINGS)]
    # A retry gets more memory, and would hide that config asks for too little.
    options += ["--retries", "0", "--keep-going"]
    if profile:
        options += ["--profile", os.path.abspath(profile) if os.path.exists(profile) else profile]
    if cores or not profile:
        options += ["--cores", str(cores or "all")]
    return options


def _failures(failed: list[FailedJob]) -> str:
    """Name each job that failed, with its cause and its logs.

    Snakemake reports all the jobs of a failed group. Those whose own log has no error are left
    out, unless that leaves none of their rule.
    """
    at_fault = [job for job in failed if _error_in(job.logs[0])]
    explained = {job.rule for job in at_fault}
    at_fault += [job for job in failed if job.rule not in explained]
    lines = [f"the rehearsal failed. Snakemake's log is {LOG.absolute()}"]
    for job in at_fault:
        name = job.logs[0].relative_to(LOG.parent / job.rule).with_suffix("")
        causes = [cause for cause in map(_error_in, job.logs) if cause]
        lines.append(f"{job.rule} {name}: {causes[0] if causes else 'it gave no reason'}.")
        lines += [f"  log: {log.absolute()}" for log in job.logs if log.exists()]
    return "\n".join(lines)


def _error_in(log: Path) -> str | None:
    return last_error(log.read_text("utf-8", "replace")) if log.exists() else None


if __name__ == "__main__":
    print_any_text()
    with quiet_interrupts("interrupted"), one_line_errors():
        take_interrupts()
        rehearse(**json.loads(sys.argv.pop()))  # Snakemake logs its arguments, which may be secret
