"""Check the jobs against the limits of the user's account and QOS.

Slurm accepts a job that is past such a time limit, and the job then waits for ever.
"""

import getpass
import re
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError
from motion.core.files import read_yaml
from workflow.config.site import Compute
from workflow.doctor.findings import Finding, Findings
from workflow.doctor.requests import PartitionRequests
from workflow.jobs import slurm

PROFILE = Path("slurm/config.yaml")


class Limits(NamedTuple):
    """What an account or a QOS allows. None means that it sets no such limit."""

    owner: str
    minutes: int | None
    queued_jobs: int | None


class Accounting(NamedTuple):
    """What Slurm's accounting database says of this user."""

    default_account: str
    account_limits: dict[str, Limits]  # for each of the user's accounts
    default_qos: dict[str, str]  # likewise
    qos_limits: dict[str, Limits]


def check_account(compute: Compute, partition: str, requests: PartitionRequests) -> Findings:
    """Check that the jobs' account exists, and that it allows their time and their number."""
    try:
        accounting = _read_accounting()
    except InputError as error:
        if compute.account and not _sshare_answers():
            yield Finding("problem", f"{error}. Snakemake would stop too: remove compute.account.")
        elif "accounting_storage" not in str(error):  # a cluster with no database has no limits
            yield Finding("warning", f"{error}. Ask your site for its limits on time and jobs.")
        return

    # These are read from the command, since the site's own options may name them too.
    command = " ".join(requests.first_attempts[0].sbatch_command())
    chosen = dict(re.findall(r"--(account|qos)[= ](\S+)", command))
    account = chosen.get("account", accounting.default_account).lower()
    if account not in accounting.account_limits:
        if accounting.account_limits and "account" in chosen:
            known = ", ".join(sorted(accounting.account_limits))
            text = f"you have no account {account}. Set compute.account: {known}."
            yield Finding("problem", text)
        return

    # Of the partition's QOS, the job's QOS and the account, the first that sets a limit decides it.
    description = slurm.ask("scontrol", "--all", "show", "partition", partition)
    qos_names = re.findall(r"\bQoS=(\S+)", description)
    qos_names.append(chosen.get("qos", accounting.default_qos[account]))
    ranked = [accounting.qos_limits[name] for name in qos_names if name in accounting.qos_limits]
    ranked.append(accounting.account_limits[account])
    for limits in ranked:
        if limits.minutes:
            yield from requests.check_limit("runtime", limits.minutes, limits.owner)
            break
    for limits in ranked:
        if limits.queued_jobs is not None:
            yield from _check_queued_jobs(limits.queued_jobs, limits.owner)
            break


def _check_queued_jobs(limit: int, owner: str) -> Findings:
    """Hold the profile's `jobs`, which may be the word `unlimited`, against a limit."""
    if not PROFILE.exists():
        return
    profile = read_yaml(PROFILE) or {}
    jobs = str(profile.get("jobs", 0))
    if not jobs.isdecimal() or int(jobs) > limit:
        text = f"{owner} may queue {limit} jobs, not {jobs}. Lower `jobs` in {PROFILE}."
        yield Finding("warning", text)


def _read_accounting() -> Accounting:
    user = getpass.getuser()
    account_limits: dict[str, Limits] = {}
    default_qos: dict[str, str] = {}
    associations = _show("assoc", f"user={user}", columns="account,maxwall,maxsubmit,defaultqos")
    for account, max_wall, max_submit, qos in associations:
        account_limits.setdefault(account, _parse_limits(account, max_wall, max_submit))
        default_qos.setdefault(account, qos or "normal")

    qos_limits = {
        name: _parse_limits(f"the QOS {name}", max_wall, max_submit)
        for name, max_wall, max_submit in _show("qos", columns="name,maxwall,maxsubmitpu")
    }
    users = _show("user", user, columns="defaultaccount")
    default_account = users[0][0] if users else ""
    return Accounting(default_account, account_limits, default_qos, qos_limits)


def _parse_limits(owner: str, max_wall: str, max_submit: str) -> Limits:
    queued_jobs = int(max_submit) if max_submit.isdecimal() else None
    return Limits(owner, slurm.parse_minutes(max_wall), queued_jobs)


def _show(*query: str, columns: str) -> list[list[str]]:
    """Return the rows of `sacctmgr show`. Any other line, such as a site's notice, is left out."""
    answer = slurm.ask("sacctmgr", "-nP", "show", *query, f"format={columns}")
    rows = [line.split("|") for line in answer.splitlines()]
    return [row for row in rows if len(row) == len(columns.split(","))]


def _sshare_answers() -> bool:
    """Snakemake's plugin checks an account with `sacctmgr`, and if that fails with `sshare`."""
    try:
        slurm.ask("sshare", "-U")
    except InputError:
        return False
    return True
