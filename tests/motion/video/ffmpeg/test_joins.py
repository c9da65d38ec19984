"""Recordings that were joined end to end are read as one, or refused with the cause."""

from fractions import Fraction

import numpy as np
import pytest

from motion.video.ffmpeg.videos import video_duration
from motion.video.framing import Framing
from motion.video.pixels.convert import display_aspect
from motion.video.sources.files import FileSource
from tests.footage import (
    clip_of,
    decode,
    frame_numbers,
    greys,
    numbered,
    skip_reason,
    sliding,
    write_video,
)
from tests.motion.video.ffmpeg.recordings import (
    join,
    piped_pictures,
    theora_numbers,
    write_theora,
    write_with_sound,
)

OTHER_PID = {"options": {"mpegts_start_pid": "300"}}
OTHER_PROGRAM = {"options": {"mpegts_service_id": "7", "mpegts_pmt_start_pid": "99"}}
VP8 = {"codec": "libvpx"}
MPEG2 = {"codec": "mpeg2video"}
MPEG4 = {"codec": "mpeg4"}
FRAGMENTED = {"options": {"movflags": "frag_keyframe+empty_moov"}}
LARGER = {"scale": 2}
# A suffix, and the settings of the first and the last recording, and of the one between them.
JOINS = {
    "ts pid": (".ts", {}, OTHER_PID),
    "m2ts codec": (".m2ts", {}, MPEG2),
    "ts program": (".ts", {}, OTHER_PROGRAM),
    "ts codec": (".ts", {}, MPEG2),
    "ts size": (".ts", {}, LARGER),
    "ts size in mpeg2": (".ts", MPEG2, MPEG2 | LARGER),
    "ts size in mpeg4": (".ts", MPEG4, MPEG4 | LARGER),
    "ogg": (".ogv", VP8, VP8),
    "ogg size": (".ogv", VP8, VP8 | LARGER),
    "flv": (".flv", {}, {}),
    "flv codec": (".flv", {}, {"codec": "flv"} | LARGER),
    "mkv size": (".mkv", {}, LARGER),
    "mkv codec": (".mkv", {}, VP8),
    "mp4": (".mp4", {}, MPEG4 | LARGER),
    "mp4 in fragments": (".mp4", FRAGMENTED, FRAGMENTED),
    "avi": (".avi", MPEG4, MPEG4),
    "avi codec": (".avi", MPEG4, {}),
}


def write_part(path, frames, scale=1, **settings):
    return write_video(path, frames.repeat(scale, 1).repeat(scale, 2), fps=25, **settings)


def assert_is_sixty_frames(path):
    for fps in (None, 25):
        frames, flaws = decode(path, fps=fps)
        assert frame_numbers(frames) == list(range(60))
        assert not flaws
    for first in (5, 15, 25, 35, 50):
        seen = greys(path, start=first / 25, end=(first + 10) / 25)
        assert frame_numbers(seen) == list(range(first, first + 10))
    assert video_duration(str(path), Framing()) == pytest.approx(2.4, abs=0.001)


@pytest.mark.parametrize(("suffix", "outer", "inner"), JOINS.values(), ids=JOINS)
def test_every_frame_of_joined_recordings_is_read_at_its_time(tmp_path, suffix, outer, inner):
    parts = []
    for number, frames in enumerate(np.split(numbered(60), 3)):
        settings = inner if number == 1 else outer
        parts.append(write_part(tmp_path / f"{number}{suffix}", frames, **settings))
    path = join(tmp_path / f"a{suffix}", parts)
    assert_is_sixty_frames(path)

    if suffix != ".mp4":
        for piece in (7, 32_768):  # a header lies across reads, or one read holds all
            times = [picture.time for picture in piped_pictures(path, piece)]
            assert times == pytest.approx(np.arange(60) / 25)


@pytest.mark.parametrize(
    ("suffix", "codec", "sound"),
    [(".ogv", "libvpx", "libopus"), (".flv", "libx264", "aac"), (".ts", "libx264", "aac")],
)
def test_joined_recordings_may_have_sound(tmp_path, suffix, codec, sound):
    parts = []
    for number, frames in enumerate(np.split(numbered(60), 2)):
        muxer = OTHER_PID if number and suffix == ".ts" else {}
        path = tmp_path / f"{number}{suffix}"
        parts.append(write_with_sound(path, frames, codec, sound, **muxer))
    assert_is_sixty_frames(join(tmp_path / f"a{suffix}", parts))


def test_a_transport_stream_may_begin_with_the_tables_of_another(tmp_path):
    other = write_part(tmp_path / "1.ts", numbered(3), **OTHER_PID)
    path = write_part(tmp_path / "a.ts", numbered(60))
    path.write_bytes(other.read_bytes()[: 3 * 188] + path.read_bytes())
    assert_is_sixty_frames(path)


def test_no_frame_is_lost_where_a_program_stream_changes_size(tmp_path):
    frames = numbered(40)
    first = write_part(tmp_path / "1.mpg", frames[:20], **MPEG2)
    second = write_part(tmp_path / "2.mpg", frames[20:], **MPEG2, **LARGER)
    assert frame_numbers(greys(join(tmp_path / "a.mpg", [first, second]))) == list(range(40))


@pytest.mark.parametrize("serial", [1, 2])
def test_a_segment_may_follow_the_join_of_two_theora_files(tmp_path, serial):
    first = write_theora(tmp_path / "1.ogv", range(15))
    second = write_theora(tmp_path / "2.ogv", range(15, 30), serial=serial)
    path = join(tmp_path / "a.ogv", [first, second])
    assert theora_numbers(greys(path)) == list(range(30))
    assert theora_numbers(greys(path, start=0.8, end=1.0)) == list(range(20, 25))


def test_the_codec_may_change_between_ogg_files(tmp_path):
    first = write_theora(tmp_path / "1.ogv", range(10))
    second = write_part(tmp_path / "2.ogv", numbered(10), **VP8)
    seen = greys(join(tmp_path / "a.ogv", [first, second]), fps=25)
    assert theora_numbers(seen[:10]) + frame_numbers(seen[10:]) == [*range(10), *range(10)]


@pytest.mark.parametrize("suffix", [".flv", ".mkv", ".mp4"])
def test_the_rate_may_change_at_a_join(tmp_path, suffix):
    frames = numbered(30)
    first = write_video(tmp_path / f"1{suffix}", frames[:10], fps=10)
    second = write_video(tmp_path / f"2{suffix}", frames[10:], fps=20)
    path = join(tmp_path / f"a{suffix}", [first, second])
    assert frame_numbers(greys(path, fps=10)) == [*range(10), *range(10, 30, 2)]
    assert video_duration(str(path), Framing()) == pytest.approx(2, abs=0.001)


def test_the_shape_of_the_pixels_may_change_at_a_join(tmp_path):
    def wide_pixels(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    def square_pixels(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(1)

    first = write_video(tmp_path / "1.ts", numbered(20), prepare=square_pixels)
    second = write_video(tmp_path / "2.ts", numbered(20), prepare=wide_pixels)
    pictures = FileSource(clip_of(join(tmp_path / "a.ts", [first, second]))).decode(Framing())
    assert list(map(display_aspect, pictures)) == pytest.approx([4 / 3] * 20 + [2] * 20)


def test_a_join_that_cannot_be_followed_is_refused_with_its_cause(tmp_path):
    first = write_theora(tmp_path / "1.ogv", range(10), fps=10)
    second = write_theora(tmp_path / "2.ogv", range(10), fps=25)
    reason = skip_reason(join(tmp_path / "a.ogv", [first, second]))
    assert "joined on at 1.0 s cannot be read: it has another frame rate" in reason

    flv = write_video(tmp_path / "a.flv")
    flv.write_bytes(flv.read_bytes() + flv.read_bytes()[:13])
    assert "joined on at 1.2 s cannot be read" in skip_reason(flv)


def test_another_format_after_a_recording_is_reported(tmp_path):
    first = write_video(tmp_path / "1.flv", numbered(40))
    second = write_video(tmp_path / "2.ts", numbered(40))
    frames, flaws = decode(join(tmp_path / "a.flv", [first, second]))
    assert len(frames) == 40
    assert flaws == {"unread_end"}


def test_a_video_that_is_attached_to_a_matroska_file_is_no_join(tmp_path):
    attached = write_video(tmp_path / "1.mkv", numbered(5)).read_bytes()

    def attach(stream):
        stream.container.add_attachment("b.mkv", "video/x-matroska", attached)

    path = write_video(tmp_path / "a.mkv", numbered(12), prepare=attach)
    assert frame_numbers(greys(path)) == list(range(12))


def test_a_join_that_is_not_followed_is_reported(tmp_path):
    part = write_video(tmp_path / "part.wmv", sliding(40), codec="wmv2")
    assert not decode(part).flaws
    assert decode(join(tmp_path / "a.wmv", [part, part])).flaws == {"unread_end"}
