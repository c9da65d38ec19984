"""Only the part of a frame that its container shows is read."""

import struct
from fractions import Fraction

import av
import numpy as np
import pytest

from motion.video.framing import Framing
from motion.video.pixels.convert import display_aspect, with_raw_values
from motion.video.pixels.reduce import reduce_into
from motion.video.probe import measure_footage
from motion.video.sensors.base import Reading
from motion.video.sources.files import FileSource
from tests.footage import assert_shows, clip_of, greys, sliding, write_video
from tests.motion.video.ffmpeg.recordings import piped_pictures

FRAMES = sliding()
HEIGHT, WIDTH = FRAMES.shape[1:3]
CENTRED = (16, 16, 8, 8)  # left, right, top, bottom
OFF_CENTRE = (27, 5, 3, 29)


def with_border(frames, border):
    left, right, top, bottom = border
    return np.pad(frames, [(0, 0), (top, bottom), (left, right), (0, 0)], constant_values=255)


def write_mov(path, border, **settings):
    """Write frames with a border, and a `clap` box that hides it."""
    write_video(path.with_suffix(".mov"), with_border(FRAMES, border), **settings)
    left, right, top, bottom = border
    aperture = struct.pack(
        ">I4s8i", 40, b"clap", WIDTH, 1, HEIGHT, 1, left - right, 2, top - bottom, 2
    )
    data = bytearray(path.with_suffix(".mov").read_bytes())
    at = data.rindex(b"moov")  # it comes last, so the frames stay where they are
    sizes_at = []
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd"):
        at = data.index(box, at)
        sizes_at.append(at - 4)
    description = at + 12
    for size_at in [*sizes_at, description]:
        (size,) = struct.unpack_from(">I", data, size_at)
        struct.pack_into(">I", data, size_at, size + len(aperture))
    data[description + 86 : description + 86] = aperture
    path.with_suffix(".mov").write_bytes(data)
    return path.with_suffix(".mov")


def write_mkv(path, border, **settings):
    """Write frames with a border. FFmpeg turns the box that hides it into Matroska's PixelCrop."""
    mov = write_mov(path, border, **settings)
    mkv = path.with_suffix(".mkv")
    with av.open(str(mov)) as source, av.open(str(mkv), "w") as file:
        stream = file.add_stream_from_template(source.streams.video[0], opaque=True)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                file.mux(packet)
    return mkv


def first_picture(path):
    return next(FileSource(clip_of(path)).decode(Framing()))


each_container = pytest.mark.parametrize("write", [write_mov, write_mkv])


@each_container
@pytest.mark.parametrize("border", [CENTRED, OFF_CENTRE])
@pytest.mark.parametrize("pixels", ["yuv444p", "yuv444p10le"])
def test_a_hidden_border_is_not_read(tmp_path, write, border, pixels):
    path = write(tmp_path / "a", border, pixels=pixels)
    assert_shows(greys(path), FRAMES)
    assert_shows(greys(path, start=0.9), FRAMES[9:])
    assert measure_footage([clip_of(path)], Reading()).aspect == 1.33

    colours = np.empty((1, 3, HEIGHT, WIDTH), np.uint8)
    reduce_into([first_picture(path)], "crop", [colours])
    assert np.abs(colours[0].transpose(1, 2, 0) - FRAMES[0].astype(int)).mean() < 3


@each_container
def test_a_frame_is_cropped_before_it_is_turned(tmp_path, write):
    path = write(tmp_path / "a", OFF_CENTRE, prepare=lambda stream: stream.set_display_rotation(90))
    assert_shows(greys(path, (WIDTH, HEIGHT)), np.rot90(FRAMES, axes=(1, 2)))
    assert display_aspect(first_picture(path)) == HEIGHT / WIDTH


def test_the_shape_of_the_pixels_counts_after_the_crop(tmp_path):
    def wide_pixels(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    path = write_mov(tmp_path / "a", OFF_CENTRE, prepare=wide_pixels)
    assert display_aspect(first_picture(path)) == 2


def test_a_sensors_values_are_cropped_once(tmp_path):
    path = write_mov(tmp_path / "a", OFF_CENTRE, codec="png", pixels="gray16be")
    plain = write_video(tmp_path / "plain.mov", FRAMES, codec="png", pixels="gray16be")
    picture = with_raw_values(next(FileSource(clip_of(path)).raw_pictures(Framing())), colour=False)
    assert picture.shape == (HEIGHT, WIDTH)
    thermal = {"sensor": "thermal"}
    np.testing.assert_array_equal(greys(path, recipe=thermal), greys(plain, recipe=thermal))


def test_a_pipe_is_cropped_too(tmp_path):
    seen = np.empty((len(FRAMES), 1, HEIGHT, WIDTH), np.uint8)
    reduce_into(piped_pictures(write_mkv(tmp_path / "a", OFF_CENTRE)), "crop", [seen])
    assert_shows(seen[:, 0], FRAMES)


def test_ffmpegs_log_is_left_as_it_was(tmp_path, caplog):
    greys(write_mov(tmp_path / "a", CENTRED))
    assert av.logging.get_level() is None
    assert not caplog.records
