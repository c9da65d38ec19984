"""The command line of every workflow job: `python -m MODULE SPEC OUTPUT [--threads N] ...`."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from motion.core.errors import one_line_errors
from motion.core.messages import messages_on_stderr
from motion.core.settings import Settings
from motion.core.timings import record_timings

Spec = TypeVar("Spec", bound=Settings)


class Context(NamedTuple):
    """What a job is given besides its spec. None of it is part of a result's name."""

    output: Path
    threads: int = 1
    gpus: int = 0
    code: str = ""  # the digest of the job's modules
    checkpoint_seconds: float = 300.0
    compile: int = 0  # 1 to train with `torch.compile`


def run_job(kind: type[Spec], function: Callable[[Spec, Context], None]) -> None:
    """Run a job as its rule calls it. Each job's module ends with this.

    Args:
        kind: The class of its spec, which is read from the file that the command line names.
        function: Does the work. An `InputError` from it ends the job with one line.
    """
    parser = argparse.ArgumentParser(description=function.__doc__)
    parser.add_argument("spec", type=Path)
    parser.add_argument("output", type=Path)
    for name, default in Context._field_defaults.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    options = vars(parser.parse_args())
    spec = options.pop("spec")
    context = Context(**options)
    with (
        one_line_errors(),
        messages_on_stderr(),
        record_timings(spec, context.threads, context.gpus),
    ):
        function(kind.model_validate_json(spec.read_bytes()), context)
