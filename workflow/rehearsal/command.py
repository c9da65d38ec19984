"""Plan the full table, run a cut of it in a folder apart, and print the estimate."""

import os
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from motion.core.errors import InputError
from motion.core.files import read_yaml, write_text
from motion.core.layout import RESULTS
from motion.core.timings import VARIABLE
from workflow.commands.failures import RunError
from workflow.commands.runner import run_snakemake
from workflow.commands.worker import DEFAULT_CONFIG_FILES
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config, merged, read_user_config
from workflow.layouts.files import table_files
from workflow.layouts.table import TableLayout
from workflow.rehearsal import cuts, folders, printing
from workflow.rehearsal.clips import FullBenchmarks, choose_clips
from workflow.rehearsal.estimate import estimate_stages, estimate_stores
from workflow.rehearsal.jobs import plan_jobs
from workflow.rehearsal.paths import absolute_paths

FULL_TABLE = "table4"


def rehearse(
    profile: str | None, configfile: list[str], config: list[str], cores: int | None, folder: str
) -> None:
    """Run a rehearsal, and print and save its estimate.

    Args:
        profile: Snakemake's profile, or None to run on this machine.
        configfile: Files to read after the current folder's own.
        config: Words of the form `KEY=VALUE`, as after Snakemake's `--config`.
        cores: For Snakemake. None leaves it to the profile, or else takes all.
        folder: Where to work. It must be new, empty, or an earlier rehearsal's.
    """
    workdir = Path(folder).expanduser().resolve()
    folders.check_replaceable(workdir)
    profile = profile or os.environ.get("SNAKEMAKE_PROFILE")
    snakemake_options = _snakemake_options(workdir, profile, cores)

    files = [file for file in DEFAULT_CONFIG_FILES if file.exists()]
    files += map(Path, configfile)
    user_config = read_user_config(files, config)
    user_config = merged(user_config, absolute_paths(load_config(user_config)))
    full_config = load_config(user_config)
    on_slurm = bool(profile and shutil.which("sinfo"))
    n_gpus = int(settle_gpus(full_config.compute, on_slurm).gpus)
    size = cuts.ON_GPUS if n_gpus else cuts.ON_CPUS
    layout_file = table_files()[FULL_TABLE]
    layout = TableLayout.parse(read_yaml(layout_file), layout_file)

    print(f"Rehearsing Table 4 of the {full_config.preset} preset in {workdir}", flush=True)
    # In an empty folder no job counts as done, and the full plan cannot be run by mistake.
    with TemporaryDirectory() as empty, chdir(empty):
        benchmarks = FullBenchmarks(full_config)
        full_jobs = plan_jobs(full_config, layout, FULL_TABLE, benchmarks)
        choices = choose_clips(full_config, layout, benchmarks, size)
    print(printing.format_preamble(choices, size, n_gpus), flush=True)

    cut_user_config = merged(user_config, cuts.cut_config(full_config, choices, size))
    cut_layout = cuts.mark_as_rehearsal(layout)
    with folders.claim_and_empty(workdir), chdir(workdir):
        folders.write_workflow(cut_user_config, cut_layout)
        cut_jobs = plan_jobs(load_config(cut_user_config), cut_layout, folders.TABLE)
        _run_timed(workdir, snakemake_options)
        stages = estimate_stages(full_jobs, cut_jobs, folders.TIMINGS)
        store_bytes = estimate_stores(full_jobs, cut_jobs)
        estimate = printing.format_estimate(stages, store_bytes, len(cut_jobs), n_gpus)
        write_text(folders.ESTIMATE, estimate)
    print(f"\n{estimate}", end="")


def _snakemake_options(workdir: Path, profile: str | None, cores: int | None) -> list[str]:
    # These win over a profile's, which may name the real run's folder and config.
    options = ["--directory", str(workdir)]
    options += ["--snakefile", str(workdir / folders.SNAKEFILE)]
    options += ["--configfile", str(workdir / folders.CONFIG_FILE)]
    # A retry gets more memory, and would hide that config asks for too little.
    options += ["--retries", "0", "--keep-going"]
    if profile:
        options += ["--profile", os.path.abspath(profile) if os.path.exists(profile) else profile]
    if cores or not profile:
        options += ["--cores", str(cores or "all")]
    return options


def _run_timed(workdir: Path, snakemake_options: list[str]) -> None:
    """Build the rehearsal's table, with each job recording its pace."""
    os.environ[VARIABLE] = str(workdir / folders.TIMINGS)
    try:
        run_snakemake(str(RESULTS / f"{folders.TABLE}.csv"), *snakemake_options)
    except RunError as error:
        if not error.failed:
            raise
        raise InputError(printing.format_failures(error.failed)) from None
