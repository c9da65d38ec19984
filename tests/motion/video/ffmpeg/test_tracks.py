"""Seconds are a player's, wherever the picture begins, and empty packets end nothing."""

import csv
from fractions import Fraction

import av
import numpy as np
import pytest

from motion.cli import predict_main
from motion.video.ffmpeg.streams import open_video
from motion.video.ffmpeg.timeline import decode_packets, read_packets, to_seconds
from motion.video.ffmpeg.videos import video_duration, video_rate, video_start
from motion.video.framing import Framing
from tests.footage import decode, frame_numbers, greys, numbered, skip_reason, write_video
from tests.motion.video.ffmpeg.recordings import (
    piped_pictures,
    theora_numbers,
    write_theora,
    write_with_sound,
)
from tests.saved import recording, small_model, write_model

FRAMES = numbered(40)
FRAGMENTED = {"options": {"movflags": "frag_keyframe+empty_moov"}}
WITH_TIMECODE = {"options": {"write_tmcd": "1"}}
# A name, the codecs of picture and sound, and the seconds of priming that the container shows.
FORMATS = [
    ("a.mp4", "libx264", "aac", 0),
    ("a.mov", "libx264", "pcm_s16le", 0),
    ("a.mkv", "libx264", "aac", 0),
    ("a.webm", "libvpx", "libopus", 0),
    ("a.ts", "libx264", "aac", 1024 / 48_000),
    ("a.mpg", "mpeg2video", "mp2", 481 / 48_000),
    ("a.flv", "libx264", "aac", 1024 / 48_000),
    ("a.ogv", "libvpx", "libopus", 0),
]
each_format = pytest.mark.parametrize(("name", "codec", "sound", "priming"), FORMATS)


@each_format
@pytest.mark.parametrize("lead", [1, 12])  # FFmpeg looks no more than 7 s ahead
def test_time_counts_from_the_sound_if_that_begins_first(
    tmp_path, name, codec, sound, priming, lead
):
    path = write_with_sound(tmp_path / name, FRAMES, codec, sound, picture_at=lead)
    assert video_rate(str(path)) == 25
    assert frame_numbers(greys(path, start=lead + 0.4, end=lead + 0.8)) == list(range(10, 20))
    assert frame_numbers(greys(path, start=0.5, end=lead + 0.2)) == list(range(5))
    assert video_duration(str(path), Framing()) == pytest.approx(lead + priming + 1.6, abs=0.008)
    assert f"before the picture begins, at {lead}.0 s" in skip_reason(path, start=0.1, end=0.9)
    for fps in (None, 25):
        assert frame_numbers(greys(path, fps=fps)) == list(range(40))


@each_format
@pytest.mark.parametrize("sound_at", [0, 0.6])
def test_time_counts_from_the_picture_if_no_sound_comes_before_it(
    tmp_path, name, codec, sound, priming, sound_at
):
    path = write_with_sound(tmp_path / name, FRAMES, codec, sound, sound_at=sound_at)
    assert frame_numbers(greys(path, start=0.41, end=0.81)) == list(range(11, 21))
    assert video_start(str(path), Framing()) == 0
    assert video_duration(str(path), Framing()) == pytest.approx(1.6)


def test_the_delay_of_b_frames_is_no_lead_of_the_sound(tmp_path):
    path = write_with_sound(tmp_path / "a.mp4", FRAMES, "libx264", "aac", **FRAGMENTED)
    assert frame_numbers(greys(path, start=0.4, end=0.8)) == list(range(10, 20))


def test_an_avi_file_holds_its_first_frame_until_the_picture_begins(tmp_path):
    path = write_with_sound(tmp_path / "a.avi", FRAMES, "mpeg4", "pcm_s16le", picture_at=1)
    assert frame_numbers(greys(path, start=1.4, end=1.8)) == list(range(10, 20))


def test_a_timecode_track_does_not_move_the_time(tmp_path):
    def stamp(stream):
        stream.metadata["timecode"] = "14:09:42:00"

    times = [500 + 100 * number for number in range(40)]
    path = write_video(tmp_path / "a.mov", FRAMES, times=times, prepare=stamp, **WITH_TIMECODE)
    with av.open(str(path)) as container:
        assert len(container.streams.data) == 1
    assert frame_numbers(greys(path, start=1.0, end=2.0)) == list(range(10, 20))


@pytest.mark.parametrize(("name", "codec", "sound", "priming"), FORMATS[2:7])
def test_a_pipe_and_the_packets_have_the_times_of_the_file(tmp_path, name, codec, sound, priming):
    path = write_with_sound(tmp_path / name, FRAMES, codec, sound, picture_at=1)
    expected = pytest.approx(1 + priming + np.arange(40) / 25, abs=0.001)
    assert [picture.time for picture in piped_pictures(path)] == expected
    assert video_start(str(path), Framing()) == pytest.approx(1 + priming, abs=0.001)
    with open_video(path) as stream:
        packets = (packet for packet in read_packets(stream) if packet.size)
        assert sorted(to_seconds(stream, packet.pts) for packet in packets) == expected


def test_events_are_told_in_the_players_seconds(tmp_path):
    frames = recording("still 2, left 2, still 2")
    model = small_model(tmp_path)
    starts = []
    for lead in (0, 3):
        path = tmp_path / f"{lead}.mkv"
        write_with_sound(path, frames, "libx264", "aac", picture_at=lead, fps=10)
        starts += [event.start for event in model.watch(path) if event.label == "left"]
    assert starts == pytest.approx([2, 5], abs=0.15)


@pytest.mark.parametrize("seconds", [1.2, 6])
@pytest.mark.parametrize("options", [[], ["--stride", "2"]])
def test_windows_begin_with_the_picture(tmp_path, capsys, seconds, options):
    model = str(write_model(tmp_path / "model"))
    frames = recording(f"left {seconds}")
    tables = []
    for lead in (0, 3):
        path = tmp_path / f"{lead}.mkv"
        # The codec is lossless, since x264 does not always encode the same frames alike.
        write_with_sound(path, frames, "ffv1", "aac", picture_at=lead, fps=10)
        predict_main([model, str(path), "--format", "csv", "--top", "1", *options])
        output = capsys.readouterr()
        assert "no frames" not in output.err
        rows = csv.DictReader(output.out.splitlines())
        tables.append(
            [(row["start"] and round(float(row["start"]) - lead, 2), row["score"]) for row in rows]
        )
    assert tables[0]
    assert tables[0] == tables[1]


def test_an_empty_theora_packet_repeats_the_frame_before(tmp_path):
    numbers = [*range(10), *[10] * 10, *range(11, 21), *[21] * 5]
    path = write_theora(tmp_path / "a.ogv", numbers)
    assert theora_numbers(greys(path)) == numbers
    assert theora_numbers(greys(path, fps=25)) == numbers
    assert theora_numbers(greys(path, start=0.6, end=1.0)) == numbers[15:25]
    assert video_duration(str(path), Framing()) == pytest.approx(35 / 25)
    times = [picture.time for picture in piped_pictures(path)]
    assert times == pytest.approx(np.arange(35) / 25)


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.nut", "mpeg4"), ("a.nut", "mjpeg"), ("a.ivf", "libvpx"), ("a.mov", "mjpeg")],
)
def test_any_other_empty_packet_leaves_the_frame_before_on_screen(tmp_path, name, codec):
    path = tmp_path / name
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 10, options={"qmin": "1", "qmax": "4", "crf": "4"})
        stream.height, stream.width = FRAMES.shape[1:3]
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for number, image in enumerate(FRAMES[:12]):
            frame = av.VideoFrame.from_ndarray(image, "rgb24")
            frame.pts = number
            packets = [empty_packet(stream, number)] if number in (4, 5) else stream.encode(frame)
            file.mux(packets)
    frames, flaws = decode(path, fps=10)
    assert frame_numbers(frames) == [0, 1, 2, 3, 3, 3, *range(6, 12)]
    assert not flaws
    with open_video(path) as stream:
        times = [picture.time for picture in decode_packets(stream, read_packets(stream), None)]
    assert times == pytest.approx([0, 0.1, 0.2, 0.3, 0.6, 0.7, 0.8, 0.9, 1, 1.1])


def empty_packet(stream, number):
    packet = av.Packet()
    packet.stream = stream
    packet.time_base = Fraction(1, 10)
    packet.pts = packet.dts = number
    return packet
