"""Read config as Snakemake would in this folder, and run every check."""

from pathlib import Path

from motion.core.errors import InputError
from motion.core.layout import STUDY_OPTIONS
from workflow.commands.worker import DEFAULT_CONFIG_FILES
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config, read_user_config
from workflow.config.resources import rule_gpus
from workflow.config.schema import Config
from workflow.doctor.cluster import JobKind, check_cluster
from workflow.doctor.disk import check_disk, output_folders
from workflow.doctor.findings import Finding, Findings, print_findings
from workflow.doctor.gpus import check_cudnn, check_torch
from workflow.doctor.inputs import REPORT, PlannedRun
from workflow.doctor.locks import check_locks
from workflow.doctor.node import NodeSpec, check_node
from workflow.doctor.requests import JobRequest
from workflow.doctor.weights import check_weights
from workflow.jobs import slurm
from workflow.jobs.patterns import RULES


def doctor(targets: list[str], configfile: list[str], config: list[str], submit: bool) -> None:
    """Print the findings of all checks.

    Args:
        targets: Files to make. With none, it is this folder's study, or else the whole report.
        configfile: Files to read after the folder's own.
        config: Words of the form `KEY=VALUE`, as after Snakemake's `--config`.
        submit: Whether to check a compute node too.

    Raises:
        InputError: If any finding is a problem.
    """
    files = [file for file in (*DEFAULT_CONFIG_FILES, STUDY_OPTIONS) if file.exists()]
    files += map(Path, configfile)
    settings = load_config(read_user_config(files, config))
    file_names = ", ".join(map(str, files)) or "no file, since this is no working folder"
    print_findings("config", [Finding("ok", f"the {settings.preset} preset, and {file_names}")])

    planned = PlannedRun(settings, targets or _default_targets(settings))
    folders = output_folders()
    n_problems = print_findings("locks", check_locks(folders))
    n_problems += print_findings("datasets", planned.check_datasets())
    if planned.graph.jobs:
        n_problems += print_findings("disk", check_disk(folders, planned.new_bytes))
        n_problems += print_findings("weights", check_weights(planned))
    n_problems += print_findings("compute", _check_compute(planned, submit, folders))
    if n_problems:
        raise InputError(f"{n_problems} problem(s) would stop a run, and may hide others")


def _default_targets(config: Config) -> list[str]:
    if STUDY_OPTIONS.exists() and config.studies:
        return [f"results/studies/{name}/summary.csv" for name in config.studies]
    return [REPORT]


def _check_compute(planned: PlannedRun, submit: bool, folders: list[Path]) -> Findings:
    """Check the GPUs, then the cluster, and with `submit` one of its nodes."""
    site = planned.config.compute
    names_cluster = bool(site.account or site.partition or site.gpu_partition)
    on_slurm = submit or names_cluster or slurm.is_cluster()
    config = planned.config.model_copy(update={"compute": settle_gpus(site, on_slurm)})
    n_gpus = int(config.compute.gpus)

    yield from check_torch(n_gpus, here=not on_slurm)
    if n_gpus:
        yield from check_cudnn()
        yield from planned.check_batches(n_gpus)
    if not on_slurm:
        yield Finding("ok", "there is no Slurm here, so jobs run on this machine")
        return

    cluster_findings = list(check_cluster(config, _submitted_kinds(planned, config)))
    yield from cluster_findings
    if not submit:
        return
    if any(finding.level == "problem" for finding in cluster_findings):
        yield Finding("warning", "no job was submitted. Correct the above first.")
        return
    spec = NodeSpec(gpus=n_gpus, footage=planned.footage(), stores=planned.ready_stores())
    yield from check_node(JobRequest.for_rule(config, "train", n_gpus), spec, folders)


def _submitted_kinds(planned: PlannedRun, config: Config) -> set[JobKind]:
    """Return the kinds of job that go to the cluster."""
    # These two are checked even if no target could be planned.
    kinds = {JobKind("extract", 0), JobKind("train", rule_gpus(config, "train"))}
    for (rule, _), job in planned.graph.jobs.items():
        if not RULES[rule].local:
            kinds.add(JobKind(rule, rule_gpus(config, rule) if job.gpu else 0))
    return kinds
