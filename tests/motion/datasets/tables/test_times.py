"""A table's times, as people and their programs write them."""

from fractions import Fraction

import pytest

from motion import InputError
from motion.datasets.read import read_path
from tests.footage import saved, sliding, write_video


@pytest.fixture
def read(tmp_path):
    write_video(tmp_path / "a.mp4", fps=20)

    def read(headings, *rows, video="a.mp4", **keys):
        lines = [f"path;label;{headings}", *(f"{video};x;{row}" for row in rows)]
        (tmp_path / "clips.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_path(tmp_path, **keys)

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
        "61,5;90,000",
        "61\u00a0500 ms;90'000 ms",
        "\uff16\uff11\uff0e\uff15;90",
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
        ("time;end_weight", "70;12"),
        ("start_x;end_x", "12;7"),
        ("reaction_time;movement_time", "0.2;5.4"),
        ("timestamp;age", "1700000000;12"),
        ("height;weight", "1.75;70.5"),
        ("session;take", "0;1"),
        ("start_year;end_year", "2019;2021"),
        ("start_angle;end_angle", "30;90"),
        ("time;age", "1;20-30"),
        ("stance_time;stride_time", "0.3;0.5"),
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


@pytest.mark.parametrize(
    ("headings", "cells", "named"),
    [
        ("st_time;ed_time", "0.1;0.4", "st_time and ed_time"),
        ("st_time;end_time", "100;400", "st_time and end_time"),
        ("start;ed_time", "0.1;0.4", "start and ed_time"),
        ("fall_start;note;fall_end", "100;x;400", "fall_start and fall_end"),
        ("st_frame;ed_frame", "2;8", "st_frame and ed_frame"),
        ("st_time;duration", "100;300", "st_time and duration"),
        ("start_time", "0.1", "start_time"),
        ("frame", "3", "frame"),
        ("Anfang;Ende", "0,1;0,4", "anfang and ende"),
        ("a;b", "0:01;0:02", "a and b"),
        ("Ende;person;Anfang", "4;7;2", "anfang and ende"),
        ("开始时间;结束时间", "1;2", "开始时间 and 结束时间"),
        ("st;et", "1;2", "st and et"),
        ("st;len", "2.5;1.2", "st and len"),
        ("onset1;offset1;onset2;offset2", "1;2;3;4", "onset1 and offset1"),
        ("start_idx;end_idx", "100;400", "start_idx and end_idx"),
        ("time", "0:01-0:02", "time"),
        ("frames", "25 - 50", "frames"),
        ("segment", "[1.0, 2.0]", "segment"),
    ],
)
def test_times_under_headings_that_we_do_not_know_are_refused(read, headings, cells, named):
    with pytest.raises(
        InputError, match=f"clips.csv: {named} may be meant to cut .*--column start"
    ):
        read(headings, cells)


@pytest.mark.parametrize(
    ("headings", "cells", "columns"),
    [
        ("st_time;ed_time", "0.1;0.4", {"start": "st_time", "end": "ED_time"}),
        ("st_time;end_time", "0.1;0.4", {"start": "st_time"}),
        ("st (ms);ed (ms)", "100;400", {"start": "st (ms)", "end": "ed (ms)"}),
        ("a;b", "2;8", {"start_frame": "a", "end_frame": "b"}),
        ("a;b", "2;7", {"first_frame": "a", "last_frame": "b"}),
        ("a;b", "0.1;0.3", {"start": "a", "duration": "b"}),
        ("start;end;a;b", "5;6;0.1;0.4", {"start": "a", "end": "b"}),
    ],
)
def test_the_user_may_name_any_time_column(read, headings, cells, columns):
    assert [clip.id for clip in read(headings, cells, columns=columns).clips] == ["a@0.1-0.4"]


def test_neighbours_that_would_make_segments_get_a_note(read):
    table = read("stance;stride", "0.3;0.5")
    assert table.clips[0].id == "a"
    assert table.notes[0].endswith("`--column start=stance --column end=stride`")


def test_the_column_of_ends_may_be_empty(read):
    assert read("start_time;end_time", "0.1;").clips[0].id == "a@0.1-end"


def test_minutes_are_not_read_without_their_seconds(read):
    with pytest.raises(InputError, match="start_min and start_sec seem to be two parts"):
        read("start_min;start_sec;end_min;end_sec", "0;10;1;20")


def test_files_that_are_cut_already_keep_their_times_as_attributes(read):
    (clip,) = read("start;end", "5;6", columns={"start": "none"}).clips
    assert (clip.id, clip.attributes) == ("a", {"start": "5", "end": "6"})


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


@pytest.mark.parametrize("timecode", ["00:10:00;00", "00;10;00;00"])
@pytest.mark.parametrize("fps", [Fraction(30000, 1001), Fraction(60000, 1001), 25])
def test_a_timecode_with_semicolons_keeps_to_the_clock(read, tmp_path, timecode, fps):
    write_video(tmp_path / "b.mp4", fps=fps)
    (clip,) = read("start", f'"{timecode}"', video="b.mp4").clips
    assert clip.start == pytest.approx(600, abs=0.001)


def test_a_time_that_cannot_be_placed_names_its_line(read, tmp_path):
    with pytest.raises(InputError, match="line 3: the start_time is 'soon'"):
        read("start_time;end_time", "1;2", "soon;4")
    saved(tmp_path / "b.npy", sliding())
    with pytest.raises(InputError, match="line 2: its footage states no frame rate"):
        read("start;end", "00:00:00:03;00:00:00:09", video="b.npy")
    with pytest.raises(InputError, match=r"line 2: .* 1\.200 is no whole number"):
        read("start_frame;end_frame", "3;1.200")
    with pytest.raises(InputError, match=r"line 2: its times are dates.*start=none"):
        read("start_time;end_time", "2024-05-01 10:00:00;2024-05-01 10:00:05")
