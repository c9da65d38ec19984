"""Clusters that one node cannot play. Slurm's commands are stand-ins here."""

import re
import shlex
import subprocess

import pytest

from tests.commands import stand_in
from tests.projects import LAB, command, run, write_lab
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT

PROFILE = ["--profile", PROJECT / "slurm", "--slurm-init-seconds-before-status-checks=1"]
PATCHED = "from workflow.rules.workarounds import correct_snakemake\ncorrect_snakemake()\n"
# A job's first submission gets the state that it is named after. Any later one succeeds.
SBATCH = r"""
[[ $* =~ wildcards_([A-Z_a-z]+) ]]; name=${BASH_REMATCH[1]}
[[ $* == *--exclude* ]] && exit 1
exec 9>lock; flock 9
echo $name >>submitted; id=$(wc -l <submitted); state=COMPLETED
(( $(grep -cx $name submitted) > 1 )) || state=${name/_by/ by 1000}
[[ $name == PREEMPTED && $(grep -cx $name submitted) -lt 3 ]] && state=PREEMPTED
[[ $state == @(COMPLETED|forgotten|requeued) ]] && touch $name.out
[[ $state == forgotten* ]] || echo "$id|${state/requeued/PREEMPTED}" >>states
[[ $state == requeued ]] && echo $id >requeued
echo $id
"""
STATES = "[[ -e asked ]] || { touch asked; exit 1; }; cat states"  # the first query fails
SQUEUE = rf"""
[[ $* == *--jobs* ]] || {{ {STATES}; exit; }}
id=${{@: -1}}
[[ $id == $(<requeued) ]] && {{ echo "$id|COMPLETED" >>states; echo PENDING; exit; }}
grep "^$id|" states | cut -d'|' -f2 | grep . || {{ echo 'Invalid job id specified' >&2; exit 1; }}
"""
FAILURES = """BOOT_FAIL CANCELLED CANCELLED_by DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY TIMEOUT
    forgotten_and_failed""".split()


@pytest.mark.slow
def test_every_final_state_ends_a_job_and_pre_emption_uses_up_no_retry(folder, monkeypatch):
    stand_in(
        folder, monkeypatch, sbatch=SBATCH, squeue=SQUEUE, sacct="[[ $1 == -j ]] && echo node1"
    )
    (folder / "Snakefile").write_text(PATCHED + 'rule job:\n output: "{x}.out"\n shell: "false"\n')
    wanted = dict.fromkeys(FAILURES, 2) | {"PREEMPTED": 3, "forgotten": 1, "requeued": 1}
    options = ["--retries=1", "--latency-wait=0", "--scheduler=greedy"]
    targets = [f"{name}.out" for name in wanted]
    output = run("timeout", "-sKILL", 200, "snakemake", *targets, *PROFILE, *options, cwd=folder)
    submitted = (folder / "submitted").read_text().split()
    assert {name: submitted.count(name) for name in wanted} == wanted
    assert "ended as NODE_FAIL" in output


@pytest.mark.slow
def test_a_training_job_asks_for_one_node_of_the_gpu_partition_with_the_sites_options(
    folder, monkeypatch
):
    record = 'printf "%q " "$@" >asked; echo "$SLURM_CONF $MOTIONLAB_SUBMITTED_GPUS" >told; exit 1'
    stand_in(write_lab(folder), monkeypatch, sbatch=record)
    monkeypatch.setenv("SLURM_JOB_ID", "1")  # as when Snakemake itself is a job
    monkeypatch.setenv("SLURM_CONF", "/site.conf")
    compute = {
        "gpus": 2,
        "gpu_type": "a100-80gb",
        "constraint": "ib&(a|b)",
        "sbatch": "--gres=scratch:10G --comment 'it; $(touch run)'",
        "gpu_sbatch": ["--qos=gpu"],
    }
    config = merged(LAB, {"compute": compute, "roles": {"pretraining": "none"}})
    call = command(folder, config, "results/leak.csv", *PROFILE, "--retries=0")
    plan = run(*call["args"], "--dry-run", cwd=folder)
    assert "slurm_partition=gpu" in plan

    # Let extraction seem done, so that the training job is the first to be submitted.
    for receipt in re.findall(r"output: (\S+/\.work/\S+)", plan):
        (folder / receipt).parent.mkdir(parents=True, exist_ok=True)
        (folder / receipt).write_text('{"footage": "", "content": "", "version": "", "after": []}')
    model = re.search(r"output: (results/runs/\S+safetensors)", plan)[1]
    call["args"][call["args"].index("results/leak.csv")] = model
    call["args"] += ["--allowed-rules", "train"]
    output = subprocess.run(**call).stdout
    assert (folder / "told").exists(), output
    words = shlex.split((folder / "asked").read_text())
    assert {"--nodes=1", "--gpus=a100-80gb:2", "--gres=scratch:10G", "--qos=gpu"} <= set(words)
    assert words[words.index("-p") + 1] == "gpu"
    assert words[words.index("-C") + 1] == "ib&(a|b)"
    assert "it; $(touch run)" in words
    assert (folder / "told").read_text().split() == ["/site.conf", "2"]


@pytest.mark.slow
def test_a_jobs_step_is_told_where_slurm_is(folder, monkeypatch):
    stand_in(folder, monkeypatch, srun='echo "$SLURM_CONF $SLURM_NTASKS" >a.out')
    (folder / "Snakefile").write_text(PATCHED + 'rule job:\n output: "a.out"\n shell: "false"\n')
    step = ["snakemake", "--executor=slurm-jobstep", "--jobs=1"]
    run(*step, cwd=folder, SLURM_CONF="/site.conf", SLURM_NTASKS="2")
    assert (folder / "a.out").read_text().split() == ["/site.conf"]
