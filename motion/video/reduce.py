"""Turn a decoded frame into a small, upright, grey or RGB one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import av
import numpy as np
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorRange

from motion.kernels.filters import area_matrix, cubic_matrix
from motion.kernels.jit import working_memory
from motion.kernels.pixels import add_chroma
from motion.kernels.resample import Resampler, as_source, resample, resampler
from motion.video.picture import Between, Picture

# Formats whose first plane is 8-bit luma.
_PLANAR = {f"yuv{j}{layout}p" for j in ("", "j") for layout in (410, 411, 420, 422, 440, 444)}
_BT709, _UNNAMED = 1, 2
# FFmpeg's codes for the matrices that swscale tells from BT.601. A video that names no matrix is
# taken to use that. So is one that names another, as its first plane is near enough to luma.
_CONVERTED = {1, 4, 7, 9}
SAME_ASPECT = 0.05  # shapes that differ by no more than this share are one
LUMA = np.array([0.299, 0.587, 0.114])
# BT.601 luma is BT.709 luma plus these shares of its Cb and Cr.
_BT709_CHROMA = np.array([0.1016, 0.1961])


class Planes(NamedTuple):
    """Upright 8-bit planes, whose rows may run on past `width`."""

    planes: list[np.ndarray]
    width: int
    pixel_aspect: float
    limited_range: bool
    smooth: bool = False  # enlarge it by interpolation, since blocks have no flow


def grey_planes(picture: Picture) -> Planes:
    """Return a frame's BT.601 luma, from its own luma plane where that will do."""
    frame = picture.frame
    if isinstance(frame, np.ndarray):
        is_grey = frame.ndim == 2 and frame.dtype == np.uint8
        return _upright(picture, [frame if is_grey else _grey(frame)], False)
    name, matrix = frame.format.name, frame.colorspace
    limited = frame.color_range != ColorRange.JPEG and not name.startswith("yuvj")
    if name in _PLANAR and matrix not in _CONVERTED:
        return _upright(picture, [_plane(frame, 0)], limited)
    if name in ("yuv420p", "yuvj420p") and matrix == _BT709:
        luma, blue, red = (_plane(frame, number) for number in range(3))
        weights = np.rint(_BT709_CHROMA * (219 / 224 if limited else 1) * 256).astype(int)
        mixed = np.empty_like(luma)
        add_chroma(luma, blue, red, tuple(weights), mixed)
        return _upright(picture, [mixed], limited)
    return _upright(picture, [_grey(frame)], False)


def rgb_planes(picture: Picture) -> Planes:
    import cv2

    return _upright(picture, list(cv2.split(_rgb(picture.frame))), False)


def is_deep(picture: Picture) -> bool:
    """Tell whether a frame's values may be a sensor's own. Colour in 10 or 12 bits is not."""
    if isinstance(frame := picture.frame, np.ndarray):
        return frame.dtype != np.uint8
    bits = frame.format.components[0].bits
    return bits >= 16 or (bits > 8 and frame.format.name.startswith("gray"))


def values_of(picture: Picture, *, colour: bool) -> Picture:
    """Return a frame as an upright array of its own values, with its `colour` or without."""
    frame, aspect = picture.frame, picture.pixel_aspect
    if isinstance(frame, av.VideoFrame):
        form, first = frame.format, frame.format.components[0]
        if first.bits > 8 and not form.is_rgb and (form.is_planar or len(form.components) == 1):
            kind = "f" if form.name.startswith("grayf") else "u"
            dtype = np.dtype(f"{'<>'[form.is_big_endian]}{kind}{2 if first.bits <= 16 else 4}")
            rows = np.frombuffer(frame.planes[0], dtype).reshape(frame.height, -1)  # type: ignore[call-overload]
            values = rows[:, : frame.width].astype(dtype.newbyteorder("="))
        elif "f32" in form.name or "f16" in form.name:
            values = frame.to_ndarray(format="gbrpf32le", threads=1)
        elif first.bits > 8:
            values = _converted(frame, "rgb48le")
        else:
            values = _converted(frame, "rgb24")
        (frame,), aspect = _turned(picture, [values])
    if frame.ndim == 3 and not colour:
        grey = frame @ LUMA
        frame = (grey if frame.dtype.kind == "f" else np.rint(grey)).astype(frame.dtype)
    return picture._replace(frame=frame, pixel_aspect=aspect)


def shown_aspect(picture: Picture) -> float:
    """Return a frame's width over its height, as a viewer shows it."""
    (upright,), pixel_aspect = _turned(picture, [np.broadcast_to(0, picture.shape)])
    return upright.shape[1] * pixel_aspect / upright.shape[0]


def reduce_into(
    pictures: Sequence[Picture],
    fit: str,
    targets: Iterable[np.ndarray],
    usual_aspect: float | None = None,
) -> None:
    """Resize by area averaging to cover each target (`crop`) or fit inside it (`pad`), centred.

    A target is uint8 [pictures, planes, H, W], grey or RGB, and gets the full range of 0 to 255.
    A picture that is not of the `usual_aspect` is padded to that before it is cropped, so that it
    loses no more than the usual one does.
    """
    sources: dict[tuple[int, int], Planes] = {}
    for target in targets:
        count = target.shape[1]
        for number, (picture, frame) in enumerate(zip(pictures, target, strict=True)):
            if picture.between and count == 1:  # colour is no motion, and takes the nearer frame
                frame[0] = _interpolated(picture.between, frame.shape[1:], fit, usual_aspect)
                continue
            if (number, count) not in sources:
                sources[number, count] = (grey_planes if count == 1 else rgb_planes)(picture)
            _resize_into(frame, sources[number, count], fit, usual_aspect)


def _resize_into(frame: np.ndarray, source: Planes, fit: str, usual_aspect: float | None) -> None:
    shape = len(source.planes[0]), source.width
    plan = _plan(shape, source.pixel_aspect, frame.shape[1:], fit, source.smooth, usual_aspect)
    gain, black = (255 / 219, 16) if source.limited_range else (1.0, 0)
    for number, plane in enumerate(source.planes):
        resample(plane, plan, frame[number], gain, -black * gain)


def _interpolated(
    between: Between, size: tuple[int, ...], fit: str, usual_aspect: float | None
) -> np.ndarray:
    """Return a grey frame between two, which are reduced first, so that their flow costs little."""
    from motion.video.interpolation import Motion

    pair = between.pair
    if size not in pair.motions:
        for picture, reduced in zip((pair.before, pair.after), pair.reduced, strict=True):
            if size not in reduced:
                reduced[size] = np.empty(size, np.uint8)
                reduce_into([picture], fit, [reduced[size][None, None]], usual_aspect)
        before, after = (reduced[size] for reduced in pair.reduced)
        pair.motions[size] = Motion(before, after, None) if pair.close else Motion.of(before, after)
    return pair.motions[size].frame_at(between.share)


@working_memory
def _plan(
    shape: tuple[int, int],
    aspect: float,
    size: tuple[int, int],
    fit: str,
    smooth: bool,
    usual_aspect: float | None,
) -> Resampler:
    shown = (float(shape[0]), shape[1] * aspect)
    height, width = shown
    if fit == "crop" and usual_aspect and abs(width / height / usual_aspect - 1) > SAME_ASPECT:
        height, width = max(height, width / usual_aspect), max(width, height * usual_aspect)
    scale = (max if fit == "crop" else min)(size[0] / height, size[1] / width)
    resized = [max(round(side * scale), 1) for side in shown]
    sides = zip(shape, resized, size, strict=True)
    matrix = cubic_matrix if smooth and scale > 1 else area_matrix
    return resampler(*(matrix(old, new, int((new - kept) / 2), kept) for old, new, kept in sides))


def _plane(frame: av.VideoFrame, number: int) -> np.ndarray:
    plane = frame.planes[number]
    return as_source(np.frombuffer(plane, np.uint8).reshape(plane.height, -1))  # type: ignore[call-overload]


def _grey(frame: av.VideoFrame | np.ndarray) -> np.ndarray:
    import cv2

    return cv2.cvtColor(_rgb(frame), cv2.COLOR_RGB2GRAY)


def _rgb(frame: av.VideoFrame | np.ndarray) -> np.ndarray:
    if isinstance(frame, av.VideoFrame):
        return _converted(frame, "rgb24")
    if frame.dtype != np.uint8:
        frame = np.rint(frame.clip(0, 65_535) / np.float32(257)).astype(np.uint8)
    return frame if frame.ndim == 3 else frame[..., None].repeat(3, axis=2)


def _converted(frame: av.VideoFrame, to: str) -> np.ndarray:
    if frame.colorspace not in _CONVERTED and not frame.format.is_rgb:
        frame.colorspace = _UNNAMED
    return frame.to_ndarray(format=to, threads=1)


def _upright(picture: Picture, planes: list[np.ndarray], limited: bool) -> Planes:
    turned, aspect = _turned(picture, planes)
    width = picture.shape[1] if turned is planes else turned[0].shape[1]
    return Planes([as_source(plane) for plane in turned], width, aspect, limited, picture.scaled)


def _turned(picture: Picture, planes: list[np.ndarray]) -> tuple[list[np.ndarray], float]:
    """Apply a frame's display matrix (quarter turns and mirrors) to planes and pixel aspect."""
    frame, aspect = picture.frame, picture.pixel_aspect
    if isinstance(frame, av.VideoFrame) and (matrix := frame.side_data.get(SideData.DISPLAYMATRIX)):
        # A pixel at (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d, *_ = np.frombuffer(matrix, np.int32).tolist()
        planes = [plane[:, : frame.width] for plane in planes]
        if abs(b) > abs(a):
            planes, aspect, a, d = [plane.swapaxes(0, 1) for plane in planes], 1 / aspect, c, b
        planes = [plane[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1] for plane in planes]
    return planes, aspect
