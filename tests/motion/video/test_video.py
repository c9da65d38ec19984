"""Whatever FFmpeg plays gives the frames that a viewer would see, or a reason why not."""

import socket
import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from motion.core.errors import ClipError
from motion.video import picture
from motion.video.sources.files import FileSource
from tests.footage import (
    FLOW,
    RGB,
    bt601,
    clip_of,
    greys,
    reason,
    sampled,
    sliding,
    texture,
    write_video,
)

FRAMES = sliding()


def assert_shows(seen, frames, tolerance=2.0):
    assert len(seen) == len(frames)
    assert np.abs(seen - bt601(frames)).mean() < tolerance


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
    assert_shows(
        greys(write_video(tmp_path / name, codec=codec, pixels=pixels, prepare=prepare)), FRAMES
    )


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv444p", "yuv420p10le"])
@pytest.mark.parametrize(("code", "colour_range"), [(1, "MPEG"), (2, "JPEG")])
@pytest.mark.parametrize(("matrix", "name"), [(1, "ITU709"), (6, "ITU601")])
def test_the_streams_own_range_and_matrix_are_followed(
    tmp_path, pixels, code, colour_range, matrix, name
):
    def prepare(stream):
        stream.codec_context.color_range, stream.codec_context.colorspace = code, matrix
        return {"dst_color_range": colour_range, "dst_colorspace": name}

    # Strong colours, on which the two matrices differ by twenty levels.
    frames = np.zeros((2, 48, 64, 3), np.uint8)
    frames[:, :16, :, 0], frames[:, 16:32, :, 1], frames[:, 32:] = 230, 230, (20, 20, 240)
    assert_shows(
        greys(write_video(tmp_path / "a.mkv", frames, pixels=pixels, prepare=prepare)), frames, 3
    )


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p10le"])
@pytest.mark.parametrize("matrix", [3, 4, *range(7, 18)])
def test_any_colour_tag_can_be_read_as_grey_and_as_rgb(tmp_path, pixels, matrix):
    def prepare(stream):
        context = stream.codec_context
        context.colorspace, context.color_trc, context.color_primaries = matrix, 10, 22

    frames = FRAMES[:2, ..., :1].repeat(3, -1)
    path = write_video(tmp_path / "a.mkv", frames, pixels=pixels, prepare=prepare)
    assert_shows(greys(path), frames)
    rgb = sampled(path, [RGB])[0].frames
    assert_shows(rgb[:, 1], frames)


def streams_video(path, *tracks):
    """Write a video stream for each (title, frames). Those of 16 bits are grey."""
    with av.open(str(path), "w") as file:
        streams = [file.add_stream("ffv1", 10) for _ in tracks]
        for stream, (title, frames) in zip(streams, tracks, strict=True):
            stream.height, stream.width = frames.shape[1:3]
            stream.pix_fmt = "gray16le" if frames.ndim == 3 else "bgr0"
            stream.metadata["title"] = title
        for stream, (_, frames) in zip(streams, tracks, strict=True):
            for image in frames:
                form = "gray16le" if image.ndim == 2 else "rgb24"
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), form)
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
    return path


def test_a_preview_stream_is_passed_over(tmp_path):
    path = streams_video(tmp_path / "a.mkv", ("", FRAMES[:, ::2, ::2]), ("", FRAMES))
    assert_shows(greys(path, flaws=(flaws := set())), FRAMES)
    assert not flaws


def test_a_second_lens_is_reported_and_a_key_chooses_it(tmp_path):
    path = streams_video(tmp_path / "a.mkv", ("Front", FRAMES), ("Back", back := sliding(seed=1)))
    assert_shows(greys(path, flaws=(flaws := set())), FRAMES)
    assert flaws == {"other_streams"}
    for key in ("back", 1):
        assert_shows(greys(path, recipe={"key": key}, flaws=(flaws := set())), back)
        assert not flaws
    assert "0 Front, 1 Back" in reason(path, {"key": "side"})


def test_a_depth_cameras_recording_is_read_from_its_depth_stream(tmp_path):
    depth = np.full((3, 24, 32), 1000, np.uint16)
    path = streams_video(tmp_path / "a.mkv", ("COLOR", FRAMES), ("IR", depth * 2), ("DEPTH", depth))
    assert (greys(path, recipe={"sensor": "depth", "scaling": (0, 2550)}) == 100).all()


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_phones_rotation_tag_is_applied_before_anything_else(tmp_path, degrees, mirrored):
    def prepare(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    path = write_video(tmp_path / "a.mp4", prepare=prepare)
    upright = np.rot90(FRAMES, degrees // 90, (1, 2))[:, :, :: -1 if mirrored else 1]
    assert_shows(greys(path, upright.shape[1:3]), upright)


@pytest.mark.parametrize("size", [(32, 32), (20, 50), (112, 112), (7, 5)])
def test_frames_are_area_resized_to_cover_and_centre_cropped(tmp_path, size):
    image = texture(75, 101, channels=1)
    frames = np.stack([image] * 2)[..., None].repeat(3, -1)
    path = write_video(tmp_path / "a.mkv", frames, codec="ffv1", pixels="bgr0")
    scale = max(size[0] / 75, size[1] / 101)
    height, width = round(75 * scale), round(101 * scale)
    resized = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    top, left = (height - size[0]) // 2, (width - size[1]) // 2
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


def test_rgb_frames_keep_their_channels(tmp_path):
    path = write_video(tmp_path / "a.mkv", codec="ffv1", pixels="bgr0")
    ((frames, times, _),) = sampled(path, [RGB])
    np.testing.assert_array_equal(frames[times], FRAMES[[0, 6, 11]].transpose(0, 3, 1, 2))


@pytest.mark.parametrize("claimed", [0, 5, 13, 5000, 2**31 - 1])
def test_the_headers_frame_count_does_not_matter(tmp_path, claimed):
    path = write_video(tmp_path / "a.avi", codec="mpeg4")
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"strh") + 40, claimed)
    path.write_bytes(data)
    assert_shows(greys(path), FRAMES)


def test_tags_that_are_not_utf8_are_no_obstacle(tmp_path):
    def prepare(stream):
        stream.container.metadata["title"] = "cafX"

    path = write_video(tmp_path / "a.avi", codec="mpeg4", prepare=prepare)
    path.write_bytes(path.read_bytes().replace(b"cafX", "café".encode("latin-1")))
    assert_shows(greys(path), FRAMES)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.mp4", {}),
        ("a.mp4", {"options": {"movflags": "faststart"}}),
        ("a.mp4", {"options": {"movflags": "frag_keyframe+empty_moov"}}),
        ("a.avi", {"codec": "mpeg4"}),
        ("a.webm", {"codec": "libvpx-vp9"}),
    ],
)
def test_a_cut_off_download_is_skipped(tmp_path, name, settings):
    path = write_video(tmp_path / name, sliding(40), **settings)
    assert len(greys(path)) == 40
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "cut off" in reason(path)


def test_damage_in_the_middle_is_skipped(tmp_path):
    path = write_video(tmp_path / "a.mp4", sliding(40))
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 3 // 4] = b"\xff" * (len(data) * 3 // 4 - len(data) // 2)
    path.write_bytes(data)
    assert "damaged" in reason(path)


def test_files_with_nothing_to_see_are_skipped(tmp_path):
    (tmp_path / "empty.mp4").touch()
    assert reason(tmp_path / "empty.mp4") == "the file is empty"
    (tmp_path / "page.mp4").write_text("<html>Not found</html>")
    assert "cannot be read" in reason(tmp_path / "page.mp4")
    assert "No such file" in reason(tmp_path / "gone.mp4")
    with av.open(str(tmp_path / "sound.mp4"), "w") as file:
        stream = file.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        file.mux(stream.encode(frame) + stream.encode())
    assert "no video stream" in reason(tmp_path / "sound.mp4")


def test_one_frame_is_too_few_and_two_are_enough(tmp_path):
    assert "1 frame," in reason(write_video(tmp_path / "one.mp4", FRAMES[:1]))
    (sample,) = sampled(write_video(tmp_path / "two.mp4", FRAMES[:2]), [FLOW])
    assert sample.times.tolist() == [1] * 6


@pytest.mark.parametrize(("limit", "value"), [("MAX_PIXELS", 3000), ("MAX_FRAMES", 11)])
def test_a_video_past_a_limit_is_refused_before_a_frame_is_decoded(
    tmp_path, monkeypatch, limit, value
):
    path = write_video(tmp_path / "a.mp4")
    monkeypatch.setattr(picture, limit, value)
    with pytest.raises(ClipError, match="past the limit"):
        next(FileSource(clip_of(path)).decode(FLOW))


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile {url}\n"),
        ("a.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_url_and_no_other_clip(tmp_path, name, playlist):
    write_video(tmp_path / "other.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / name).write_text(playlist.format(url=url))
        assert reason(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()
