"""The job that computes a table, and writes it as CSV, Markdown, LaTeX and typed results."""

from motion.core.files import write_text
from motion.core.job import Context, run_job
from reports.results.compute import compute_results
from reports.results.saved import save_results
from reports.specs.table import TableSpec
from reports.study.counts import count_clips
from reports.tables.grid import make_grid
from reports.tables.latex import as_latex
from reports.tables.markdown import as_markdown
from reports.tables.spreadsheet import as_csv


def main(table: TableSpec, context: Context) -> None:
    """Compute a table. The output is its CSV, and its other files go beside that."""
    results = compute_results(table)
    if table.study:
        notes = [count_clips(table, table.study).describe(), *table.notes]
        table = table.model_copy(update={"notes": notes})
    grid = make_grid(table, results)
    save_results(context.output, results)
    write_text(context.output.with_suffix(".md"), as_markdown(grid))
    write_text(context.output.with_suffix(".tex"), as_latex(grid))
    write_text(context.output, as_csv(results))


if __name__ == "__main__":
    run_job(TableSpec, main)
