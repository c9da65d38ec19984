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
    """Compute one clip's optical flow and motion history images (MHI), in memory.

    The values are those that a new store of this clip would give.

    Args:
        video_or_frames: The clip. It is a path, an open binary file of video, or frames in an array
            or any iterable. A frame is uint8, and either grey `[H, W]` or RGB `[H, W, 3]`.
        recipe: What to extract. It is the name of a built-in recipe, or a YAML file or a dict that
            changes keys of the recipe `default`.
        fps: The frame rate of footage that states none.
        backend: The library that computes Farnebäck's flow: `numba`, `opencv`, `torch` or `auto`.
            With `auto`, it is `torch` if there is a GPU, and otherwise `numba`. Only `torch` and
            `auto` import torch.

    Returns:
        The flow and the MHI, as `Store.flow` and `Store.mhi` describe them. If the recipe leaves
            one out, None stands in its place.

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
