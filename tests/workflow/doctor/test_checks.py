"""`motion doctor` in a lab's folder. Slurm's commands are stand-ins."""

import errno
import fcntl
import shutil

import pytest

from motion import InputError
from motion.cli import main
from tests.commands import stand_in
from tests.projects import LAB, write_lab, write_yaml
from workflow.config.layers import merged
from workflow.doctor import locks
from workflow.doctor.checks import doctor

TARGET = "results/leak.csv"
ACCOUNTS = """case $3 in
    assoc) echo 'lab||100|'; echo 'other|08:00:00||' ;;
    qos) echo 'normal||'; echo 'short|02:00:00|' ;;
    user) echo lab ;;
esac"""
# Runs the job at once, unless it is only to be judged.
SBATCH = """[[ $* == *--test-only* ]] && exit
job=${@: -1}; bash -c "${job#--wrap=}" >&2; echo '7;cluster'"""


@pytest.fixture
def lab(folder):
    write_yaml(folder / "config.yaml", merged(LAB, {"roles": {"pretraining": "none"}}))
    return write_lab(folder)


@pytest.fixture
def findings(lab, monkeypatch, capsys):
    """Return a function from changes of config and of Slurm to the lines that are not `ok`."""

    def findings(changes=(), **scripts):
        stand_in(lab, monkeypatch, **scripts)
        write_yaml(lab / "more.yaml", dict(changes))
        verdict = "0 problem(s)"
        try:
            doctor([TARGET], ["more.yaml"], [], submit=False)
        except InputError as error:
            verdict = str(error)
        lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
        n_problems = sum(line.startswith("problem") for line in lines)
        assert verdict.startswith(f"{n_problems} problem(s)")
        return [line for line in lines if not line.startswith("ok")]

    return findings


def test_a_sound_site_has_no_finding(findings):
    assert findings({"compute": {"gpus": 2, "gpu_type": "a100-80gb"}}) == []


@pytest.mark.parametrize(
    ("changes", "scripts", "level", "remedy"),
    [
        ({"compute": {"partition": "cpus"}}, {}, "problem", "compute.partition to: cpu, gpu"),
        ({"compute": {"gpus": 8, "gpu_partition": "gpu"}}, {}, "problem", "compute.gpus"),
        ({"compute": {"gpus": 3}}, {}, "problem", "cannot share a batch of 64"),
        ({"resources": {"train": {"threads": 65}}}, {}, "problem", "train.threads to 64"),
        (
            {"compute": {"gpus": 1, "max_runtime": 2000}, "resources": {"train": {"runtime": 900}}},
            {},
            "warning",
            "compute.max_runtime to 1440",
        ),
        (
            {"compute": {"max_mem_mb": 300_000}, "resources": {"seal": {"mem_mb": 300_000}}},
            {},
            "problem",
            "compute.max_mem_mb to 256000",
        ),
        ({"compute": {"account": "lab"}}, {}, "problem", "remove compute.account"),
        ({"compute": {"account": "x"}}, {"sacctmgr": ACCOUNTS}, "problem", "account: lab, other"),
        ({"compute": {"qos": "short"}}, {"sacctmgr": ACCOUNTS}, "problem", "max_runtime to 120"),
        ({"compute": {"account": "other"}}, {"sacctmgr": ACCOUNTS}, "warning", "runtime to 480"),
        ({}, {"sbatch": "echo Invalid feature >&2; exit 1"}, "problem", "compute.constraint"),
        ({}, {"sinfo": "echo Unable to contact >&2; exit 1"}, "problem", "Unable to contact"),
        ({"data_root": "elsewhere"}, {}, "problem", "correct `data_root`"),
    ],
)
def test_each_finding_says_what_to_change(findings, changes, scripts, level, remedy):
    (line,) = findings(changes, **scripts)
    assert line.startswith(level)
    assert remedy in line


def test_more_jobs_than_the_account_may_queue_are_a_warning(findings, lab):
    write_yaml(lab / "slurm/config.yaml", {"jobs": 200})
    assert findings(sacctmgr=ACCOUNTS) == [
        "warning compute: lab may queue 100 jobs, not 200. Lower `jobs` in slurm/config.yaml."
    ]


def test_videos_that_do_not_decode_are_found(findings, lab):
    for video in lab.glob("data/lab/*.mp4"):
        video.write_bytes(video.name.encode())
    assert findings()[0].startswith(f"problem datasets: cannot read {lab}/data/lab/down0.mp4")


@pytest.mark.parametrize(("free_bytes", "level"), [(10**6, "warning"), (100, "problem")])
def test_a_disk_too_small_for_the_store_is_found(findings, monkeypatch, free_bytes, level):
    usage = shutil.disk_usage(".")._replace(free=free_bytes)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    (line,) = findings()
    assert line.startswith(f"{level} disk:")


def refuse_to_lock(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")


def pretend_to_lock(*_):
    pass


@pytest.mark.parametrize(
    ("flock", "message"), [(refuse_to_lock, "has no file locks"), (pretend_to_lock, "do not hold")]
)
def test_locks_that_fail_or_hold_nobody_off_are_found(findings, monkeypatch, flock, message):
    monkeypatch.setattr(locks, "LOCK_FUNCTIONS", {"flock": flock, "lockf": fcntl.lockf})
    (line,) = findings()
    assert message in line


def test_config_values_are_read_as_snakemake_reads_them(lab):
    with pytest.raises(InputError, match="Did you mean 'preset'"):
        doctor([], [], ["prest=paper"], submit=False)


def test_a_node_that_gives_no_answer_is_a_problem(lab, monkeypatch, capsys):
    stand_in(lab, monkeypatch, sbatch="echo 7", squeue="echo FAILED")
    with pytest.raises(InputError, match="1 problem"):
        doctor([TARGET], [], [], submit=True)
    assert "job 7 ended as FAILED. It left no log." in capsys.readouterr().out


@pytest.mark.slow
def test_the_command_checks_a_node_and_fails_on_a_problem(lab, monkeypatch, capfd):
    # The job cannot read the one clip that its node lacks.
    srun = 'shift; mv data/lab/down0.mp4 .; "$@"'
    stand_in(lab, monkeypatch, sbatch=SBATCH, srun=srun, squeue="echo COMPLETED")
    with pytest.raises(SystemExit, match="1"):
        main(["doctor", TARGET, "--config", "seed=1", "compute={gpus: 0}", "--submit"])
    output, errors = capfd.readouterr()
    assert "file locks hold between this job and the doctor" in output
    assert "down0.mp4. Move lab to a shared disk." in output
    assert "waiting for job 7;" in errors
    assert "error: 1 problem(s) would stop a run" in errors
