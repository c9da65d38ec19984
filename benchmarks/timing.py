"""Time candidates fairly on a noisy machine."""

import platform
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path


def in_turn(
    candidates: Mapping[str, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Return each candidate's median seconds. They run in turn, after one round to warm up."""
    times: dict[str, list[float]] = {name: [] for name in candidates}
    for _ in range(rounds + 1):
        for name, candidate in candidates.items():
            started = clock()
            candidate()
            times[name].append(clock() - started)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((x.partition(": ")[2] for x in lines if x.startswith("model name")), None)
    wide = "with" if any("avx512f" in line for line in lines) else "without"
    return f"{name or platform.machine()}, {wide} AVX-512"
