"""Whatever FFmpeg plays gives the frames that a viewer would see, or a reason why not."""

import socket
import struct

import av
import numpy as np
import pytest

from motion.core.errors import ClipError
from motion.video import picture
from motion.video.sources.files import FileSource
from tests.footage import (
    FLOW,
    assert_shows,
    clip_of,
    decode,
    greys,
    sampled,
    skip_reason,
    sliding,
    write_video,
)

FRAMES = sliding()


def write_streams(path, *tracks):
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
    path = write_streams(tmp_path / "a.mkv", ("", FRAMES[:, ::2, ::2]), ("", FRAMES))
    frames, flaws = decode(path)
    assert_shows(frames, FRAMES)
    assert not flaws


def test_a_second_lens_is_reported_and_a_key_chooses_it(tmp_path):
    back = sliding(seed=1)
    path = write_streams(tmp_path / "a.mkv", ("Front", FRAMES), ("Back", back))
    frames, flaws = decode(path)
    assert_shows(frames, FRAMES)
    assert flaws == {"other_streams"}
    for key in ("back", 1):
        frames, flaws = decode(path, recipe={"key": key})
        assert_shows(frames, back)
        assert not flaws
    assert "0 Front, 1 Back" in skip_reason(path, {"key": "side"})


def test_a_depth_cameras_recording_is_read_from_its_depth_stream(tmp_path):
    depth = np.full((3, 24, 32), 1000, np.uint16)
    path = write_streams(tmp_path / "a.mkv", ("COLOR", FRAMES), ("IR", depth * 2), ("DEPTH", depth))
    assert (greys(path, recipe={"sensor": "depth", "scaling": (0, 2550)}) == 100).all()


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
    assert "cut off" in skip_reason(path)


def test_damage_in_the_middle_is_skipped(tmp_path):
    path = write_video(tmp_path / "a.mp4", sliding(40))
    data = bytearray(path.read_bytes())
    start = len(data) // 2
    stop = len(data) * 3 // 4
    data[start:stop] = b"\xff" * (stop - start)
    path.write_bytes(data)
    assert "damaged" in skip_reason(path)


def test_files_with_nothing_to_see_are_skipped(tmp_path):
    (tmp_path / "empty.mp4").touch()
    assert skip_reason(tmp_path / "empty.mp4") == "the file is empty"
    (tmp_path / "page.mp4").write_text("<html>Not found</html>")
    assert "cannot be read" in skip_reason(tmp_path / "page.mp4")
    assert "No such file" in skip_reason(tmp_path / "gone.mp4")
    with av.open(str(tmp_path / "sound.mp4"), "w") as file:
        stream = file.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        file.mux(stream.encode(frame) + stream.encode())
    assert "no video stream" in skip_reason(tmp_path / "sound.mp4")


def test_one_frame_is_too_few_and_two_are_enough(tmp_path):
    assert "1 frame," in skip_reason(write_video(tmp_path / "one.mp4", FRAMES[:1]))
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
        assert skip_reason(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()
