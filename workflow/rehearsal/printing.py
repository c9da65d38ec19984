"""What a rehearsal tells the user, before its jobs and after them."""

import textwrap
from pathlib import Path

from motion.core.errors import a_few
from motion.core.layout import JOB_LOGS, SNAKEMAKE_LOG
from workflow.commands.failures import FailedJob, last_error, read_log
from workflow.rehearsal.clips import ChosenClips, RehearsalSize
from workflow.rehearsal.estimate import StageCost

WIDTH = 100
HEADINGS = ["Stage", "Jobs", "Clips", "Steps", "Clips/s", "GPU-hours", "CPU-hours"]


def format_preamble(choices: list[ChosenClips], size: RehearsalSize, n_gpus: int) -> str:
    """Return lines that say which clips are used, and on what they train."""
    lines = []
    unreadable = []
    for choice in choices:
        line = f"{choice.benchmark}: found {choice.n_found:,} of {choice.n_listed:,} listed clips"
        line += f"; training on {len(choice.training)}"
        if choice.test:
            line += f", testing on {len(choice.test)}"
        lines.append(line)
        unreadable += choice.unreadable

    if n_gpus:
        lines.append(f"Models train for {size.epochs} epochs on {n_gpus} GPU(s), in full batches.")
    else:
        lines.append(
            f"There is no GPU, so models train for {size.epochs} epochs in batches of "
            f"{size.batch}, the smallest there are."
        )
    incomplete = [choice.benchmark for choice in choices if not choice.is_complete]
    if incomplete:
        lines.append(
            f"warning: the full run would stop, since more than `max_missing` of the clips of "
            f"{', '.join(incomplete)} were not found. The estimate counts all that are listed."
        )
    if unreadable:
        lines.append(f"warning: passed over clips that cannot be read: {a_few(unreadable)}")
    return _join_wrapped(lines)


def format_estimate(
    stages: list[StageCost], store_bytes: dict[Path, float], n_jobs_run: int, n_gpus: int
) -> str:
    """Return the estimate as text.

    Args:
        stages: Those of the full run.
        store_bytes: The size of each store of the full run.
        n_jobs_run: In the rehearsal.
        n_gpus: That a training job had there.
    """
    opening = f"The rehearsal passed: all {n_jobs_run} jobs ran."
    measured = [stage for stage in stages if stage.n_measured]
    if measured:
        lines = [f"{opening} At their rates, the full Table 4 would take:"]
        lines += ["", *_format_table(measured), ""]
        if any(stage.includes_warm_up for stage in measured):
            lines.append("* Timed on a single step, which includes warming up.")
        longest = max(measured, key=lambda stage: stage.longest_hours)
        lines.append(f"The longest job takes {longest.longest_hours:,.1f} hours: {longest.name}.")
    else:
        lines = [opening]
    if store_bytes:
        sizes = ", ".join(f"{store} ({size / 1e9:,.1f})" for store, size in store_bytes.items())
        lines.append(f"The stores take {sum(store_bytes.values()) / 1e9:,.1f} GB: {sizes}.")
    lines += ["", "Not measured:"]
    lines += [f"- {gap}" for gap in _list_gaps(stages, n_gpus)]
    return _join_wrapped(lines)


def format_failures(failed: list[FailedJob]) -> str:
    """Name each job that failed, with its cause and its logs.

    Snakemake reports all the jobs of a failed group. Those whose own log has no error are left
    out, unless that leaves none of their rule.
    """
    at_fault = [job for job in failed if last_error(read_log(job.logs[0]))]
    explained_rules = {job.rule for job in at_fault}
    at_fault += [job for job in failed if job.rule not in explained_rules]
    lines = [f"the rehearsal failed. Snakemake's log is {SNAKEMAKE_LOG.absolute()}"]
    for job in at_fault:
        name = job.logs[0].relative_to(JOB_LOGS / job.rule).with_suffix("")
        lines.append(f"{job.rule} {name}: {_find_cause(job)}.")
        lines += [f"  log: {path.absolute()}" for path in job.logs if path.exists()]
    return "\n".join(lines)


def _find_cause(job: FailedJob) -> str:
    for path in job.logs:
        cause = last_error(read_log(path))
        if cause:
            return cause
    return "it gave no reason"


def _list_gaps(stages: list[StageCost], n_gpus: int) -> list[str]:
    """Return what the estimate leaves out."""
    unmeasured = [stage for stage in stages if stage.n_unmeasured]
    jobs = ", ".join(f"{stage.name} ({stage.n_unmeasured:,})" for stage in unmeasured)
    gaps = [
        f"These jobs have no rate by the clip, and are not in the total: {jobs}.",
        "Time in the queue, and what a job does before and after it goes through its clips.",
        "Reading from a busy disk, and memory that grows with a dataset: a few clips fit in cache.",
    ]
    if not n_gpus:
        gaps.append("Any GPU, and the speed and the memory of a full batch.")
    return gaps


def _format_table(stages: list[StageCost]) -> list[str]:
    rows = [HEADINGS]
    for stage in stages:
        rate = stage.clips_per_second
        rows.append(
            [
                f"{stage.name} *" if stage.includes_warm_up else stage.name,
                f"{stage.n_measured:,}",
                f"{stage.clips:,}",
                f"{stage.steps:,}" if stage.steps else "",
                f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}",
                f"{stage.gpu_hours:,.2f}",
                f"{stage.cpu_hours:,.2f}",
            ]
        )
    n_jobs = sum(stage.n_measured for stage in stages)
    gpu_hours = sum(stage.gpu_hours for stage in stages)
    cpu_hours = sum(stage.cpu_hours for stage in stages)
    rows.append(["Total", f"{n_jobs:,}", "", "", "", f"{gpu_hours:,.2f}", f"{cpu_hours:,.2f}"])
    return _align_columns(rows)


def _align_columns(rows: list[list[str]]) -> list[str]:
    """Return a line for each row, with its name on the left and its figures to the right."""
    widths = [max(len(row[column]) for row in rows) for column in range(len(HEADINGS))]
    lines = []
    for name, *figures in rows:
        cells = [name.ljust(widths[0])]
        cells += [figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True)]
        lines.append("  ".join(cells))
    return lines


def _join_wrapped(lines: list[str]) -> str:
    """End each line, and break prose between words."""
    wrapper = textwrap.TextWrapper(
        WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    text = ""
    for line in lines:
        is_table_row = "  " in line
        text += line if is_table_row else wrapper.fill(line)
        text += "\n"
    return text
