"""Make the videos that tests read."""

from fractions import Fraction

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


def texture(height, width, seed=0, channels=3):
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
    """Write RGB frames, all but losslessly. `prepare` may change the stream; `times` are in ms."""
    frames = sliding() if frames is None else frames
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", **muxer) as file:
        quality = {"libx264": {"crf": "4", "g": "8"}, "libvpx-vp9": {"lossless": "1"}}
        stream = file.add_stream(codec, fps, options=quality.get(codec, {}))
        stream.height, stream.width, stream.pix_fmt = *frames[0].shape[:2], pixels
        context = stream.codec_context
        if codec not in quality:
            context.bit_rate, context.qmin, context.qmax = 20_000_000, 1, 2
        if times is not None:
            context.time_base = Fraction(1, 1000)
        colour = (prepare(stream) if prepare else None) or {}
        for number, image in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="rgb24")
            frame = frame.reformat(format=pixels, **colour)
            frame.pts = number if times is None else times[number]
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def clip_of(path, **fields):
    return Clip(path.stem, path=str(path), **fields)


def greys(path, size=(48, 64), *, fit="crop", fps=None, flaws=None, recipe=None, **fields):
    """Return the reduced grey frames that extraction would see."""
    frames = []
    source = FileSource(clip_of(path, **fields))
    for picture in source.decode(Framing(fps=fps, **recipe or {})):
        frames.append(np.empty((1, *size), np.uint8))
        reduce_into([picture], fit, [frames[-1][None]])
    if flaws is not None:
        flaws |= source.flaws
    return np.concatenate(frames)


def extracted(path, flaws=None, fields=None, **recipe):
    """Return a clip's flow in pixels and its MHI from 0 to 1. `recipe` changes a small one."""
    small = {"flow": {"frames": 11, "size": (48, 64)}, "mhi": {"frames": 11, "size": (48, 64)}}
    streams = list(load_recipe(small | recipe).streams().values())
    clips = Extractor(streams).extract(FileSource(clip_of(path, **fields or {})))
    if flaws is not None:
        flaws |= clips[0].footage_flaws
    return [clip.stream.values(clip.stored) for clip in clips]


def sampled(path, streams, **options):
    """Return the frames that each stream needs of a file."""
    return sample_clip(FileSource(clip_of(path)), streams, **options)


def saved(path, frames):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, frames)
    return path


def write_images(folder, frames, name="{:03}.png"):
    folder.mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / name.format(number)), frame)
    return folder


def numbered(count):
    """Frames whose brightness is four times their number."""
    return np.arange(count, dtype=np.uint8)[:, None, None, None] * np.full((48, 64, 3), 4, np.uint8)


def numbers(seen):
    return np.rint(seen.mean((1, 2)) / 4).astype(int).tolist()


def reason(path, recipe=None, **fields):
    """Return why a clip is skipped."""
    with pytest.raises(ClipError) as error:
        extracted(path, fields=fields, **recipe or {})
    assert str(path.parent) not in str(error.value)
    return str(error.value)


def bt601(frames):
    return frames @ np.array([0.299, 0.587, 0.114])
