"""A frame becomes the small, upright picture that a viewer would see."""

from fractions import Fraction

import cv2
import numpy as np
import pytest

from motion.video.picture import Picture
from motion.video.pixels.reduce import reduce_into
from motion.video.retiming import interpolate
from tests.footage import (
    LOSSLESS,
    RGB,
    assert_shows,
    greys,
    sampled,
    sliding,
    texture,
    write_video,
)

FRAMES = sliding()


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mp4", "libx264", "yuv444p"),
        ("a.mkv", "libx264", "yuv420p10le"),
        ("a.ts", "libx264", "yuv420p"),
        ("a.h264", "libx264", "yuv420p"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
        ("a.avi", "mpeg4", "yuv420p"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("a.avi", "rawvideo", "bgr24"),
        ("a.avi", "rawvideo", "yuyv422"),
        ("a.nut", "rawvideo", "nv12"),
        ("a.mov", "prores", "yuv422p10le"),
        ("a.mkv", "ffv1", "gray"),
        ("a.mkv", "ffv1", "gray16le"),
        ("a.mov", "png", "rgba"),
    ],
)
def test_any_container_and_pixel_format_gives_full_range_bt601_grey(tmp_path, name, codec, pixels):
    def full_range(stream):
        stream.codec_context.color_range = 2
        return {"dst_color_range": "JPEG"}

    prepare = full_range if "gray" in pixels or "yuvj" in pixels else None
    path = write_video(tmp_path / name, codec=codec, pixels=pixels, prepare=prepare)
    assert_shows(greys(path), FRAMES)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv444p", "yuv420p10le"])
@pytest.mark.parametrize(("code", "colour_range"), [(1, "MPEG"), (2, "JPEG")])
@pytest.mark.parametrize(("matrix", "name"), [(1, "ITU709"), (6, "ITU601")])
def test_the_streams_own_range_and_matrix_are_followed(
    tmp_path, pixels, code, colour_range, matrix, name
):
    def prepare(stream):
        stream.codec_context.color_range = code
        stream.codec_context.colorspace = matrix
        return {"dst_color_range": colour_range, "dst_colorspace": name}

    # Strong colours, on which the two matrices differ by twenty levels.
    frames = np.zeros((2, 48, 64, 3), np.uint8)
    frames[:, :16] = 230, 0, 0
    frames[:, 16:32] = 0, 230, 0
    frames[:, 32:] = 20, 20, 240
    path = write_video(tmp_path / "a.mkv", frames, pixels=pixels, prepare=prepare)
    assert_shows(greys(path), frames, tolerance=3)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p10le"])
@pytest.mark.parametrize("matrix", [3, 4, *range(7, 18)])
def test_any_colour_tag_can_be_read_as_grey_and_as_rgb(tmp_path, pixels, matrix):
    def prepare(stream):
        context = stream.codec_context
        context.colorspace = matrix
        context.color_trc = 10
        context.color_primaries = 22

    frames = FRAMES[:2, ..., :1].repeat(3, -1)
    path = write_video(tmp_path / "a.mkv", frames, pixels=pixels, prepare=prepare)
    assert_shows(greys(path), frames)
    rgb = sampled(path, [RGB])[0].frames
    assert_shows(rgb[:, 1], frames)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_phones_rotation_tag_is_applied_before_anything_else(tmp_path, degrees, mirrored):
    def prepare(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    path = write_video(tmp_path / "a.mp4", prepare=prepare)
    upright = np.rot90(FRAMES, degrees // 90, (1, 2))
    if mirrored:
        upright = upright[:, :, ::-1]
    assert_shows(greys(path, upright.shape[1:3]), upright)


@pytest.mark.parametrize("size", [(32, 32), (20, 50), (112, 112), (7, 5)])
def test_frames_are_area_resized_to_cover_and_centre_cropped(tmp_path, size):
    image = texture(75, 101, channels=1)
    frames = np.stack([image] * 2)[..., None].repeat(3, -1)
    path = write_video(tmp_path / "a.mkv", frames, **LOSSLESS)
    scale = max(size[0] / 75, size[1] / 101)
    height = round(75 * scale)
    width = round(101 * scale)
    resized = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    top = (height - size[0]) // 2
    left = (width - size[1]) // 2
    expected = resized[top : top + size[0], left : left + size[1]]
    assert np.abs(greys(path, size)[0].astype(int) - expected).max() <= 1


def test_fit_pad_keeps_the_whole_frame_between_black_bars(tmp_path):
    seen = greys(write_video(tmp_path / "a.mp4"), (64, 64), fit="pad")
    assert_shows(seen[:, 8:56], FRAMES)
    assert not seen[:, :8].any()
    assert not seen[:, 56:].any()


def test_pixels_that_are_not_square_are_shown_at_their_true_width(tmp_path):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    path = write_video(tmp_path / "a.mp4", prepare=prepare)
    assert_shows(greys(path, (48, 128)), FRAMES.repeat(2, axis=2))


def test_a_video_may_change_size_part_way(tmp_path):
    parts = [write_video(tmp_path / f"{k}.h264", FRAMES.repeat(k, 1).repeat(k, 2)) for k in (1, 2)]
    (tmp_path / "both.h264").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert_shows(greys(tmp_path / "both.h264"), np.concatenate([FRAMES, FRAMES]))


@pytest.mark.parametrize(("filmed_fps", "fps"), [(30, 25), (25, 30), (10, 20)])
def test_pictures_are_reduced_alike_in_a_group_and_one_by_one(filmed_fps, fps):
    """They change size part way, and some lie between others."""
    frames = [*FRAMES, *FRAMES.repeat(2, 1).repeat(2, 2)]

    def at_the_rate():
        period = 1 / filmed_fps
        first, *rest = (Picture(frame, n * period, period) for n, frame in enumerate(frames))
        return list(interpolate(first, iter(rest), fps))

    pictures = at_the_rate()
    shapes = [(1, 40, 40), (1, 21, 33), (3, 16, 16)]
    together = [np.empty((len(pictures), *shape), np.uint8) for shape in shapes]
    reduce_into(pictures, "pad", together)
    for target in together:
        alone = np.empty_like(target)
        for picture, frame in zip(at_the_rate(), alone, strict=True):
            reduce_into([picture], "pad", [frame[None]])
        np.testing.assert_array_equal(target, alone)


def test_rgb_frames_keep_their_channels(tmp_path):
    path = write_video(tmp_path / "a.mkv", **LOSSLESS)
    ((frames, times, _),) = sampled(path, [RGB])
    np.testing.assert_array_equal(frames[times], FRAMES[[0, 6, 11]].transpose(0, 3, 1, 2))
