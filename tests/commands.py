"""Stand-ins for Slurm's commands and the NVIDIA driver's."""

import os
import uuid

PARTITIONS = """cpu*|up|2-00:00:00|256000|64|(null)
gpu|up|1-00:00:00|512000+|32|gpu:a100-80gb:4(S:0-1),shard:a100-80gb:8
"""
NO_ACCOUNTS = "echo 'You are not running a supported accounting_storage plugin' >&2; exit 1"
SITE = {
    "sinfo": f"echo '{PARTITIONS}'",
    "scontrol": "echo 'MinJobAge = 300 sec'",
    "sbatch": "true",
    "squeue": "true",
    "scancel": "true",
    "sacct": "true",
    "sacctmgr": NO_ACCOUNTS,
    "sshare": NO_ACCOUNTS,
}


def with_gpus(folder, monkeypatch, count):
    """Have `nvidia-smi -L` list GPUs that no other test has, and return their UUIDs."""
    uuids = [f"GPU-{uuid.uuid4()}" for _ in range(count)]
    lines = [f"GPU {number}: NVIDIA L4 (UUID: {name})" for number, name in enumerate(uuids)]
    stand_in(folder, monkeypatch, nvidia_smi="echo '" + "\n".join(lines) + "'")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return uuids


def stand_in(folder, monkeypatch, **scripts):
    """Put shell scripts first on the path, with a small site's for those that are not given."""
    (folder / "bin").mkdir(exist_ok=True)
    for name, script in (SITE | scripts).items():
        path = folder / "bin" / name.replace("_", "-")
        path.write_text(f"#!/bin/bash\n{script}\n")
        path.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
