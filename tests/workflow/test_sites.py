"""Clusters that one node cannot play. Slurm's commands are stand-ins here."""

import re
import shlex
import subprocess

import pytest

from motion import InputError
from tests.commands import PARTITIONS, stand_in
from tests.projects import LAB, command, run, write_lab
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config, merged
from workflow.jobs import slurm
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
    said = run("timeout", "-sKILL", 200, "snakemake", *targets, *PROFILE, *options, cwd=folder)
    submitted = (folder / "submitted").read_text().split()
    assert {name: submitted.count(name) for name in wanted} == wanted
    assert "ended as NODE_FAIL" in said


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
    for receipt in re.findall(r"output: (\S+/\.work/\S+)", plan):
        (folder / receipt).parent.mkdir(parents=True, exist_ok=True)
        (folder / receipt).write_text('{"footage": "", "content": "", "version": "", "after": []}')
    (model, *_) = re.findall(r"output: (results/runs/\S+safetensors)", plan)
    call["args"][call["args"].index("results/leak.csv")] = model
    said = subprocess.run(**call | {"args": [*call["args"], "--allowed-rules", "train"]}).stdout
    assert (folder / "told").exists(), said
    words = shlex.split((folder / "asked").read_text())
    assert {"--nodes=1", "--gpus=a100-80gb:2", "--gres=scratch:10G", "--qos=gpu"} <= set(words)
    after = {name: words[words.index(name) + 1] for name in ("-p", "-C", "--comment")}
    assert (after["-p"], after["-C"], "it; $(touch run)" in words) == ("gpu", "ib&(a|b)", True)
    assert (folder / "told").read_text().split() == ["/site.conf", "2"]


@pytest.mark.slow
def test_a_jobs_step_is_told_where_slurm_is(folder, monkeypatch):
    stand_in(folder, monkeypatch, srun='echo "$SLURM_CONF $SLURM_NTASKS" >a.out')
    (folder / "Snakefile").write_text(PATCHED + 'rule job:\n output: "a.out"\n shell: "false"\n')
    step = ["snakemake", "--executor=slurm-jobstep", "--jobs=1"]
    run(*step, cwd=folder, SLURM_CONF="/site.conf", SLURM_NTASKS="2")
    assert (folder / "a.out").read_text().split() == ["/site.conf"]


def compute_of(**values):
    return load_config({"preset": "paper", "compute": values}).compute


V100 = "old|up|infinite|64000|16|gpu:v100:2\n"


@pytest.mark.parametrize(
    ("partitions", "values", "wanted"),
    [
        (PARTITIONS, {}, (1, "gpu")),
        (PARTITIONS, {"partition": "cpu", "gpus": 4}, (4, "gpu")),
        (PARTITIONS + V100, {"partition": "old"}, (1, "old")),
        (PARTITIONS + V100, {"gpu_type": "v100"}, (1, "old")),
        (PARTITIONS + V100, {"gpus": 3}, (3, "gpu")),
        (PARTITIONS + V100.replace("up", "down"), {}, (1, "gpu")),
        ("all*|up|30:00|9|9|gpu:2(S:0)\n" + V100, {}, (1, None)),
        ("cpu*|up|30:00|9|9|(null)", {}, (0, None)),
        (PARTITIONS + V100, {}, "gpu_partition` to one of: gpu, old"),
        (PARTITIONS, {"gpu_partition": "cpu"}, "cpu has no node with 1 GPU"),
        (PARTITIONS, {"gpu_type": "a100"}, "Nodes have: 4 a100-80gb in gpu"),
        ("'; echo timed out >&2; exit 1; '", {}, "sinfo failed: timed out"),
    ],
)
def test_gpu_jobs_go_where_the_gpus_are(folder, monkeypatch, partitions, values, wanted):
    stand_in(folder, monkeypatch, sinfo=f"echo '{partitions}'")
    if isinstance(wanted, str):
        with pytest.raises(InputError, match=wanted):
            settle_gpus(compute_of(**values), on_slurm=True)
    else:
        found = settle_gpus(compute_of(**values), on_slurm=True)
        assert (found.gpus, found.gpu_partition) == wanted


A100 = "echo 'GPU 0: A100 (UUID: GPU-a1)'"


@pytest.mark.parametrize(("driver", "gpus"), [(A100, 1), ("echo broken; exit 9", 0)])
def test_jobs_that_run_here_get_this_machines_gpu(folder, monkeypatch, capsys, driver, gpus):
    stand_in(folder, monkeypatch, nvidia_smi=driver)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert settle_gpus(compute_of(), on_slurm=False).gpus == gpus
    assert ("broken" in capsys.readouterr().err) == (not gpus)


@pytest.mark.parametrize("options", ["--job-name=mine", "nice", "--comment 'open", ["-o", "x"]])
def test_an_option_that_would_lose_the_jobs_is_refused(options):
    with pytest.raises(InputError, match=r"compute\.sbatch"):
        compute_of(sbatch=options)


def test_time_limits_are_read_in_minutes():
    limits = ["1-02:03:00", "2:00:00", "30:00", "infinite", ""]
    assert list(map(slurm.minutes, limits)) == [1563, 120, 30, None, None]
