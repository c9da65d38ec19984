"""Turn a decoded frame into a small grey or RGB one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from motion.kernels.filters import area_matrix, cubic_matrix
from motion.kernels.jit import working_memory
from motion.kernels.resample import Resampler, blend, resample_each, resampler
from motion.video.picture import FramePair, InBetween, Picture
from motion.video.pixels.convert import Layout, Planes, grey_planes, rgb_planes

ASPECT_TOLERANCE = 0.05  # shapes that differ by no more than this share are one


def reduce_into(
    pictures: Sequence[Picture],
    fit: str,
    targets: Iterable[np.ndarray],
    usual_aspect: float | None = None,
) -> None:
    """Resize pictures by area averaging, and write them centred into each target.

    Args:
        pictures: The frames, as they were decoded.
        fit: `crop` makes a picture cover the target, and `pad` makes it fit inside.
        targets: Each is a contiguous uint8 [pictures, planes, H, W], grey or RGB. It gets the
            range 0 to 255.
        usual_aspect: A picture of another shape is padded to this one before it is cropped, so
            that it loses no more than the usual picture does.
    """
    targets = list(targets)
    greys = [target for target in targets if target.shape[1] == 1]
    colours = [target for target in targets if target.shape[1] > 1]
    if colours:  # colour is no motion: between two frames, it takes the nearer one
        _resize_into(colours, [rgb_planes(picture) for picture in pictures], fit, usual_aspect)
    if not greys:
        return
    for are_real, run, parts in _runs(pictures, lambda picture: not picture.between, greys):
        if are_real:
            _resize_into(parts, [grey_planes(picture) for picture in run], fit, usual_aspect)
        else:
            _interpolate_into(parts, [picture.between for picture in run], fit, usual_aspect)


def _runs(
    items: Sequence[Any], key: Callable[[Any], Any], targets: list[np.ndarray]
) -> Iterator[tuple[Any, list[Any], list[np.ndarray]]]:
    """Yield each run of items that share a key: the key, the items, and their part of targets."""
    start = 0
    for shared, group in groupby(items, key):
        run = list(group)
        stop = start + len(run)
        yield shared, run, [target[start:stop] for target in targets]
        start = stop


def _resize_into(
    targets: list[np.ndarray], sources: list[Planes], fit: str, usual_aspect: float | None
) -> None:
    """Write some frames to targets of several sizes. A video's frames may change on the way."""
    for layout, run, parts in _runs(sources, attrgetter("layout"), targets):
        planes = [plane for source in run for plane in source.planes]
        gain = 255 / 219 if layout.limited_range else 1.0
        black = 16 if layout.limited_range else 0
        for part in parts:
            size = part.shape[2:]
            plan = _plan_resize(layout, size, fit, usual_aspect)
            resample_each(planes, plan, part.reshape(len(planes), *size), gain, -black * gain)


def _interpolate_into(
    targets: list[np.ndarray], moments: list[InBetween], fit: str, usual_aspect: float | None
) -> None:
    """Write grey frames that lie between others. Those are reduced first, so flow costs little."""
    _reduce_pairs([pair for pair, _ in moments], targets, fit, usual_aspect)
    for target in targets:
        size = target.shape[2:]
        for (pair, share), frame in zip(moments, target.reshape(len(target), -1), strict=True):
            before = pair.reduced[0][size]
            after = pair.reduced[1][size]
            if not pair.close:
                from motion.video.interpolation import Interpolator

                if size not in pair.interpolators:
                    pair.interpolators[size] = Interpolator.of(before, after)
                before, after = pair.interpolators[size].moved_to(share)
            blend(before.ravel(), after.ravel(), share, frame)


def _reduce_pairs(
    pairs: list[FramePair], targets: list[np.ndarray], fit: str, usual_aspect: float | None
) -> None:
    """Give both frames of each pair the sizes of `targets`, unless they have them."""
    sizes = list({target.shape[2:] for target in targets})
    lacking = {}  # by identity, since two pairs may share a frame
    for pair in pairs:
        for picture, reduced in zip((pair.before, pair.after), pair.reduced, strict=True):
            if not reduced.keys() >= set(sizes):
                lacking[id(reduced)] = picture, reduced
    batches = [np.empty((len(lacking), 1, *size), np.uint8) for size in sizes]
    sources = [grey_planes(picture) for picture, _ in lacking.values()]
    _resize_into(batches, sources, fit, usual_aspect)
    for size, batch in zip(sizes, batches, strict=True):
        for (_, reduced), frame in zip(lacking.values(), batch[:, 0], strict=True):
            reduced[size] = frame


@working_memory
def _plan_resize(
    layout: Layout, size: tuple[int, int], fit: str, usual_aspect: float | None
) -> Resampler:
    """Return the filters that bring frames of a `layout` to `size`."""
    shape = layout.height, layout.width
    displayed = (float(layout.height), layout.width * layout.pixel_aspect)
    height, width = displayed
    if fit == "crop" and usual_aspect and abs(width / height / usual_aspect - 1) > ASPECT_TOLERANCE:
        height, width = max(height, width / usual_aspect), max(width, height * usual_aspect)
    scales = size[0] / height, size[1] / width
    scale = max(scales) if fit == "crop" else min(scales)

    make_matrix = cubic_matrix if layout.smooth and scale > 1 else area_matrix
    matrices = []
    for axis in (0, 1):
        resized = max(round(displayed[axis] * scale), 1)
        offset = int((resized - size[axis]) / 2)
        matrices.append(make_matrix(shape[axis], resized, offset, size[axis]))
    return resampler(*matrices)
