"""A table's times, as people and their programs write them."""

from fractions import Fraction

import pytest

from motion import InputError
from motion.datasets.read import read_path
from tests.footage import saved, sliding, write_video


@pytest.fixture
def read(tmp_path):
    write_video(tmp_path / "a.mp4", fps=20)

    def read(headings, *rows, video="a.mp4"):
        lines = [f"path;label;{headings}", *(f"{video};x;{row}" for row in rows)]
        (tmp_path / "clips.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_path(tmp_path)

    return read


@pytest.mark.parametrize(
    "cells",
    [
        "1:01.5;1:30",
        "00:01:01.500;00:01:30",
        "00:01:01,500;0:01:30,000",
        "12:01:01.5 AM;12:01:30 AM",
        "0 days 00:01:01.500000;1899-12-30 00:01:30",
        "00:01:01:10;00:01:30:00",
        "61.5s;90 sec",
        "61500 ms;1,5 min",
        "1m1.5s;PT1M30S",
        "6.15E+01;90.00",
    ],
)
def test_a_time_may_be_a_clock_or_name_its_unit(read, cells):
    assert [clip.id for clip in read("start;end", cells).clips] == ["a@61.5-90"]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("start_time;end_time", "61.5;90"),
        ("Start (s);End [sec]", "61.5;90"),
        ("startTime;stopTime", "61.5;90"),
        ("t_start;t_end", "61.5;90"),
        ("From;To", "1:01.5;1:30"),
        ("onset;offset", "61.5;90"),
        ("In;Out", "61.5;90"),
        ("t0;t1", "61.5;90"),
        ("Start (mm:ss);End (mm:ss)", "1:01.5;1:30"),
        ("Begin Time - hh:mm:ss.ms;End Time - msec", "00:01:01.500;90000"),
        ("Start time in seconds;End time in seconds", "61.5;90"),
        ("start_ms;end_ms", "61,500;90000"),
        ("startMs;endSec", "61500;90"),
        ("startTime_usec;endTime_usec", "61500000;90,000,000"),
        ("start (min);end (min)", "1.025;1.5"),
        ("start;duration", "61.5;28.5"),
        ("start_frame;end_frame", "1230;1800"),
        ("start_frame;num_frames", "1230;570"),
        ("event_start;event_end", "61.5;90"),
        ("fall_start_sec;fall_end_sec", "61.5;90"),
        ("start_offset;end_offset", "61.5;90"),
        ("tmin;tmax", "61.5;90"),
        ("t1;t2", "61.5;90"),
        ("start;to", "61.5;90"),
        ("offset;duration", "61.5;28.5"),
        ("Source In;Source Out", "00:01:01:500;00:01:30:00"),
        ("start (hh:mm:ss);end (hh:mm)", "0:01:01.5;0:01:30"),
        ("first_frame;last_frame", "1230;1799"),
    ],
)
def test_times_may_stand_under_other_headings(read, headings, cells):
    (clip,) = read(headings, cells).clips
    assert clip.id == "a@61.5-90"
    assert clip.attributes == {}


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("time;end_weight", "7;12"),
        ("start_x;end_x", "7;12"),
        ("onset;age", "55;61"),
        ("from;to", "Delft;Leiden"),
        ("offset;out", "3;1"),
        ("start_time;start_age", "2024-05-01 10:00;31"),
        ("weekend;trend", "1;2"),
    ],
)
def test_columns_that_only_sound_like_times_stay_attributes(read, headings, cells):
    (clip,) = read(headings, cells).clips
    assert clip.id == "a"
    assert list(clip.attributes) == headings.split(";")


def test_columns_that_may_be_times_are_named_in_a_note(read):
    (note,) = read("fall_start;fall_end", "1;2").notes
    assert note.startswith("fall_start, fall_end: taken for attributes")


def test_a_duration_stands_in_for_an_empty_end(read):
    clips = read("start;end;duration", "1;;2", "4;5;x").clips
    assert [clip.id for clip in clips] == ["a@1-3", "a@4-5"]


def test_a_heading_may_say_that_two_numbers_are_hours_and_minutes(read):
    assert read("start (hh:mm);end (hh:mm)", "0:01;1:00").clips[0].id == "a@60-3600"


def test_plain_seconds_keep_every_digit_and_so_the_id_that_a_store_has(read):
    (clip,) = read("start;end", f"{10 / 3};{20 / 3}").clips
    assert clip.id == "a@3.33333333333-6.66666666667"
    assert clip.start == 10 / 3


def test_seconds_are_preferred_to_frames_and_the_choice_is_told(read):
    table = read("start_frame;stop_frame;start_timestamp;stop_timestamp", "1;2;0:03;0:04")
    assert table.clips[0].id == "a@3-4"
    assert table.notes == ("segments are cut by the columns start_timestamp and stop_timestamp",)


def test_a_drop_frame_timecode_keeps_to_the_clock(read, tmp_path):
    write_video(tmp_path / "b.mp4", fps=Fraction(30000, 1001))
    (clip,) = read("start", '"00:10:00;00"', video="b.mp4").clips
    assert clip.start == pytest.approx(600, abs=0.01)


def test_a_time_that_cannot_be_placed_names_its_line(read, tmp_path):
    with pytest.raises(InputError, match="line 3: the start_time is 'soon'"):
        read("start_time;end_time", "1;2", "soon;4")
    saved(tmp_path / "b.npy", sliding())
    with pytest.raises(InputError, match=r"line 2: .*needs the video's rate"):
        read("start_frame;end_frame", "3;9", video="b.npy")
