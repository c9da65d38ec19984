"""Seconds mean the same frames in any container, whatever its timestamps do."""

import re
from fractions import Fraction

import av
import numpy as np
import pytest

from motion.core.errors import ClipError
from motion.video import picture
from motion.video.ffmpeg import timeline, videos
from motion.video.framing import Framing
from motion.video.sources.files import FileSource, clip_duration
from tests.footage import (
    clip_of,
    decode,
    frame_numbers,
    greys,
    numbered,
    saved,
    skip_reason,
    sliding,
    write_images,
    write_video,
)
from tests.motion.video.ffmpeg.recordings import join

CONTAINERS = [
    ("a.ts", "libx264"),
    ("a.ts", "mpeg4"),
    ("a.ts", "mpeg2video"),
    ("a.mpg", "libx264"),
    ("a.mpg", "mpeg2video"),
]


@pytest.mark.parametrize(
    ("rate", "fps", "expected"),
    [
        (60, 30, list(range(0, 12, 2))),
        (10, 20, sorted([*range(12)] * 2)),
        (30, 30, list(range(12))),
    ],
)
@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mpeg4"), ("a.h264", "libx264")],
)
def test_fps_shows_what_is_on_screen_at_each_tick(tmp_path, name, codec, rate, fps, expected):
    path = write_video(tmp_path / name, numbered(12), codec=codec, fps=rate)
    assert frame_numbers(greys(path, fps=fps)) == expected


def test_fps_evens_out_a_variable_frame_rate(tmp_path):
    path = write_video(tmp_path / "a.mkv", numbered(6), times=[0, 100, 400, 450, 500, 600])
    assert frame_numbers(greys(path, fps=10))[:7] == [0, 1, 1, 1, 2, 4, 5]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a.ts", "libx264"),
        ("a.webm", "libvpx-vp9"),
        ("a.avi", "mpeg4"),
        ("a.avi", "libx264"),
        ("a.h264", "libx264"),
    ],
)
def test_a_segment_runs_from_its_start_to_just_before_its_end(tmp_path, name, codec):
    path = write_video(tmp_path / name, numbered(60), codec=codec)
    assert frame_numbers(greys(path, start=2.1, end=3.5)) == list(range(21, 35))
    assert frame_numbers(greys(path, start=5.55)) == list(range(56, 60))
    assert frame_numbers(greys(path, end=0.3)) == [0, 1, 2]
    assert "past the end of its video, which lasts 6.0 s" in skip_reason(path, start=100.0)


def write_reordered(path, frames, codec, **options):
    """Write 25 frames a second, with B-frames, and a key frame every eight."""

    def prepare(stream):
        stream.codec_context.gop_size = 8
        stream.codec_context.max_b_frames = 2

    return write_video(path, frames, codec=codec, fps=25, prepare=prepare, **options)


@pytest.mark.parametrize(
    ("name", "codec"), [*CONTAINERS, ("a.flv", "libx264"), ("a.nut", "mpeg4"), ("a.asf", "libx264")]
)
def test_a_segment_may_start_anywhere_between_key_frames(tmp_path, name, codec):
    path = write_reordered(tmp_path / name, numbered(60), codec)
    for first in range(1, 55, 3):
        seen = greys(path, start=first / 25, end=(first + 4) / 25)
        assert frame_numbers(seen) == list(range(first, first + 4))


def test_a_late_segment_of_a_transport_stream_decodes_little_before_it(tmp_path, monkeypatch):
    path = write_reordered(tmp_path / "a.ts", numbered(60), "libx264")
    decoded = []

    def counting(*arguments):
        for frame in timeline.decode_packets(*arguments):
            decoded.append(frame)
            yield frame

    monkeypatch.setattr(videos, "decode_packets", counting)
    assert frame_numbers(greys(path, start=2.0, end=2.2)) == list(range(50, 55))
    assert len(decoded) <= 8 + 5 + 1


@pytest.mark.parametrize("leap", [0, 3600])
@pytest.mark.parametrize(("name", "codec"), CONTAINERS)
def test_time_runs_on_where_recordings_are_joined(tmp_path, name, codec, leap):
    parts = []
    for number, frames in enumerate(np.split(numbered(60), 3)):
        options = {"output_ts_offset": str(number * leap)}
        parts.append(write_reordered(tmp_path / f"{number}{name}", frames, codec, options=options))
    path = join(tmp_path / name, parts)
    frames, flaws = decode(path, fps=25)
    assert frame_numbers(frames) == list(range(60))
    assert not flaws
    assert frame_numbers(greys(path, start=0.6, end=1.0)) == list(range(15, 25))
    assert frame_numbers(greys(path, start=2.0)) == list(range(50, 60))
    assert clip_duration(clip_of(path), Framing()) == pytest.approx(2.4, abs=0.05)


def test_time_runs_on_in_joined_matroska_files(tmp_path):
    frames = numbered(40)
    first = write_video(tmp_path / "1.mkv", frames[:20])
    second = write_video(tmp_path / "2.mkv", frames[20:])
    path = join(tmp_path / "a.mkv", [first, second])
    assert frame_numbers(greys(path, start=1.5, end=2.5)) == list(range(15, 25))
    assert frame_numbers(greys(path, start=3.1)) == list(range(31, 40))


def test_a_real_pause_is_kept(tmp_path):
    path = write_video(tmp_path / "a.mkv", numbered(4), times=[0, 100, 60_000, 60_100])
    assert frame_numbers(greys(path, start=30.0)) == [2, 3]


def raw_h264_without_timing(folder, frames, **options):
    def prepare(stream):
        stream.codec_context.options |= options

    path = write_video(folder / "a.h264", frames, prepare=prepare)
    header = path.read_bytes().split(b"\0\0\0\1")[1]
    bits = "".join(f"{byte:08b}" for byte in header.replace(b"\0\0\3", b"\0\0"))
    # The flag for timing, one tick, twice the rate, and the flag for a fixed rate.
    bits = re.sub(f"1{1:032b}{20:032b}.", "0", bits).rstrip("0")
    bare = np.packbits(list(map(int, bits))).tobytes()
    path.write_bytes(path.read_bytes().replace(header, bare))
    return path


@pytest.mark.parametrize("jitter", [3, 30])
def test_a_transport_stream_that_states_no_rate_has_that_of_its_timestamps(tmp_path, jitter):
    offsets = np.random.default_rng(0).integers(-jitter * 90, jitter * 90, 60)
    timestamps = 90_000 + np.arange(60) * 9000 + offsets
    raw = raw_h264_without_timing(tmp_path, numbered(60), bf="0")
    path = tmp_path / "a.ts"
    with av.open(str(raw)) as source, av.open(str(path), "w") as file:
        stream = file.add_stream_from_template(source.streams.video[0])
        for packet, timestamp in zip(source.demux(), timestamps.tolist(), strict=False):
            packet.time_base = Fraction(1, 90_000)
            packet.pts = packet.dts = timestamp
            packet.duration = 0
            packet.stream = stream
            file.mux(packet)
    assert videos.video_rate(str(path)) == pytest.approx(10, rel=0.01)
    assert frame_numbers(greys(path, start=1.95, end=2.95)) == list(range(20, 30))


def test_a_frame_of_an_avi_file_may_last_several_ticks(tmp_path):
    def in_fiftieths(stream):
        stream.time_base = Fraction(1, 50)

    path = write_video(tmp_path / "a.avi", numbered(60), fps=25, prepare=in_fiftieths)
    assert frame_numbers(greys(path, start=0.4, end=0.6)) == list(range(10, 15))


def raw_mjpeg(folder, frames):
    def full_range(_):
        return {"dst_color_range": "JPEG"}

    path = folder / "a.mjpeg"
    return write_video(path, frames, codec="mjpeg", pixels="yuvj420p", prepare=full_range)


NO_RATE = {
    "h264": raw_h264_without_timing,
    "mjpeg": raw_mjpeg,
    "array": lambda folder, frames: saved(folder / "a.npy", frames),
    "images": lambda folder, frames: write_images(folder / "a", frames),
}


@pytest.mark.parametrize("write", NO_RATE.values(), ids=NO_RATE)
def test_footage_that_states_no_rate_is_never_given_one_silently(tmp_path, write):
    path = write(tmp_path, numbered(30))
    assert "no frame rate" in skip_reason(path, start=1.0, end=2.0)
    assert clip_duration(clip_of(path), Framing()) is None
    frames, flaws = decode(path, fps=5)
    assert frame_numbers(frames) == list(range(30))
    assert flaws == {"no_rate"}

    rate = {"source_fps": 10}
    assert frame_numbers(greys(path, start=1.0, end=2.0, recipe=rate)) == list(range(10, 20))
    assert frame_numbers(greys(path, fps=5, recipe=rate)) == list(range(0, 30, 2))
    assert clip_duration(clip_of(path), Framing(**rate)) == pytest.approx(3)
    assert "lasts 3.0 s" in skip_reason(path, rate, start=50.0)


@pytest.mark.parametrize(
    ("end", "flaws"), [(1.0, set()), (1.2, set()), (1.25, set()), (1.5, {"past_end"})]
)
@pytest.mark.parametrize(("name", "write"), [("a.mp4", write_video), ("a.npy", saved)])
def test_a_segment_past_the_end_is_reported_unless_it_is_rounding(
    tmp_path, name, write, end, flaws
):
    path = write(tmp_path / name, sliding(12))
    assert decode(path, start=0.5, end=end, recipe={"source_fps": 10}).flaws == flaws


@pytest.mark.parametrize(
    ("name", "codec", "fps"),
    [
        ("a.mkv", "libx264", None),
        ("a.ts", "libx264", None),
        ("a.avi", "mpeg4", None),
        ("a.mp4", "libx264", 100),
    ],
)
def test_a_header_past_the_frame_limit_is_refused_at_once(tmp_path, monkeypatch, name, codec, fps):
    path = write_video(tmp_path / name, sliding(60), codec=codec)
    monkeypatch.setattr(picture, "MAX_FRAMES", 200 if fps else 40)
    with pytest.raises(ClipError, match="past the limit"):
        next(FileSource(clip_of(path)).decode(Framing(fps=fps)))
    assert len(greys(path, fps=fps, start=1.0, end=2.0)) == (fps or 10)
