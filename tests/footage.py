"""Make the footage that tests read, and read it as extraction does."""

from fractions import Fraction
from typing import NamedTuple

import av
import cv2
import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.streams.extractor import Extractor
from motion.streams.kinds import RgbStream
from motion.streams.recipe import load_recipe
from motion.streams.sample import sample_clip
from motion.video.framing import Framing
from motion.video.pixels.reduce import reduce_into
from motion.video.sources.files import FileSource

# It names all that `motion extract` would choose, so that its streams have the same names there.
SMALL = {
    "fit": "crop",
    "footage": None,
    "flow": {"frames": 6, "size": 32},
    "mhi": {"frames": 4, "size": 48, "tau": 5},
}
FLOW, MHI = load_recipe(SMALL).streams().values()
RGB = RgbStream(frames=3, size=(48, 64))
# These keep the size of the frames that `sliding` makes, and have an output for each of its steps.
UNSCALED = {"flow": {"frames": 11, "size": (48, 64)}, "mhi": {"frames": 11, "size": (48, 64)}}
LOSSLESS = {"codec": "ffv1", "pixels": "bgr0"}  # options of `write_video`

_BEST_QUALITY = {"libx264": {"crf": "4", "g": "8"}, "libvpx-vp9": {"lossless": "1"}}
_LEVELS_PER_FRAME = 4  # of `numbered` frames


def texture(height, width, seed=0, channels=3):
    """Return smooth noise in uint8: [H, W, 3], or [H, W] for one channel."""
    noise = np.random.default_rng(seed).random((height, width, channels), np.float32)
    smooth = cv2.GaussianBlur(noise, (0, 0), 2.5)
    return cv2.normalize(smooth, None, 20, 235, cv2.NORM_MINMAX, cv2.CV_8U)


def sliding(count=12, height=48, width=64, *, dx=1, dy=0, seed=0, channels=3):
    """Return frames of a texture that moves by (dx, dy) pixels a frame."""
    image = texture(height, width, seed, channels)
    return np.stack([np.roll(image, (t * dy, t * dx), (0, 1)) for t in range(count)])


def write_video(
    path,
    frames=None,
    *,
    codec="libx264",
    pixels="yuv420p",
    fps=10,
    times=None,
    prepare=None,
    **muxer,
):
    """Write a video, all but losslessly, and return its path.

    Args:
        frames: RGB, [T, H, W, 3]. By default, those of `sliding`.
        pixels: FFmpeg's name of the pixel format.
        times: Each frame's, in milliseconds, if they are not even.
        prepare: May change the stream, and may return options for converting each frame's colours.
        muxer: Options of `av.open`.
    """
    frames = sliding() if frames is None else frames
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", **muxer) as file:
        stream = file.add_stream(codec, fps, options=dict(_BEST_QUALITY.get(codec, {})))
        stream.height, stream.width = frames[0].shape[:2]
        stream.pix_fmt = pixels
        context = stream.codec_context
        if codec not in _BEST_QUALITY:
            context.bit_rate = 20_000_000
            context.qmin = 1
            context.qmax = 2
        if times is not None:
            context.time_base = Fraction(1, 1000)
        colour_options = prepare(stream) if prepare else None
        for number, image in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="rgb24")
            frame = frame.reformat(format=pixels, **colour_options or {})
            frame.pts = number if times is None else times[number]
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def saved(path, frames):
    """Write an array as a .npy file, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, frames)
    return path


def write_images(folder, frames, name="{:03}.png"):
    """Write a file for each frame, with its number in its name, and return the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / name.format(number)), frame)
    return folder


def numbered(count):
    """Return RGB frames whose brightness tells their number."""
    step = np.full((48, 64, 3), _LEVELS_PER_FRAME, np.uint8)
    return np.arange(count, dtype=np.uint8)[:, None, None, None] * step


def frame_numbers(frames):
    """Return which of the `numbered` frames these grey ones are."""
    return np.rint(frames.mean((1, 2)) / _LEVELS_PER_FRAME).astype(int).tolist()


def bt601(frames):
    """Return RGB frames in grey."""
    return frames @ np.array([0.299, 0.587, 0.114])


def assert_shows(seen, frames, tolerance=2.0):
    """Check that grey frames show these RGB ones."""
    assert len(seen) == len(frames)
    np.testing.assert_array_less(np.abs(seen - bt601(frames)).mean(), tolerance)


def clip_of(path, **fields):
    """Return the clip of a file or a folder."""
    return Clip(path.stem, path=str(path), **fields)


class Decoded(NamedTuple):
    """The reduced grey frames that extraction would see, and the flaws of their source."""

    frames: np.ndarray
    flaws: set


def decode(path, size=(48, 64), *, fit="crop", fps=None, recipe=None, **fields):
    """Read a clip. `recipe` has further settings of its framing, and `fields` the clip's own."""
    source = FileSource(clip_of(path, **fields))
    frames = []
    for picture in source.decode(Framing(fps=fps, **recipe or {})):
        frame = np.empty(size, np.uint8)
        reduce_into([picture], fit, [frame[None, None]])
        frames.append(frame)
    return Decoded(np.stack(frames), source.flaws)


def greys(path, size=(48, 64), **options):
    """Return only the frames of `decode`."""
    return decode(path, size, **options).frames


def sampled(path, streams, **options):
    """Return the frames that each stream needs of a file."""
    return sample_clip(FileSource(clip_of(path)), streams, **options)


def extracted(path, **recipe):
    """Return a clip's flow in pixels and its MHI from 0 to 1. `recipe` changes `UNSCALED`."""
    return [clip.stream.values(clip.stored) for clip in _extract(clip_of(path), recipe)]


def footage_flaws(path, recipe=None, **fields):
    """Return what extraction finds wrong with a clip's footage."""
    flow, _ = _extract(clip_of(path, **fields), recipe or {})
    return flow.footage_flaws


def skip_reason(path, recipe=None, **fields):
    """Return why a clip is skipped, which must not show where it lies."""
    with pytest.raises(ClipError) as error:
        _extract(clip_of(path, **fields), recipe or {})
    assert str(path.parent) not in str(error.value)
    return str(error.value)


def _extract(clip, recipe):
    streams = list(load_recipe(UNSCALED | recipe).streams().values())
    return Extractor(streams).extract(FileSource(clip))
