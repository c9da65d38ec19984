"""`motion.extract`: one clip's streams, in memory."""

import warnings
from typing import Any

import numpy as np

from motion.core.errors import named_errors
from motion.core.flaws import describe_flaw
from motion.extraction.backends import BackendChoice, resolve_backend
from motion.streams.extractor import Extractor
from motion.streams.recipe import RecipeLike, load_recipe, override_recipe
from motion.video.sources.choose import source_for


def extract(
    video_or_frames: Any,
    recipe: RecipeLike = "default",
    *,
    fps: float | None = None,
    backend: BackendChoice = "numba",
) -> tuple[np.ndarray | None, ...]:
    """Return a clip's flow and MHI, as a store would give them. One that is left out is None.

    Args:
        video_or_frames: A path, an open binary file, or uint8 frames: [H, W] grey or [H, W, 3] RGB,
            in an array or any iterable.
        recipe: A preset's name, or a YAML file or a dict that changes keys of `default`.
        fps: The rate of footage that states none.
        backend: What computes Farnebäck's flow: `numba`, `opencv`, `torch` or `auto`.

    Raises:
        InputError: The clip cannot be read, or a setting is wrong.
    """
    source = source_for(video_or_frames)
    streams = list(override_recipe(load_recipe("default"), recipe).streams().values())
    extractor = Extractor(streams, resolve_backend(backend))
    with named_errors(source.name):
        extracted = extractor.extract(source, streams[0].at_source_rate(fps))
    for flaw in sorted({flaw for clip in extracted for flaw in clip.all_flaws()}):
        warnings.warn(describe_flaw(flaw, source.name, advice=True), stacklevel=2)
    values = {clip.stream.kind: clip.stream.values(clip.stored) for clip in extracted}
    return values.get("flow"), values.get("mhi")
