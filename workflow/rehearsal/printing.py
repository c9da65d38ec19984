"""What a rehearsal tells the user, before its jobs and after them."""

import textwrap
from pathlib import Path

from motion.core.errors import a_few
from workflow.rehearsal.clips import ChosenClips, Size
from workflow.rehearsal.estimate import StageCost

WIDTH = 100
HEADINGS = ["Stage", "Jobs", "Clips", "Steps", "Clips/s", "GPU-hours", "CPU-hours"]


def preamble(choices: list[ChosenClips], size: Size, gpus: int) -> list[str]:
    """Return lines that say which clips are used, and on what they train."""
    lines = [
        f"{x.benchmark}: found {x.found:,} of {x.listed:,} listed clips; "
        f"training on {len(x.training)}" + (f", testing on {len(x.test)}" if x.test else "")
        for x in choices
    ]
    if gpus:
        lines.append(f"Models train for {size.epochs} epochs on {gpus} GPU(s), in full batches.")
    else:
        lines.append(
            f"There is no GPU, so models train for {size.epochs} epochs in batches of "
            f"{size.batch}, the smallest there are."
        )
    incomplete = [choice.benchmark for choice in choices if not choice.complete]
    if incomplete:
        lines.append(
            f"warning: the full run would stop, since more than `max_missing` of the clips of "
            f"{', '.join(incomplete)} were not found. The estimate counts all that are listed."
        )
    unreadable = [clip for choice in choices for clip in choice.unreadable]
    if unreadable:
        lines.append(f"warning: passed over clips that cannot be read: {a_few(unreadable)}")
    return list(map(_wrapped, lines))


def report(stages: list[StageCost], stores: dict[Path, float], jobs_run: int, gpus: int) -> str:
    """Return the estimate as text. `stores` holds each store's bytes in the full run."""
    measured = [stage for stage in stages if stage.measured]
    lines = [f"The rehearsal passed: all {jobs_run} jobs ran."]
    if measured:
        lines[0] += " At their rates, the full Table 4 would take:"
        longest = max(measured, key=lambda stage: stage.longest_hours)
        lines += ["", *_table(measured), ""]
        if any(stage.cold for stage in measured):
            lines.append("* Timed on a single step, which includes warming up.")
        lines.append(f"The longest job takes {longest.longest_hours:,.1f} hours: {longest.name}.")
    if stores:
        sizes = ", ".join(f"{store} ({size / 1e9:,.1f})" for store, size in stores.items())
        lines.append(f"The stores take {sum(stores.values()) / 1e9:,.1f} GB: {sizes}.")
    lines += ["", "Not measured:", *(f"- {text}" for text in _unmeasured(stages, gpus))]
    return "".join(f"{_wrapped(line)}\n" for line in lines)


def _unmeasured(stages: list[StageCost], gpus: int) -> list[str]:
    jobs = ", ".join(f"{stage.name} ({stage.unmeasured:,})" for stage in stages if stage.unmeasured)
    gaps = [
        f"These jobs have no rate by the clip, and are not in the total: {jobs}.",
        "Time in the queue, and what a job does before and after it goes through its clips.",
        "Reading from a busy disk, and memory that grows with a dataset: a few clips fit in cache.",
    ]
    if not gpus:
        gaps.append("Any GPU, and the speed and the memory of a full batch.")
    return gaps


def _table(stages: list[StageCost]) -> list[str]:
    rows = [HEADINGS]
    for stage in stages:
        rate = stage.clips / stage.hours / 3600
        rows.append(
            [
                stage.name + " *" * stage.cold,
                f"{stage.measured:,}",
                f"{stage.clips:,}",
                f"{stage.steps:,}" if stage.steps else "",
                f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}",
                f"{stage.gpu_hours:,.2f}",
                f"{stage.cpu_hours:,.2f}",
            ]
        )
    jobs = sum(stage.measured for stage in stages)
    gpu_hours = sum(stage.gpu_hours for stage in stages)
    cpu_hours = sum(stage.cpu_hours for stage in stages)
    rows.append(["Total", f"{jobs:,}", "", "", "", f"{gpu_hours:,.2f}", f"{cpu_hours:,.2f}"])
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows]


def _wrapped(line: str) -> str:
    """Break prose between words. A table's row has runs of spaces, and stays whole."""
    if "  " in line:
        return line
    return textwrap.fill(
        line, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
