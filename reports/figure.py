"""The job that draws a figure, as PNG and PDF."""

import textwrap
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from motion.core.files import atomic
from motion.core.job import Context, run_job
from reports.plots import classes, clips, leakage
from reports.settings import FigureSpec

FONT = "DejaVu Sans"
# Users' text is never read as mathematics.
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
}


def draw(spec: FigureSpec) -> Figure:
    if spec.kind == "domains":
        from reports.plots.domains import domains  # UMAP takes many seconds to import

        return domains(spec)
    return {
        "motion": clips.motion,
        "examples": clips.examples,
        "classes": classes.per_class,
        "gains": classes.gains,
        "parameters": classes.parameters,
        "leakage": leakage.leakage,
    }[spec.kind](spec)


def fonts_for(text: str) -> list[str]:
    """Return the usual font, and installed ones that have the characters which it lacks."""
    families, lacking = [], {ord(x) for x in text if x.isprintable()}
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda x: (x.name != FONT, x.name))
    for font in (x for x in fonts if x.style == "normal" and "Last Resort" not in x.name):
        if lacking and (has := lacking & font_manager.get_font(font.fname).get_charmap().keys()):
            families.append(font.name)
            lacking -= has
    if lacking:
        print(f"no installed font has {''.join(map(chr, sorted(lacking)))}. Install Noto's fonts.")
    return families


def main(spec: FigureSpec, context: Context) -> None:
    with matplotlib.rc_context(STYLE | {"font.family": fonts_for(spec.model_dump_json())}):
        figure = draw(spec)
        caption = " ".join(filter(None, [spec.caption, spec.demo]))
        figure.supxlabel(textwrap.fill(caption, 150), fontsize=8.5)
        for kind in ("pdf", "png"):
            with atomic(context.output.with_suffix(f".{kind}")) as partial:
                figure.savefig(partial, format=kind, dpi=130)


if __name__ == "__main__":
    run_job(FigureSpec, main)
