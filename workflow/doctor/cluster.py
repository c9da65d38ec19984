"""Check config against Slurm's partitions, accounts and limits."""

import getpass
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from motion.core.errors import InputError
from motion.core.files import read_yaml
from workflow.config.gpus import gpu_partition
from workflow.config.resources import GROUP_SIZE, rule_resources
from workflow.config.schema import Compute, Config
from workflow.doctor.findings import Finding, Findings
from workflow.jobs import slurm
from workflow.jobs.patterns import RULES

PROFILE, ATTEMPTS = Path("slurm/config.yaml"), 3
_OPTIONS = {
    "slurm_account": "account",
    "slurm_partition": "partition",
    "qos": "qos",
    "constraint": "constraint",
    "nodes": "nodes",
    "runtime": "time",
    "mem_mb": "mem",
    "threads": "cpus-per-task",
}
_UNITS = {"runtime": "minutes", "mem_mb": "MB"}
_KEYS = {  # a word in sbatch's refusal, and the key to change
    "account": "account",
    "qos": "qos",
    "feature": "constraint",
    "option": "sbatch",
    "reservation": "sbatch",
    "gres": "gpu_type",
}

Request = dict[str, Any]


def request(config: Config, rule: str, gpus: int, attempt: int) -> Request:
    """Return what a job of a rule asks of Slurm, with the others of its group."""
    asked = rule_resources(config, rule, gpus, attempt)
    asked["runtime"] *= GROUP_SIZE if RULES[rule].grouped else 1
    return asked | {"rule": rule, "threads": config.resources[rule].threads * max(gpus, 1)}


def sbatch(asked: Request) -> list[str]:
    options = [f"--{option}={asked[key]}" for key, option in _OPTIONS.items() if asked.get(key)]
    if asked["gpu"]:
        options.append("--gpus=" + ":".join(filter(None, [asked["gpu_model"], str(asked["gpu"])])))
    return ["sbatch", *options, *shlex.split(asked["sbatch"] or "")]


def check_cluster(config: Config, jobs: Iterable[tuple[str, int]]) -> Findings:
    """`jobs` are the rules that are submitted, each with its number of GPUs."""
    known, compute = slurm.nodes(hidden=True), config.compute
    if compute.gpus:
        gpu_partition(compute, int(compute.gpus), known)
    for key, on_gpu in (("partition", False), ("gpu_partition", True)):
        if not (own := sorted(job for job in jobs if bool(job[1]) == on_gpu)):
            continue
        first, last = ([request(config, *job, n) for job in own] for n in (1, ATTEMPTS))
        name = first[0]["slurm_partition"]
        nodes = [x for x in slurm.named(known, name) if x.gpus_of(compute.gpu_type) or not on_gpu]
        if not (nodes := [x for x in nodes if x.is_up]):
            others = ", ".join(sorted({x.partition for x in known if x.is_up}))
            what = f"partition {name}" if name else "default partition"
            yield Finding("problem", f"there is no open {what}. Set compute.{key} to: {others}.")
            continue
        faults = [*_too_large(nodes, first, last), *_past_limits(compute, nodes, first, last)]
        if all(fault.level != "problem" for fault in faults):
            faults += _refused(first)
        rules = ", ".join(rule for rule, _ in own)
        yield from faults or [Finding("ok", f"{name or nodes[0].partition} takes {rules}")]


def _too_large(nodes: list[slurm.Nodes], first: list[Request], last: list[Request]) -> Findings:
    where = f"the partition {nodes[0].partition}"
    if all(limits := [x.minutes or 0 for x in nodes]):
        yield from _above(max(limits), "runtime", where, first, last)
    yield from _above(max(x.mem_mb for x in nodes), "mem_mb", where, first, last)
    cpus = max(x.cpus for x in nodes)
    for asked in (each for each in first if each["threads"] > cpus):
        key, most = f"resources.{asked['rule']}.threads", cpus // max(asked["gpu"], 1)
        yield Finding("problem", f"{where} has {cpus} CPUs a node. Set {key} to {most} or less.")


def _above(limit: int, key: str, whose: str, first: list[Request], last: list[Request]) -> Findings:
    cure, unit = f"Set compute.max_{key} to {limit} or less.", _UNITS[key]
    for level, who, requests in (("problem", "", first), ("warning", "a retry of ", last)):
        if (most := max(requests, key=lambda asked: asked[key]))[key] > limit:
            text = f"{who}{most['rule']} asks for {most[key]} {unit}, but {whose} allows {limit}."
            yield Finding(level, f"{text} {cure}")  # type: ignore[arg-type]
            return


def _past_limits(
    compute: Compute, nodes: list[slurm.Nodes], first: list[Request], last: list[Request]
) -> Findings:
    """A job past its account's or QOS's time limit is accepted, and then waits for ever."""
    said = dict(re.findall(r"--(account|qos)[= ](\S+)", " ".join(sbatch(first[0]))))
    try:
        own = _accounts(
            "assoc", f"user={getpass.getuser()}", "account,maxwall,maxsubmit,defaultqos"
        )
        by_qos = {row[0]: row for row in _accounts("qos", "name,maxwall,maxsubmitpu")}
        usual = _accounts("user", getpass.getuser(), "defaultaccount")
    except InputError as error:
        if compute.account and not _has_shares():
            yield Finding("problem", f"{error}. Snakemake would stop too: remove compute.account.")
        elif "accounting_storage" not in str(error):
            yield Finding("warning", f"{error}. Ask your site for its limits on time and jobs.")
        return
    account = said.get("account", usual[0][0] if usual else "").lower()
    if not (mine := [row for row in own if row[0] == account]):
        if own and "account" in said:
            known = ", ".join(sorted({row[0] for row in own}))
            yield Finding(
                "problem", f"you have no account {account}. Set compute.account: {known}."
            )
        return
    partition = slurm.ask("scontrol", "--all", "show", "partition", nodes[0].partition)
    names = [*re.findall(r"\bQoS=(\S+)", partition), said.get("qos", mine[0][3] or "normal")]
    # The first of these that sets a limit decides it.
    rows = [(f"the QOS {x}", by_qos[x]) for x in names if x in by_qos] + [(account, mine[0])]
    for owner, limit in [(x, n) for x, row in rows if (n := slurm.minutes(row[1]))][:1]:
        yield from _above(limit, "runtime", owner, first, last)
    jobs = str((read_yaml(PROFILE) or {}).get("jobs", 0)) if PROFILE.exists() else "0"
    for owner, most in [(x, int(row[2])) for x, row in rows if row[2].isdecimal()][:1]:
        if not jobs.isdecimal() or int(jobs) > most:
            text = f"{owner} may queue {most} jobs, not {jobs}. Lower `jobs` in {PROFILE}."
            yield Finding("warning", text)


def _accounts(*what: str) -> list[list[str]]:
    said = slurm.ask("sacctmgr", "-nP", "show", *what[:-1], f"format={what[-1]}")
    return [line.split("|") for line in said.splitlines()]


def _has_shares() -> bool:
    """Snakemake's plugin checks an account with `sacctmgr`, or else with this."""
    with suppress(InputError):
        slurm.ask("sshare", "-U")
        return True
    return False


def _refused(requests: list[Request]) -> Findings:
    """Slurm itself judges each kind of job. Nothing is submitted."""
    for command, asked in {tuple(sbatch(asked)): asked for asked in requests}.items():
        try:
            slurm.ask(*command, "--test-only", "--wrap=true")
        except InputError as error:
            keys = [f"compute.{key}" for word, key in _KEYS.items() if word in str(error).lower()]
            cure = keys[0] if keys else f"compute or resources.{asked['rule']}"
            yield Finding("problem", f"{error}. Correct {cure}. It was: {shlex.join(command)}")
            return
