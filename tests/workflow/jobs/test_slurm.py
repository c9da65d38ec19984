"""Reading Slurm's answers, and choosing GPUs by them. Its commands are stand-ins."""

import pytest

from motion import InputError
from motion.core.messages import messages_on_stderr
from tests.commands import PARTITIONS, stand_in
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config
from workflow.jobs import slurm

V100 = "old|up|infinite|64000|16|gpu:v100:2\n"
A100 = "echo 'GPU 0: A100 (UUID: GPU-a1)'"


def compute_settings(**values):
    return load_config({"preset": "paper", "compute": values}).compute


@pytest.mark.parametrize(
    ("partitions", "values", "n_gpus", "partition"),
    [
        (PARTITIONS, {}, 1, "gpu"),
        (PARTITIONS, {"partition": "cpu", "gpus": 4}, 4, "gpu"),
        (PARTITIONS + V100, {"partition": "old"}, 1, "old"),
        (PARTITIONS + V100, {"gpu_type": "v100"}, 1, "old"),
        (PARTITIONS + V100, {"gpus": 3}, 3, "gpu"),
        (PARTITIONS + V100.replace("up", "down"), {}, 1, "gpu"),
        ("all*|up|30:00|9|9|gpu:2(S:0)\n" + V100, {}, 1, None),
        ("cpu*|up|30:00|9|9|(null)", {}, 0, None),
    ],
)
def test_gpu_jobs_go_where_the_gpus_are(folder, monkeypatch, partitions, values, n_gpus, partition):
    stand_in(folder, monkeypatch, sinfo=f"echo '{partitions}'")
    compute = settle_gpus(compute_settings(**values), on_slurm=True)
    assert compute.gpus == n_gpus
    assert compute.gpu_partition == partition


@pytest.mark.parametrize(
    ("sinfo", "values", "message"),
    [
        (f"echo '{PARTITIONS}{V100}'", {}, "gpu_partition` to one of: gpu, old"),
        (f"echo '{PARTITIONS}'", {"gpu_partition": "cpu"}, "cpu has no node with 1 GPU"),
        (f"echo '{PARTITIONS}'", {"gpu_type": "a100"}, "Nodes have: 4 a100-80gb in gpu"),
        ("echo timed out >&2; exit 1", {}, "sinfo failed: timed out"),
    ],
)
def test_a_run_stops_if_its_gpus_cannot_be_found(folder, monkeypatch, sinfo, values, message):
    stand_in(folder, monkeypatch, sinfo=sinfo)
    with pytest.raises(InputError, match=message):
        settle_gpus(compute_settings(**values), on_slurm=True)


@pytest.mark.parametrize(("driver", "n_gpus"), [(A100, 1), ("echo broken; exit 9", 0)])
def test_jobs_that_run_here_get_this_machines_gpu(folder, monkeypatch, capsys, driver, n_gpus):
    stand_in(folder, monkeypatch, nvidia_smi=driver)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with messages_on_stderr():
        assert settle_gpus(compute_settings(), on_slurm=False).gpus == n_gpus
    assert ("broken" in capsys.readouterr().err) == (n_gpus == 0)


@pytest.mark.parametrize("options", ["--job-name=mine", "nice", "--comment 'open", ["-o", "x"]])
def test_an_option_that_would_lose_the_jobs_is_refused(options):
    with pytest.raises(InputError, match=r"compute\.sbatch"):
        compute_settings(sbatch=options)


@pytest.mark.parametrize(
    ("time_limit", "minutes"),
    [("1-02:03:00", 1563), ("2:00:00", 120), ("30:00", 30), ("infinite", None), ("", None)],
)
def test_time_limits_are_read_in_minutes(time_limit, minutes):
    assert slurm.parse_minutes(time_limit) == minutes
