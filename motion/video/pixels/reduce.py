"""Turn a decoded frame into a small grey or RGB one."""

from collections.abc import Iterable, Sequence

import numpy as np

from motion.kernels.filters import area_matrix, cubic_matrix
from motion.kernels.jit import working_memory
from motion.kernels.resample import Resampler, resample, resampler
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
        targets: Each is uint8 [pictures, planes, H, W], grey or RGB, and gets the range 0 to 255.
        usual_aspect: A picture of another shape is padded to this one before it is cropped, so
            that it loses no more than the usual picture does.
    """
    converted: dict[tuple[int, int], Planes] = {}  # by a picture's number and the count of planes
    for target in targets:
        n_planes = target.shape[1]
        convert = grey_planes if n_planes == 1 else rgb_planes
        for number, (picture, frame) in enumerate(zip(pictures, target, strict=True)):
            if picture.between and n_planes == 1:  # colour is no motion: it takes the nearer frame
                frame[0] = _interpolate(picture.between, frame.shape[1:], fit, usual_aspect)
                continue
            if (number, n_planes) not in converted:
                converted[number, n_planes] = convert(picture)
            _resize_into(frame, converted[number, n_planes], fit, usual_aspect)


def _resize_into(frame: np.ndarray, source: Planes, fit: str, usual_aspect: float | None) -> None:
    shape = len(source.planes[0]), source.width
    plan = _plan_resize(
        shape, source.pixel_aspect, frame.shape[1:], fit, source.smooth, usual_aspect
    )
    gain = 255 / 219 if source.limited_range else 1.0
    black = 16 if source.limited_range else 0
    for number, plane in enumerate(source.planes):
        resample(plane, plan, frame[number], gain, -black * gain)


def _interpolate(
    between: InBetween, size: tuple[int, ...], fit: str, usual_aspect: float | None
) -> np.ndarray:
    """Return a grey frame between two, which are reduced first, so that their flow costs little."""
    from motion.video.interpolation import Interpolator

    pair = between.pair
    if size not in pair.interpolators:
        for picture, reduced in zip((pair.before, pair.after), pair.reduced, strict=True):
            if size not in reduced:
                reduced[size] = np.empty(size, np.uint8)
                reduce_into([picture], fit, [reduced[size][None, None]], usual_aspect)
        before, after = (reduced[size] for reduced in pair.reduced)
        if pair.close:
            pair.interpolators[size] = Interpolator(before, after)
        else:
            pair.interpolators[size] = Interpolator.with_flow(before, after)
    return pair.interpolators[size].frame_at(between.share)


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
