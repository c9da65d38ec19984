"""Turn a decoded frame into a small, upright, grey or RGB one."""

from functools import lru_cache
from typing import NamedTuple

import av
import numpy as np
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorRange

from motion.kernels.filters import area_matrix
from motion.kernels.pixels import add_chroma
from motion.kernels.resample import Resampler, as_source, resample, resampler
from motion.video.decode import Picture

# Formats whose first plane is 8-bit luma.
_PLANAR = {f"yuv{j}{layout}p" for j in ("", "j") for layout in (410, 411, 420, 422, 440, 444)}
# FFmpeg's codes for the BT.601 matrix. A video that names no matrix is taken to use it.
_BT601 = {2, 5, 6}
_BT709 = 1
# BT.601 luma is BT.709 luma plus these shares of its Cb and Cr.
_BT709_CHROMA = np.array([0.1016, 0.1961])


class Planes(NamedTuple):
    """Upright 8-bit planes, whose rows may run on past `width`."""

    planes: list[np.ndarray]
    width: int
    pixel_aspect: float
    limited_range: bool


def grey_planes(picture: Picture) -> Planes:
    """Return a frame's BT.601 luma, from its own luma plane where that will do."""
    frame = picture.frame
    name, matrix = frame.format.name, frame.colorspace
    limited = frame.color_range != ColorRange.JPEG and not name.startswith("yuvj")
    if name in _PLANAR and matrix in _BT601:
        return _upright(picture, [_plane(frame, 0)], limited)
    if name in ("yuv420p", "yuvj420p") and matrix == _BT709:
        luma, blue, red = (_plane(frame, number) for number in range(3))
        weights = np.rint(_BT709_CHROMA * (219 / 224 if limited else 1) * 256).astype(int)
        mixed = np.empty_like(luma)
        add_chroma(luma, blue, red, tuple(weights), mixed)
        return _upright(picture, [mixed], limited)
    import cv2

    return _upright(picture, [cv2.cvtColor(_rgb(frame), cv2.COLOR_RGB2GRAY)], False)


def rgb_planes(picture: Picture) -> Planes:
    import cv2

    return _upright(picture, list(cv2.split(_rgb(picture.frame))), False)


def fit_into(source: Planes, fit: str, out: np.ndarray) -> None:
    """Resize by area averaging to cover `out` (`crop`) or fit inside it (`pad`), centred.

    `out` is uint8 [planes, H, W], and gets the full range of 0 to 255.
    """
    shape = len(source.planes[0]), source.width
    plan = _plan(shape, source.pixel_aspect, out.shape[1:], fit)
    gain, black = (255 / 219, 16) if source.limited_range else (1.0, 0)
    for plane, target in zip(source.planes, out, strict=True):
        resample(plane, plan, target, (gain, -black * gain, 0.0, 255.0))


@lru_cache(maxsize=16)
def _plan(shape: tuple[int, int], aspect: float, size: tuple[int, int], fit: str) -> Resampler:
    shown = (shape[0], shape[1] * aspect)
    scale = (max if fit == "crop" else min)(size[0] / shown[0], size[1] / shown[1])
    resized = [max(round(side * scale), 1) for side in shown]
    sides = zip(shape, resized, size, strict=True)
    return resampler(
        *(area_matrix(old, new, int((new - kept) / 2), kept) for old, new, kept in sides)
    )


def _plane(frame: av.VideoFrame, number: int) -> np.ndarray:
    plane = frame.planes[number]
    return as_source(np.frombuffer(plane, np.uint8).reshape(plane.height, -1))  # type: ignore[call-overload]


def _rgb(frame: av.VideoFrame) -> np.ndarray:
    return frame.to_ndarray(format="rgb24", threads=1)


def _upright(picture: Picture, planes: list[np.ndarray], limited: bool) -> Planes:
    """Apply the frame's display matrix: quarter turns and mirrors."""
    width, aspect = picture.frame.width, picture.pixel_aspect
    if matrix := picture.frame.side_data.get(SideData.DISPLAYMATRIX):
        # A pixel at (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d, *_ = np.frombuffer(matrix, np.int32).tolist()
        planes = [plane[:, :width] for plane in planes]
        if abs(b) > abs(a):
            planes, aspect, a, d = [plane.T for plane in planes], 1 / aspect, c, b
        planes = [plane[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1] for plane in planes]
        width = planes[0].shape[1]
    return Planes([as_source(plane) for plane in planes], width, aspect, limited)
