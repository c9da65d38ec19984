"""The config keys that describe where jobs run: `compute` and `resources`."""

import re
import shlex
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, NonNegativeInt, PlainSerializer, PositiveInt

from motion.core.settings import Names, Settings

_RESERVED_SBATCH_OPTION = re.compile(
    r"-[JoDaWQ]|--(job-name|output|chdir|array|wrap|wait|quiet|test-only|export)(=|$)"
)


def _sbatch_options(texts: list[str]) -> list[str]:
    """Split a user's options into words, and refuse those that Snakemake sets or relies on."""
    words = []
    for text in texts:
        words += shlex.split(text)
    if words and not words[0].startswith("-"):
        raise ValueError(f"{words[0]} is no option of sbatch, such as --reservation=lab")
    for word in words:
        if _RESERVED_SBATCH_OPTION.match(word):
            raise ValueError(f"with {word}, Snakemake could not start or follow its jobs")
    return words


SbatchOptions = Annotated[
    Names,
    BeforeValidator(lambda value: value or []),
    AfterValidator(_sbatch_options),
    PlainSerializer(shlex.join),
]


class Compute(Settings):
    """The site: its GPUs, and its cluster's names and limits.

    Attributes:
        gpus: The number of GPUs for each training job, all on one node. With 0, every job runs on
            CPUs. `auto` is 1 if the cluster or this machine has a GPU, and otherwise 0.
        account: The Slurm account to which jobs are charged.
        partition: The Slurm partition to which jobs are submitted.
        gpu_partition: The partition for jobs that use a GPU. With `null`, they go to `partition` or
            the default partition if that has the GPUs, or else to the only partition that does.
        gpu_type: The model of GPU to ask Slurm for, such as `a100-80gb`.
        qos: The Slurm quality of service (QOS) of all jobs.
        constraint: The features that a node must have, as for `sbatch --constraint`.
        sbatch: Further options of `sbatch` for all jobs, such as `--reservation=lab`. They may be
            written as one text. Options by which Snakemake follows its jobs, such as `--job-name`
            and `--output`, are refused.
        gpu_sbatch: Further options of `sbatch` for jobs that use a GPU. They come after those of
            `sbatch`, and so override them.
        max_runtime: The most minutes that any job asks for. Set it to the partitions' time limit.
        max_mem_mb: The most memory that any job asks for, in MB.
        checkpoint_seconds: The seconds between two checkpoints of a training job. A job that is
            killed loses at most this much training.
        compile: Whether training runs each network's encoder under `torch.compile`. Each job then
            begins by compiling, and its node needs a compiler and Python's headers. Results change
            only by rounding.
    """

    gpus: NonNegativeInt | Literal["auto"]
    account: str | None
    partition: str | None
    gpu_partition: str | None
    gpu_type: str | None
    qos: str | None
    constraint: str | None
    sbatch: SbatchOptions
    gpu_sbatch: SbatchOptions
    max_runtime: PositiveInt
    max_mem_mb: PositiveInt
    checkpoint_seconds: NonNegativeInt
    compile: bool


class Resources(Settings):
    """What a job of one rule asks for at its first attempt.

    Attributes:
        threads: The number of threads of a job. A training job gets this many for each GPU.
        mem_mb: The memory of a job, in MB. A training job gets this much for each GPU.
        runtime: The time limit of a job on a cluster, in minutes.
    """

    threads: PositiveInt
    mem_mb: PositiveInt
    runtime: PositiveInt
