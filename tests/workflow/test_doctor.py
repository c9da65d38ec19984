import errno
import fcntl
import shutil

import flask
import pytest
import torch
from huggingface_hub import constants

from motion import InputError
from motion.cli import main
from tests.commands import stand_in
from tests.projects import LAB, write_lab, write_yaml
from tests.servers import serving
from workflow.config.layers import merged
from workflow.doctor import machine
from workflow.doctor.__main__ import doctor

ACCOUNTS = """case $3 in
    assoc) echo 'lab||100|'; echo 'other|08:00:00||' ;;
    qos) echo 'normal||'; echo 'short|02:00:00|' ;;
    user) echo lab ;;
esac"""


@pytest.fixture
def findings(folder, monkeypatch, capsys):
    """Return the doctor's lines that are not `ok`, in a lab's folder on a small site."""
    write_lab(folder)

    def findings(changes=(), targets=("results/leak.csv",), **scripts):
        stand_in(folder, monkeypatch, **scripts)
        write_yaml(folder / "config.yaml", merged(LAB, {"roles": {"pretraining": "none"}}))
        write_yaml(folder / "more.yaml", dict(changes))
        count = doctor(list(targets), ["more.yaml"], [], False)
        lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
        assert count == sum(line.startswith("problem") for line in lines)
        return [line for line in lines if not line.startswith("ok")]

    return findings


def test_a_sound_site_has_no_finding(findings):
    assert findings({"compute": {"gpus": 2, "gpu_type": "a100-80gb"}}) == []


@pytest.mark.parametrize(
    ("changes", "scripts", "level", "cure"),
    [
        ({"compute": {"partition": "cpus"}}, {}, "problem", "compute.partition to: cpu, gpu"),
        ({"compute": {"gpus": 8, "gpu_partition": "gpu"}}, {}, "problem", "compute.gpus"),
        ({"compute": {"gpus": 3}}, {}, "problem", "cannot share a batch of 32"),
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
def test_each_finding_says_what_to_change(findings, changes, scripts, level, cure):
    (line,) = findings(changes, **scripts)
    assert (line.split()[0], cure in line) == (level, True), line


def test_more_jobs_than_the_account_may_queue_are_a_warning(findings, folder):
    write_yaml(folder / "slurm/config.yaml", {"jobs": 200})
    assert findings(sacctmgr=ACCOUNTS) == [
        "warning compute: lab may queue 100 jobs, not 200. Lower `jobs` in slurm/config.yaml."
    ]


def test_videos_that_do_not_decode_are_found(findings, folder):
    for video in folder.glob("data/lab/*.mp4"):
        video.write_bytes(video.name.encode())
    assert findings()[0].startswith(f"problem datasets: cannot read {folder}/data/lab/down0.mp4")


def test_a_disk_too_small_for_the_store_is_found(findings, monkeypatch):
    usage = shutil.disk_usage(".")
    for free, level in ((10**6, "warning"), (100, "problem")):
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: usage._replace(free=free))
        assert [line.split()[:2] for line in findings()] == [[level, "disk:"]]


def test_locks_that_fail_or_hold_nobody_off_are_found(findings, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    for take, said in ((unsupported, "has no file locks"), (lambda *_: None, "do not hold")):
        monkeypatch.setattr(machine, "_LOCKS", {"flock": take, "lockf": fcntl.lockf})
        (line,) = findings()
        assert said in line


@pytest.mark.parametrize(("status", "count"), [(200, 0), (401, 1)])
def test_weights_are_looked_for_and_not_fetched(findings, folder, monkeypatch, status, count):
    hub, asked = flask.Flask("hub"), []

    @hub.route("/<path:name>")
    def answer(name):
        asked.append((flask.request.method, name.partition("/resolve")[0]))
        return "{}", status, {"ETag": "1", "X-Repo-Commit": "1"}

    with serving(hub) as address:
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder / "hub"))
        found = findings({"roles": {"pretraining": "lab"}})
    assert [method for method, name in asked if "all-MiniLM" in name] == ["HEAD"]
    assert sum("problem weights: cannot get sentence" in line for line in found) == count


@pytest.mark.parametrize(
    ("gpu", "cuda", "said"),
    [
        ("NVIDIA A100, 550.54.15, 8.0", "13.0", "needs driver 580, and this is 550. Run once with"),
        ("Tesla V100, 580.65.06, 7.0", "13.0", "no code for the Tesla V100. Run once with"),
        ("NVIDIA L4, 470.1, 8.9", "12.6", "needs driver 525, and this is 470. Have it updated"),
        ("NVIDIA L4, 580.65.06, 8.9", "13.0", "finds 0 GPU(s)"),
        ("NVIDIA L4, 580.65.06, 8.9", None, "has no GPU code"),
    ],
)
def test_the_driver_and_the_gpu_are_held_against_the_torch_build(
    folder, monkeypatch, gpu, cuda, said
):
    stand_in(folder, monkeypatch, nvidia_smi=f"echo '{gpu}'")
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(torch._C, "_cuda_getArchFlags", lambda: "sm_75 sm_80 sm_86", raising=False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    ((level, text),) = machine.check_torch(1, here=True)
    assert (level, said in text) == ("problem", True), text


@pytest.mark.parametrize(("version", "count"), [(90701, 0), (91002, 1), (91501, 0), (None, 0)])
def test_a_cudnn_that_torch_shuns_for_3d_convolutions_is_a_warning(monkeypatch, version, count):
    monkeypatch.setattr(torch.backends.cudnn, "version", lambda: version)
    found = [(level, "has cuDNN 9.10," in text) for level, text in machine.check_cudnn()]
    assert found == [("warning", True)] * count


def test_the_command_takes_config_as_snakemake_does_and_fails_on_a_problem(findings):
    findings()
    with pytest.raises(InputError, match="Did you mean 'preset'"):
        doctor([], [], ["prest=paper"], False)
    with pytest.raises(SystemExit, match="1"):
        main(["doctor", "results/leak.csv", "--config", "compute={partition: none}"])
