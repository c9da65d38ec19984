"""End a run by saying what it made: the table itself if one was asked for, and the files."""

import shutil
import sys
import textwrap
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motion.core.layout import STUDIES
from workflow.jobs.environment import COMMANDS_LOGGER
from workflow.jobs.patterns import RULES, TARGETS

if TYPE_CHECKING:
    from reports.specs.table import TableSpec

# The size of a terminal, for output that goes to a file or a pipe.
_DEFAULT_SIZE = (100, 24)
_MIN_DESCRIPTION_WIDTH = 40
_TABLE_FILES = {
    ".csv": "every figure, one a row",
    ".md": "this table, with its terms defined",
    ".tex": "the same for LaTeX",
}

TableOfName = Callable[[str], "TableSpec"]


def show_results_at_the_end(workflow: Any, table_of_name: TableOfName) -> None:
    """Have a run that succeeds end with its results, even if it had nothing to do.

    Snakemake skips `onsuccess` when there is nothing to do, and logs more lines after it. So this
    wraps the method that runs the workflow, which raises if a job fails.

    Args:
        workflow: Snakemake's `workflow`.
        table_of_name: Returns the spec of a table that was planned.
    """
    execute = workflow.execute

    @wraps(execute)
    def execute_and_show(*arguments: Any, **options: Any) -> Any:
        returned = execute(*arguments, **options)
        # It returns False if the files of `--wait-for-files` did not come.
        if returned is not False and _has_ending(workflow):
            _print(_ending(workflow, table_of_name))
        return returned

    workflow.execute = execute_and_show


def _has_ending(workflow: Any) -> bool:
    """Tell whether this is a user's own call of Snakemake, whose results are now there."""
    makes_results = not (
        workflow.dryrun or workflow.touch or workflow.remote_execution_settings.immediate_submit
    )
    is_users_call = (
        workflow.is_main_process
        and COMMANDS_LOGGER not in workflow.output_settings.log_handler_settings
    )
    return makes_results and is_users_call and not workflow.execution_settings.no_hooks


def _ending(workflow: Any, table_of_name: TableOfName) -> str:
    jobs = _result_jobs(workflow.dag)
    if len(jobs) == 1 and _can_show_table(workflow, jobs[0]):
        (job,) = jobs
        return _show_table(table_of_name(job.wildcards.name), Path(job.output[0]))
    return _list_files(jobs, table_of_name) if jobs else ""


def _result_jobs(dag: Any) -> list[Any]:
    """Return the jobs of the tables, figures, pages and models that were asked for.

    A page also stands for those that it shows, and a user's rule, such as `all`, for its inputs.
    """
    jobs = sorted(dag.targetjobs, key=lambda job: list(job.output))
    for job in jobs:  # the list grows meanwhile
        if job.rule.name == "html" or job.rule.name not in RULES:
            jobs += [needed for needed in dag.job_dependencies(job) if needed not in jobs]
    return [job for job in jobs if job.rule.name in TARGETS]


def _can_show_table(workflow: Any, job: Any) -> bool:
    """Tell whether a job's table suits a terminal, and was made from today's spec.

    A study's table has hundreds of figures, and its page explains them. Under `--rerun-triggers
    mtime` a table may be one of other settings, and today's notes would misdescribe it.
    """
    if job.rule.name != "table" or Path(job.output[0]).is_relative_to(STUDIES):
        return False
    return workflow.dag.finished(job) or not any(workflow.persistence.input_changed(job))


def _show_table(table: "TableSpec", csv: Path) -> str:
    # Not at the top, since every cluster job parses the Snakefile too.
    from reports.results.saved import load_results
    from reports.tables.grid import make_grid
    from reports.tables.terminal import as_text

    text = as_text(make_grid(table, load_results(csv)), _terminal_width())
    files = {str(csv.with_suffix(suffix)): what for suffix, what in _TABLE_FILES.items()}
    return f"{text}\n{_two_columns(files)}"


def _list_files(jobs: list[Any], table_of_name: TableOfName) -> str:
    """List the tables with their titles, then the figures and models, and the pages last."""
    from reports.tables.alignment import one_line
    from workflow.layouts.files import table_files

    paths: dict[str, list[str]] = {rule: [] for rule in TARGETS}
    for job in jobs:
        paths[job.rule.name].append(job.output[0])
    order = {name: place for place, name in enumerate(table_files())}
    table_jobs = [job for job in jobs if job.rule.name == "table"]
    table_jobs.sort(key=lambda job: order.get(job.wildcards.name, len(order)))
    tables = {job.output[0]: table_of_name(job.wildcards.name) for job in table_jobs}

    files = {path: one_line(table.title) for path, table in tables.items()}
    files |= dict.fromkeys(sorted(paths["figure"]), "a figure, also as .pdf")
    files |= {str(Path(path).parent): "a model, for motion-predict" for path in paths["pack"]}
    files |= dict.fromkeys(paths["html"], "the page to open in a browser")
    text = f"The results are in these files:\n\n{_two_columns(files)}"
    if tables:
        text += "\nEach table is also there as .md, to read, and as .tex.\n"
    if any(table.demo for table in tables.values()):
        text += "Demo results, from generated footage, say nothing of real benchmarks.\n"
    return text


def _two_columns(files: dict[str, str]) -> str:
    """Return each path, and beside it what the file is. A long description takes more lines."""
    indent = max(map(len, files)) + 2
    width = max(_terminal_width() - indent, _MIN_DESCRIPTION_WIDTH)
    lines = []
    for path, what in files.items():
        lines.append(path.ljust(indent) + ("\n" + " " * indent).join(textwrap.wrap(what, width)))
    return "\n".join(lines) + "\n"


def _terminal_width() -> int:
    return shutil.get_terminal_size(_DEFAULT_SIZE).columns


def _print(text: str) -> None:
    """Print on standard output. A character that the locale lacks must not fail a finished run."""
    if text:
        encoding = sys.stdout.encoding
        print("\n" + text.encode(encoding, "replace").decode(encoding), end="", flush=True)
