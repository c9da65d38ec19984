"""Plots that show clips: their motion, and never their frames unless that is asked for."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from motion.core.clips import Clip
from motion.core.scores import LABEL
from motion.store.reading.stream import StreamReader
from motion.streams.extractor import compute_streams
from motion.streams.kinds import MhiStream, RgbStream
from reports.core.trials import Prediction
from reports.forms.scores import load_trials
from reports.plots.cells import require_table
from reports.plots.style import BLUE, ORANGE, new_figure, shorten
from reports.specs.figure import FigureSpec

FRAMES_PER_STRIP = 6
N_MOTION_CLIPS = 2
MAX_RIGHT_EXAMPLES = 4
MAX_WRONG_EXAMPLES = 2
EXAMPLE_SIZE = (120, 160)  # height and width in pixels
DIVIDER_GREY = 190


class Strip(NamedTuple):
    """One row of a plot: a title in some colour, over RGB `frames` [T, H, W, 3]."""

    title: str
    colour: str
    frames: np.ndarray


def plot_motion(spec: FigureSpec) -> Figure:
    """Plot each stream of the first few clips, as the store holds them."""
    assert spec.store is not None
    assert spec.recipe is not None
    readers = [StreamReader(spec.store, stream) for stream in spec.recipe.streams().values()]
    stored = [clip for clip in spec.clips if all(clip.id in reader.rows for reader in readers)]
    strips = []
    for clip in stored[:N_MOTION_CLIPS]:
        for reader in readers:
            title = f"{shorten(clip.label)}: {reader.stream.title}"
            strips.append(Strip(title, "black", reader.stream.draw(reader.read(clip.id))))
    return _plot_strips(strips)


def plot_examples(spec: FigureSpec) -> Figure:
    """Plot the last cell's first right guess of a few classes, and its first wrong one of a few.

    They are drawn from their videos, so a clip whose video is gone is passed over.
    """
    table = require_table(spec)
    cell = table.cells[-1]
    clips = {clip.id: clip for clip in spec.clips if clip.has_video}
    (first_trial,) = load_trials(cell, cell.trials[:1], table.splits)
    drawable = [guess for guess in first_trial.predictions(LABEL) if guess.clip_id in clips]
    right = _first_of_each_class([guess for guess in drawable if guess.is_right])
    wrong = _first_of_each_class([guess for guess in drawable if not guess.is_right])

    strips = []
    for example in right[:MAX_RIGHT_EXAMPLES]:
        title = f"Right: {shorten(example.truth, 90)}"
        strips.append(Strip(title, BLUE, _draw_from_video(clips[example.clip_id], spec)))
    for example in wrong[:MAX_WRONG_EXAMPLES]:
        title = f"Wrong: {shorten(example.truth, 55)}, taken for {shorten(example.guess, 55)}"
        strips.append(Strip(title, ORANGE, _draw_from_video(clips[example.clip_id], spec)))
    return _plot_strips(strips)


def _first_of_each_class(predictions: list[Prediction]) -> list[Prediction]:
    firsts: dict[str, Prediction] = {}
    for prediction in predictions:
        firsts.setdefault(prediction.truth, prediction)
    return [firsts[name] for name in sorted(firsts)]


def _draw_from_video(clip: Clip, spec: FigureSpec) -> np.ndarray:
    assert spec.recipe is not None
    framing: dict[str, Any] = spec.recipe.resolved_framing() | {"fit": "pad", "fps": None}
    stream_class = RgbStream if spec.show_rgb else MhiStream
    stream = stream_class(frames=FRAMES_PER_STRIP, size=EXAMPLE_SIZE, **framing)
    (frames,) = compute_streams(clip, [stream])
    return stream.draw(frames)


def _plot_strips(strips: list[Strip]) -> Figure:
    figure = new_figure(1.55 * len(strips) + 0.8)
    for number, strip in enumerate(strips, 1):
        axes = figure.add_subplot(len(strips), 1, number, xticks=[], yticks=[])
        for spine in axes.spines.values():
            spine.set(visible=True, color="#bbbbbb")
        axes.imshow(_side_by_side(strip.frames), interpolation="bilinear")
        axes.set_title(strip.title, loc="left", fontsize=9, color=strip.colour)
    return figure


def _side_by_side(frames: np.ndarray) -> np.ndarray:
    """Return evenly spaced frames as one picture, with a grey line between them."""
    moments = (np.arange(FRAMES_PER_STRIP) + 0.5) / FRAMES_PER_STRIP
    picked = frames[(moments * len(frames)).astype(int)]
    one_column_right = ((0, 0), (0, 0), (0, 1), (0, 0))
    divided = np.pad(picked, one_column_right, constant_values=DIVIDER_GREY)
    picture = np.hstack(list(divided))
    return picture[:, :-1]
