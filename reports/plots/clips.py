"""Figures that show clips: their motion, and never their frames unless that is asked for."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from motion.core.clips import Clip
from motion.core.scores import LABEL
from motion.store.reader import StreamReader
from motion.streams.extractor import compute_streams
from motion.streams.kinds import MhiStream, RgbStream
from reports.outcomes import outcomes
from reports.plots import BLUE, ORANGE, blank, short, table_of
from reports.settings import FigureSpec

MOMENTS, SHOWN = 6, 2
SIZE = (120, 160)


def _strip(frames: np.ndarray) -> np.ndarray:
    """Return evenly spaced frames side by side, with a grey line between them."""
    picked = frames[((np.arange(MOMENTS) + 0.5) / MOMENTS * len(frames)).astype(int)]
    return np.hstack(list(np.pad(picked, ((0, 0), (0, 0), (0, 1), (0, 0)), constant_values=190)))[
        :, :-1
    ]


def _drawn(rows: list[tuple[str, str, np.ndarray]]) -> Figure:
    """Each row is a title, its colour, and RGB frames."""
    figure = blank(1.55 * len(rows) + 0.8)
    for number, (title, colour, frames) in enumerate(rows, 1):
        axes = figure.add_subplot(len(rows), 1, number, xticks=[], yticks=[])
        for spine in axes.spines.values():
            spine.set(visible=True, color="#bbbbbb")
        axes.imshow(_strip(frames), interpolation="bilinear")
        axes.set_title(title, loc="left", fontsize=9, color=colour)
    return figure


def motion(spec: FigureSpec) -> Figure:
    assert spec.store is not None
    assert spec.recipe is not None
    readers = [StreamReader(spec.store, stream) for stream in spec.recipe.streams().values()]
    clips = [clip for clip in spec.clips if all(clip.id in reader.rows for reader in readers)]
    rows = [
        (f"{short(clip.label)}: {r.stream.title}", "black", r.stream.draw(r.read(clip.id)))
        for clip in clips[:SHOWN]
        for r in readers
    ]
    return _drawn(rows)


def examples(spec: FigureSpec) -> Figure:
    """The first right guess of four classes, and the first wrong one of two.

    They are drawn from their videos, so a clip whose video is gone is passed over.
    """
    table = table_of(spec)
    cell = table.cells[-1]
    clips = {clip.id: clip for clip in spec.clips if clip.has_video}
    scored = outcomes(cell, cell.trials, table.splits)[0].pairs(LABEL)
    pairs = [pair for pair in reversed(scored) if pair[0] in clips]
    rows = []
    for hit, most in ((True, 4), (False, 2)):
        firsts = {right: (name, guess) for name, right, guess in pairs if (right == guess) == hit}
        for right, (name, guess) in sorted(firsts.items())[:most]:
            title = (
                f"Right: {short(right, 90)}"
                if hit
                else f"Wrong: {short(right, 55)}, taken for {short(guess, 55)}"
            )
            rows.append((title, BLUE if hit else ORANGE, _frames(clips[name], spec)))
    return _drawn(rows)


def _frames(clip: Clip, spec: FigureSpec) -> np.ndarray:
    assert spec.recipe is not None
    framing: dict[str, Any] = spec.recipe.framing() | {"fit": "pad", "fps": None}
    stream = (RgbStream if spec.show_rgb else MhiStream)(frames=MOMENTS, size=SIZE, **framing)
    return stream.draw(*compute_streams(clip, [stream]))
