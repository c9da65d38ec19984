"""The job that writes a table in its three forms."""

from motion.files import write_text
from motion.job import Context, run_job
from reports.render import as_csv, as_latex, as_markdown
from reports.results import compute_figures
from reports.settings import TableSpec


def main(spec: TableSpec, context: Context) -> None:
    figures = compute_figures(spec)
    write_text(context.output.with_suffix(".md"), as_markdown(spec.title, spec.notes, figures))
    write_text(context.output.with_suffix(".tex"), as_latex(spec.title, spec.notes, figures))
    write_text(context.output, as_csv(figures))


if __name__ == "__main__":
    run_job(TableSpec, main)
