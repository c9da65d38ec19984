"""The job that draws a figure, as PNG and PDF."""

import textwrap
from collections.abc import Callable

import matplotlib
from matplotlib.figure import Figure

from motion.core.files import atomic
from motion.core.job import Context, run_job
from reports.plots.classes import plot_classes, plot_gains
from reports.plots.clips import plot_examples, plot_motion
from reports.plots.domains import plot_domains
from reports.plots.leakage import plot_leakage
from reports.plots.parameters import plot_parameters
from reports.plots.style import RC_PARAMS, fonts_for
from reports.specs.figure import FigureKind, FigureSpec

PLOTS: dict[FigureKind, Callable[[FigureSpec], Figure]] = {
    "motion": plot_motion,
    "examples": plot_examples,
    "classes": plot_classes,
    "gains": plot_gains,
    "parameters": plot_parameters,
    "leakage": plot_leakage,
    "domains": plot_domains,
}
CAPTION_WIDTH = 150  # characters
DPI = 130


def main(spec: FigureSpec, context: Context) -> None:
    """Draw a figure. The output is its PNG, and its PDF goes beside that."""
    caption = f"{spec.caption} {spec.demo}" if spec.demo else spec.caption
    all_text = spec.model_dump_json()
    with matplotlib.rc_context(RC_PARAMS | {"font.family": fonts_for(all_text)}):
        figure = PLOTS[spec.kind](spec)
        figure.supxlabel(textwrap.fill(caption, CAPTION_WIDTH), fontsize=8.5)
        for file_format in ("pdf", "png"):
            with atomic(context.output.with_suffix(f".{file_format}")) as partial:
                figure.savefig(partial, format=file_format, dpi=DPI)


if __name__ == "__main__":
    run_job(FigureSpec, main)
