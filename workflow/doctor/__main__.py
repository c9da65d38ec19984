"""Read config as Snakemake would in this folder, and run every check."""

import json
import sys
from pathlib import Path

from motion.cli.arguments import print_any_text
from motion.core.errors import InputError, one_line_errors
from motion.core.interrupts import quiet_interrupts, take_interrupts
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config, read_user_config
from workflow.config.resources import rule_gpus
from workflow.doctor import cluster, machine, node
from workflow.doctor.findings import Finding, Findings, show
from workflow.doctor.inputs import PlannedRun, nearest
from workflow.doctor.weights import check_weights
from workflow.jobs import slurm
from workflow.jobs.graph import CACHE, RESULTS
from workflow.jobs.patterns import RULES

# What the Snakefile reads in a clone, and in the folders of `motion init` and `motion study`.
USUAL = [Path("config/config.yaml"), Path("config.yaml"), STUDY := Path("study.yaml")]


def doctor(targets: list[str], configfile: list[str], config: list[str], submit: bool) -> int:
    """Return the number of problems."""
    files = [*filter(Path.exists, USUAL), *map(Path, configfile)]
    if missing := [file for file in files if not file.is_file()]:
        raise InputError(f"--configfile: {missing[0]} is no file")
    settings = load_config(read_user_config(files, config))
    read = ", ".join(map(str, files)) or "no file, since this is no working folder"
    show("config", [Finding("ok", f"the {settings.preset} preset, and {read}")])
    studies = [f"results/studies/{name}/summary.csv" for name in settings.studies if STUDY.exists()]
    planned = PlannedRun(settings, targets or studies or ["results/report.html"])
    folders = list({x.stat().st_dev: x for x in map(nearest, (CACHE, RESULTS))}.values())
    problems = show("locks", machine.check_locks(folders))
    problems += show("datasets", planned.check_datasets())
    if planned.graph.jobs:
        problems += show("disk", planned.check_disk(folders))
        problems += show("weights", check_weights(planned))
    return problems + show("compute", _check_compute(planned, submit, folders))


def _check_compute(planned: PlannedRun, submit: bool, folders: list[Path]) -> Findings:
    site = planned.config.compute
    on_slurm = submit or any((site.account, site.partition, site.gpu_partition)) or slurm.is_here()
    compute = settle_gpus(site, on_slurm)
    config, gpus = planned.config.model_copy(update={"compute": compute}), int(compute.gpus)
    yield from machine.check_torch(gpus, here=not on_slurm)
    if gpus:
        yield from machine.check_cudnn()
    yield from planned.check_batches(gpus)
    if not on_slurm:
        yield Finding("ok", "there is no Slurm here, so jobs run on this machine")
        return
    kinds = {(rule, job.gpu) for (rule, _), job in planned.graph.jobs.items()}
    kinds |= {("extract", False), ("train", True)}  # even if no target could be planned
    jobs = {(rule, gpu * rule_gpus(config, rule)) for rule, gpu in kinds if not RULES[rule].local}
    yield from (found := list(cluster.check_cluster(config, jobs)))
    if submit and any(finding.level == "problem" for finding in found):
        yield Finding("warning", "no job was submitted. Correct the above first.")
    elif submit:
        stores = {x: at for x in planned.datasets if (at := config.datasets[x].store)}
        spec = node.NodeSpec(gpus=gpus, held=[], footage=planned.footage(), stores=stores)
        yield from node.check_node(cluster.request(config, "train", gpus, 1), spec, folders)


if __name__ == "__main__":
    print_any_text()
    with quiet_interrupts("interrupted"), one_line_errors():
        take_interrupts()
        if count := doctor(**json.loads(sys.argv[1])):
            raise InputError(f"{count} problem(s) would stop a run, and may hide others")
