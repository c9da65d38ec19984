"""Get a frame's pixels as a player shows them: as 8-bit planes, or in the sensor's own values."""

from typing import NamedTuple

import av
import numpy as np
from av.sidedata.sidedata import Type as SideData
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange

from motion.kernels.pixels import add_chroma
from motion.kernels.resample import as_source
from motion.video.picture import LUMA, NO_CROP, Picture
from motion.video.pixels.scales import sample_rows

# Formats whose first plane is 8-bit luma.
_PLANAR = {f"yuv{j}{layout}p" for j in ("", "j") for layout in (410, 411, 420, 422, 440, 444)}
# FFmpeg's codes for colour matrices.
_BT709 = 1
_UNSPECIFIED = 2
# The matrices that swscale tells from BT.601. A video that names no matrix is taken to use that.
# So is one that names another, as its first plane is near enough to luma.
_NOT_BT601 = {1, 4, 7, 9}
# BT.601 luma is BT.709 luma plus these shares of its Cb and Cr.
_BT709_CHROMA = 0.1016, 0.1961


class Layout(NamedTuple):
    """How the planes of a frame are to be resized.

    Attributes:
        limited_range: Whether black is 16 and white 235.
        smooth: Whether to enlarge them by interpolation, since blocks have no flow.
    """

    height: int
    width: int
    pixel_aspect: float
    limited_range: bool
    smooth: bool


class Planes(NamedTuple):
    """Upright 8-bit planes of one frame, each [H, W], whose rows may run on past its width."""

    planes: list[np.ndarray]
    layout: Layout


def grey_planes(picture: Picture) -> Planes:
    """Return a frame's BT.601 luma, from its own luma plane where that will do."""
    frame = picture.frame
    if isinstance(frame, np.ndarray):
        is_grey = frame.ndim == 2 and frame.dtype == np.uint8
        return _upright_planes(picture, [frame if is_grey else _to_grey(frame)])

    name = frame.format.name
    is_limited = frame.color_range != ColorRange.JPEG and not name.startswith("yuvj")
    if name in _PLANAR and frame.colorspace not in _NOT_BT601:
        return _upright_planes(picture, [_plane(frame, 0)], is_limited)
    if name in ("yuv420p", "yuvj420p") and frame.colorspace == _BT709:
        luma, blue, red = (as_source(_plane(frame, number)) for number in range(3))
        scale = (219 / 224 if is_limited else 1) * 256
        weights = tuple(round(share * scale) for share in _BT709_CHROMA)
        mixed = np.empty_like(luma)
        add_chroma(luma, blue, red, weights, mixed)
        return _upright_planes(picture, [mixed], is_limited)
    return _upright_planes(picture, [_to_grey(frame)])


def rgb_planes(picture: Picture) -> Planes:
    """Return a frame's red, green and blue."""
    import cv2

    return _upright_planes(picture, list(cv2.split(_to_rgb(picture.frame))))


def is_deep(picture: Picture) -> bool:
    """Tell whether a frame's values may be a sensor's own. Colour in 10 or 12 bits is not."""
    frame = picture.frame
    if isinstance(frame, np.ndarray):
        return frame.dtype != np.uint8
    bits = frame.format.components[0].bits
    return bits >= 16 or (bits > 8 and frame.format.name.startswith("gray"))


def fills_its_range(picture: Picture) -> bool:
    """Tell whether a deep frame's values spread over 8 of the 32 parts of their range."""
    values = np.asarray(with_raw_values(picture, colour=True).frame)
    if values.dtype != np.uint16:
        return False
    frame = picture.frame
    bits = 16 if isinstance(frame, np.ndarray) else frame.format.components[0].bits
    counts = np.bincount((sample_rows(values) // 2 ** (bits - 5)).astype(int).ravel())
    return int(np.count_nonzero(counts > counts.sum() / 500)) >= 8


def with_raw_values(picture: Picture, *, colour: bool) -> Picture:
    """Return a picture whose frame is an upright array of its own values, in `colour` or grey."""
    values = picture.frame
    pixel_aspect = picture.pixel_aspect
    if isinstance(values, av.VideoFrame):
        (values,), pixel_aspect = _as_displayed(picture, [_raw_array(values)])
    if values.ndim == 3 and not colour:
        grey = values @ LUMA
        values = (grey if values.dtype.kind == "f" else np.rint(grey)).astype(values.dtype)
    return picture._replace(frame=values, pixel_aspect=pixel_aspect, crop=NO_CROP)


def display_aspect(picture: Picture) -> float:
    """Return a frame's width over its height, as a viewer shows it."""
    blank_plane = np.broadcast_to(0, picture.shape)
    (upright,), pixel_aspect = _as_displayed(picture, [blank_plane])
    return upright.shape[1] * pixel_aspect / upright.shape[0]


def _raw_array(frame: av.VideoFrame) -> np.ndarray:
    """Return a frame as [H, W] or [H, W, 3], with all of its bits."""
    pixel_format = frame.format
    bits = pixel_format.components[0].bits
    has_grey_plane = pixel_format.is_planar or len(pixel_format.components) == 1
    if bits > 8 and has_grey_plane and not pixel_format.is_rgb:
        byte_order = ">" if pixel_format.is_big_endian else "<"
        kind = "f" if pixel_format.name.startswith("grayf") else "u"
        dtype = np.dtype(f"{byte_order}{kind}{2 if bits <= 16 else 4}")
        rows = np.frombuffer(frame.planes[0], dtype).reshape(frame.height, -1)  # type: ignore[call-overload]
        return rows[:, : frame.width].astype(dtype.newbyteorder("="))
    if "f32" in pixel_format.name or "f16" in pixel_format.name:
        return frame.to_ndarray(format="gbrpf32le", threads=1)
    return _reformat(frame, "rgb48le" if bits > 8 else "rgb24")


def _plane(frame: av.VideoFrame, number: int) -> np.ndarray:
    plane = VideoPlane(frame, number)  # `frame.planes` would make all of them
    return np.ndarray((plane.height, abs(plane.line_size)), np.uint8, plane)  # type: ignore[arg-type]


def _to_grey(frame: av.VideoFrame | np.ndarray) -> np.ndarray:
    import cv2

    return cv2.cvtColor(_to_rgb(frame), cv2.COLOR_RGB2GRAY)


def _to_rgb(frame: av.VideoFrame | np.ndarray) -> np.ndarray:
    if isinstance(frame, av.VideoFrame):
        return _reformat(frame, "rgb24")
    if frame.dtype != np.uint8:
        frame = np.rint(frame.clip(0, 65_535) / np.float32(257)).astype(np.uint8)
    return frame if frame.ndim == 3 else frame[..., None].repeat(3, axis=2)


def _reformat(frame: av.VideoFrame, pixel_format: str) -> np.ndarray:
    if frame.colorspace not in _NOT_BT601 and not frame.format.is_rgb:
        frame.colorspace = _UNSPECIFIED
    return frame.to_ndarray(format=pixel_format, threads=1)


def _upright_planes(
    picture: Picture, planes: list[np.ndarray], limited_range: bool = False
) -> Planes:
    upright, pixel_aspect = _as_displayed(picture, planes)
    width = picture.shape[1] if upright is planes else upright[0].shape[1]
    layout = Layout(len(upright[0]), width, pixel_aspect, limited_range, picture.scaled)
    return Planes(list(map(as_source, upright)), layout)


def _as_displayed(picture: Picture, planes: list[np.ndarray]) -> tuple[list[np.ndarray], float]:
    """Crop, turn and mirror a frame's planes as its metadata says. Return its pixel aspect too."""
    frame = picture.frame
    pixel_aspect = picture.pixel_aspect
    if not isinstance(frame, av.VideoFrame):
        return planes, pixel_aspect
    side_data = frame.side_data  # most frames have none, which is quicker to see than a missing key
    matrix = side_data.get(SideData.DISPLAYMATRIX) if side_data else None
    if matrix or picture.crop != NO_CROP:
        left, right, top, bottom = picture.crop
        planes = [
            plane[top : frame.height - bottom, left : frame.width - right] for plane in planes
        ]
    if not matrix:
        return planes, pixel_aspect

    # A pixel at (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d, *_ = np.frombuffer(matrix, np.int32).tolist()
    across, down = a, d
    if abs(b) > abs(a):  # a quarter turn
        planes = [plane.swapaxes(0, 1) for plane in planes]
        pixel_aspect = 1 / pixel_aspect
        across, down = c, b
    row_step = -1 if down < 0 else 1
    column_step = -1 if across < 0 else 1
    return [plane[::row_step, ::column_step] for plane in planes], pixel_aspect
