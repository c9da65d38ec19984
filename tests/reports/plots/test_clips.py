import numpy as np

from motion.core.clips import STORED
from motion.streams.recipe import load_recipe
from reports.plots import clips as plots
from reports.specs.figure import FigureSpec
from tests.reports.cells import CLIPS, make_cell, make_table, scored_trial


def test_examples_pass_over_clips_whose_video_is_gone(tmp_path, monkeypatch):
    drawn = []

    def draw_blank(clip, spec):
        drawn.append(clip.id)
        return np.zeros((6, 4, 4, 3), np.uint8)

    monkeypatch.setattr(plots, "_draw_from_video", draw_blank)
    table = make_table(make_cell([scored_trial(tmp_path / "scores", "0123", "aaab")]))
    clips = [clip._replace(path="there.mp4" if clip.id == "1" else STORED) for clip in CLIPS]
    recipe = load_recipe("demo")
    spec = FigureSpec(kind="examples", caption="", table=table, clips=clips, recipe=recipe)
    plots.plot_examples(spec)
    assert drawn == ["1"]
