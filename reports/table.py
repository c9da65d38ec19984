"""The job that writes a table in its three forms."""

from motion.core.files import write_text
from motion.core.job import Context, run_job
from reports.grid import grid
from reports.render import as_csv, as_latex, as_markdown
from reports.results import compute_results
from reports.settings import TableSpec
from reports.study.counts import count_clips


def main(spec: TableSpec, context: Context) -> None:
    results = compute_results(spec)
    if spec.study:
        spec = spec.model_copy(update={"notes": [*count_clips(spec).notes(), *spec.notes]})
    laid_out = grid(spec, results)
    write_text(context.output.with_suffix(".md"), as_markdown(laid_out))
    write_text(context.output.with_suffix(".tex"), as_latex(laid_out))
    write_text(context.output, as_csv(results))


if __name__ == "__main__":
    run_job(TableSpec, main)
