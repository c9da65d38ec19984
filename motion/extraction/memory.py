"""`motion.extract`: one clip's streams, in memory."""

import warnings
from functools import partial
from typing import Any

import numpy as np

from motion.core.errors import named_errors
from motion.core.flaws import Flaw, warning_of
from motion.streams.recipe import RecipeLike, laid_over, load_recipe
from motion.streams.sample import computed
from motion.video.sources import feed_of


def extract(
    video_or_frames: Any, recipe: RecipeLike = "default", *, fps: float | None = None
) -> tuple[np.ndarray | None, ...]:
    """Return a clip's flow and MHI, as a store would give them. One that is left out is None.

    The clip is a path, an open binary file, or uint8 frames: [H, W] grey or [H, W, 3] RGB, in an
    array or any iterable. `recipe` is a preset's name, or a YAML file or a dict that changes keys
    of `default`. `fps` is the rate of footage that states none.
    """
    feed = feed_of(video_or_frames)
    streams = list(laid_over(load_recipe("default"), recipe).streams().values())
    flaws, found = set[Flaw](), {}
    with named_errors(feed.name):
        each = computed(partial(feed.whole, streams[0].at_source_rate(fps)), streams, flaws=flaws)
    for stream, stored in zip(streams, each, strict=True):
        found[stream.kind] = stream.values(stored)
        flaws |= stream.flaws(stored)
    for flaw in sorted(flaws):
        warnings.warn(warning_of(flaw, feed.name, advice=True), stacklevel=2)
    return found.get("flow"), found.get("mhi")
