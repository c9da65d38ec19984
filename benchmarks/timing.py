"""Time candidates fairly on a noisy machine."""

import platform
import resource
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path


def in_turn(
    candidates: Mapping[str, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Return each candidate's median seconds.

    Args:
        candidates: They run in turn, so that a slow spell of the machine hits all alike.
        rounds: How often each is timed, after one more round that only warms up.
        clock: Gives the time in seconds.
    """
    times: dict[str, list[float]] = {name: [] for name in candidates}
    for _ in range(rounds + 1):
        for name, candidate in candidates.items():
            started = clock()
            candidate()
            times[name].append(clock() - started)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def children_cpu_seconds() -> float:
    """Return the CPU time of the processes that this one has waited for, and theirs in turn."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def machine() -> str:
    """Name this machine's CPU, and say whether it has AVX-512."""
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    name = platform.machine()
    for line in text.splitlines():
        if line.startswith("model name"):
            name = line.partition(": ")[2]
            break
    return f"{name}, {'with' if 'avx512f' in text else 'without'} AVX-512"
