"""Turn a decoded frame into a small grey or RGB one."""

from collections.abc import Iterable, Sequence

import numpy as np

from motion.kernels.filters import area_matrix, cubic_matrix
from motion.kernels.jit import working_memory
from motion.kernels.resample import Resampler, blend, resample, resampler
from motion.video.picture import InBetween, Picture
from motion.video.pixels.convert import Planes, grey_planes, rgb_planes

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
        targets: Each is contiguous uint8 [pictures, planes, H, W], grey or RGB, and gets the range 0 to 255.
        usual_aspect: A picture of another shape is padded to this one before it is cropped, so
            that it loses no more than the usual picture does.
    """
    targets = list(targets)
    for picture, *frames in zip(pictures, *targets, strict=True):
        greys = [frame for frame in frames if len(frame) == 1]
        colours = [frame for frame in frames if len(frame) > 1]
        if greys and picture.between:
            _interpolate_into(greys, picture.between, fit, usual_aspect)
        elif greys:
            _resize_into(greys, grey_planes(picture), fit, usual_aspect)
        if colours:  # colour is no motion: between two frames, it takes the nearer one
            _resize_into(colours, rgb_planes(picture), fit, usual_aspect)


def _resize_into(
    frames: list[np.ndarray], source: Planes, fit: str, usual_aspect: float | None
) -> None:
    """Write the planes of one picture to `frames` [planes, H, W] of several sizes."""
    shape = len(source.planes[0]), source.width
    gain = 255 / 219 if source.limited_range else 1.0
    black = 16 if source.limited_range else 0
    for frame in frames:
        size = frame.shape[1:]
        plan = _plan_resize(shape, source.pixel_aspect, size, fit, source.smooth, usual_aspect)
        for number, plane in enumerate(source.planes):
            resample(plane, plan, frame[number], gain, -black * gain)


def _interpolate_into(
    frames: list[np.ndarray], between: InBetween, fit: str, usual_aspect: float | None
) -> None:
    """Write a picture between two to grey `frames` [1, H, W].

    The two are reduced first, so that their flow costs little.
    """
    pair = between.pair
    for picture, reduced in zip((pair.before, pair.after), pair.reduced, strict=True):
        lacking = [np.empty_like(frame) for frame in frames if frame.shape not in reduced]
        if lacking:
            _resize_into(lacking, grey_planes(picture), fit, usual_aspect)
            reduced.update((frame.shape, frame) for frame in lacking)

    for frame in frames:
        before = pair.reduced[0][frame.shape]
        after = pair.reduced[1][frame.shape]
        if not pair.close:
            from motion.video.interpolation import Interpolator

            if frame.shape not in pair.interpolators:
                pair.interpolators[frame.shape] = Interpolator.of(before[0], after[0])
            before, after = pair.interpolators[frame.shape].moved_to(between.share)
        blend(before.ravel(), after.ravel(), between.share, frame.reshape(-1))


@working_memory
def _plan_resize(
    shape: tuple[int, int],
    pixel_aspect: float,
    size: tuple[int, int],
    fit: str,
    smooth: bool,
    usual_aspect: float | None,
) -> Resampler:
    """Return the filters that bring frames of `shape` to `size`."""
    displayed = (float(shape[0]), shape[1] * pixel_aspect)
    height, width = displayed
    if fit == "crop" and usual_aspect and abs(width / height / usual_aspect - 1) > ASPECT_TOLERANCE:
        height, width = max(height, width / usual_aspect), max(width, height * usual_aspect)
    scales = size[0] / height, size[1] / width
    scale = max(scales) if fit == "crop" else min(scales)

    make_matrix = cubic_matrix if smooth and scale > 1 else area_matrix
    matrices = []
    for axis in (0, 1):
        resized = max(round(displayed[axis] * scale), 1)
        offset = int((resized - size[axis]) / 2)
        matrices.append(make_matrix(shape[axis], resized, offset, size[axis]))
    return resampler(*matrices)
