"""BORIS's projects and exports read to the intervals that they hold."""

import gzip
import json
from datetime import time

import openpyxl
import pytest

from motion import InputError
from tests.motion.datasets.annotations.tools import (
    attributes,
    film,
    notes,
    observation,
    project,
    spans,
    walk,
)
from tests.motion.datasets.helpers import touch, write

TWO_VIDEOS = {"D:\\ward\\a.mp4": 10.0, "D:\\ward\\b.mp4": 20.0}
# With a time offset of 100 s, a walk runs from the first video into the second, and has a fall.
EVENTS = [
    (108, "Ann", "walk", "fast|left"),
    (112.5, "Ann", "fall"),
    (115, "Ann", "walk", "fast|left"),
]
SPANS = [("a", 8, 10, "walk"), ("b", 0, 5, "walk"), ("b", 2, 3, "fall")]
SOURCE = "player #1:D:/ward/a.mp4;D:/ward/b.mp4|player #2:D:/ward/side.mp4"
TABULAR = [
    "Observation id,Observation date,Description,Observation duration,Observation type,Source,"
    "Time offset (s),Media duration (s),FPS,Room,Subject,Behavior,Behavioral category,Modifier #1,"
    "Modifier #2,Behavior type,Time,Media file name,Image index,Image file path,Comment",
    *(
        f"day,2024-01-01 10:00:00,,30,Media file(s),{SOURCE},100,10.000;20.000|30.000,10;10|10,"
        f"east,Ann,{event},Not found,0,NA,"
        for event in (
            "walk,,fast,left,START,108.000",
            "fall,,,,POINT,112.500",
            "walk,,fast,left,STOP,115.000",
        )
    ),
]
AGGREGATED = [
    "Observation id,Observation date,Description,Observation type,Source,Time offset (s),"
    "Coding duration,Media duration (s),FPS (frame/s),Room,Subject,"
    "Observation duration by subject by observation,Behavior,Behavioral category,Modifier #1,"
    "Modifier #2,Behavior type,Start (s),Stop (s),Duration (s),Media file name,Comment start",
    *(
        f"day,2024-01-01 10:00:00,,Media file,{SOURCE},100,30,10.000;20.000|30.000,10;10|10,"
        f"east,Ann,7,{event},Not found,"
        for event in (
            "fall,Not defined,,,POINT,112.500,112.500,NA",
            "walk,Not defined,fast,left,STATE,108.000,115.000,7.000",
        )
    ),
    "yard,2024-01-01 11:00:00,,Live observation,NA,0,9,NA,NA,east,Ann,1,walk,,,,STATE,1,2,1,NA,",
]
OLD_TABULAR = [
    "Observation id,day",
    "",
    "Media file(s)",
    "Player #1,D:/ward/a.mp4",
    "Player #1,D:/ward/b.mp4",
    "Player #2,D:/ward/side.mp4",
    "Time offset (s),100.0",
    "independent variables",
    "variable,value",
    "Room,east",
    "Time,Media file path,Total length,FPS,Subject,Behavior,Modifier 1,Modifier 2,Comment,Status",
    "00:01:48.000,D:/ward/a.mp4,30.000,10,Ann,walk,fast,left,,START",
    "00:01:52.500,D:/ward/b.mp4,30.000,10,Ann,fall,,,,POINT",
    "00:01:55.000,D:/ward/b.mp4,30.000,10,Ann,walk,fast,left,,STOP",
]
OLD_AGGREGATED = [
    "Observation id,Media file,Total length,FPS,Room,Subject,Behavior,Modifiers,Behavior type,"
    "Start (s),Stop (s),Duration (s)",
    "day,b.mp4,30.000,10,east,Ann,fall,,POINT,12.500,12.500,NA",
    "day,a.mp4,30.000,10,east,Ann,walk,fast|left,STATE,8.000,15.000,7.000",
]


@pytest.fixture
def lab(tmp_path):
    return touch(tmp_path, "a.mp4", "b.mp4")


def saved(lab, **observations):
    return write(lab, {"p.boris": project(**observations)}) / "p.boris"


def exported(lab, lines, name="events.csv", delimiter=","):
    text = "\r\n".join(lines).replace(",", delimiter)
    return write(lab, {name: text}) / name


def day():
    keys = {"time offset": 100, "independent_variables": {"Room": "east"}}
    return observation(TWO_VIDEOS, *EVENTS, **keys)


def assert_is_the_day(source):
    assert spans(source) == SPANS
    fall = {"observation": "day", "room": "east", "subject": "Ann"}
    walking = fall | {"modifiers": "fast|left"}
    assert attributes(source) == [walking, walking, fall]


def test_a_project_counts_time_through_its_videos_from_its_offset(lab):
    assert_is_the_day(saved(lab, day=day()))


def test_a_project_may_be_compressed(lab):
    (lab / "p.boris.gz").write_bytes(gzip.compress(json.dumps(project(day=day())).encode()))
    assert_is_the_day(lab)


@pytest.mark.parametrize("lines", [TABULAR, AGGREGATED, OLD_TABULAR, OLD_AGGREGATED])
def test_each_layout_of_export_reads_as_the_project_does(tmp_path, lines):
    film(tmp_path / "a.mp4", 10.1)  # BORIS finds each a frame shorter
    film(tmp_path / "b.mp4", 20.1)
    assert_is_the_day(exported(tmp_path, lines))
    assert_is_the_day(exported(tmp_path, lines, "events.tsv", "\t"))
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("day")
    for line in lines:
        sheet.append(["", *line.split(",")])
    workbook.save(tmp_path / "events.xlsx")
    assert_is_the_day(tmp_path / "events.xlsx")
    assert_is_the_day(tmp_path)


def test_a_workbook_may_have_numbers_and_times_of_day(lab):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Media file name", "Subject", "Behavior", "Start (s)", "Stop (s)"])
    workbook.active.append(["a.mp4", 7, 1, 1.25, time(0, 1, 2, 500_000)])
    workbook.save(lab / "events.xlsx")
    assert spans(lab) == [("a", 1.25, 62.5, "1")]


def test_a_spreadsheets_decimal_comma_is_no_thousands_separator(lab):
    lines = ["Media file name;Subject;Behavior;Start (s);Stop (s)", "a.mp4;Ann;walk;1,250;3,500"]
    assert spans(exported(lab, lines)) == [("a", 1.25, 3.5, "walk")]


def test_an_old_export_is_refused_if_a_video_with_no_event_may_have_come_first(tmp_path):
    film(tmp_path / "b.mp4", 20)
    with pytest.raises(InputError, match=r"lasts 30 s, and the videos that it names last 20 s"):
        spans(exported(tmp_path, OLD_AGGREGATED[:2]))


def test_an_old_export_of_videos_in_a_row_needs_them(tmp_path):
    with pytest.raises(InputError, match=r"nor can they be read from a, b\. Name the project"):
        spans(exported(tmp_path, OLD_AGGREGATED))


def test_a_project_counts_and_its_outdated_export_does_not(lab):
    exported(lab, AGGREGATED)
    saved(lab, day=walk("a.mp4"))
    assert spans(lab) == [("a", 1, 2, "walk")]


def test_a_point_event_is_the_second_around_it_within_its_video(lab):
    falls = [(time, "", "fall") for time in (0.2, 5, 9.9)]
    source = saved(lab, day=observation({"a.mp4": 10}, *falls))
    assert spans(source) == [("a", 0, 0.7, "fall"), ("a", 4.5, 5.5, "fall"), ("a", 9.4, 10, "fall")]


def test_states_are_paired_by_subject_behaviour_and_modifiers(lab):
    events = [(1, "Ann", "sit", "bed"), (2, "Ann", "sit", "up"), (3, "Bob", "sit", "bed")]
    stops = [(time + 3, *rest) for time, *rest in events]
    source = saved(lab, day=observation({"a.mp4": 10}, *events, *stops))
    assert spans(source, subject="Ann") == [("a", 1, 4, "sit"), ("a", 2, 5, "sit")]


def test_the_first_player_with_a_picture_is_read_at_its_own_offset(lab):
    info = {"offset": {"1": 0, "2": -3, "3": 1}}
    players = {"1": ["talk.wav"], "2": ["a.mp4"], "3": ["b.mp4"]}
    source = saved(lab, day=walk("a.mp4") | {"file": players, "media_info": info})
    assert spans(source) == [("a", 4, 5, "walk")]
    assert "only player 2 is read" in notes(source)


def test_times_may_count_from_the_videos_creation(lab):
    created = {"a.mp4": 1_700_000_000, "b.mp4": 1_700_000_060}
    info = {"length": {"a.mp4": 10, "b.mp4": 10}, "media_creation_time": created}
    events = [(1_700_000_008.12, "", "walk"), (1_700_000_061.5, "", "walk")]
    keys = {"media_info": info, "media_creation_date_as_offset": True}
    source = saved(lab, day=observation(created, *events, **keys))
    assert spans(source) == [("a", 8.12, 10, "walk"), ("b", 0, 1.5, "walk")]


def test_observations_with_no_video_are_left_out_even_if_unpaired(lab):
    live = {"type": "LIVE", "file": [], "events": [[1, "", "walk", "", ""]]}
    source = saved(lab, day=walk("a.mp4"), yard=live)
    assert spans(source) == [("a", 1, 2, "walk")]
    assert "have no video, as live ones do, and are left out: 'yard'" in notes(source)
    with pytest.raises(InputError, match=r"no labelled interval of a video\..*'yard'"):
        spans(saved(lab, yard=live))


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ((3, "Ann", "walk"), r"'day': the state 'walk' of 'Ann' at 3\.000 s has no stop"),
        ((3, "Ann", "hop"), r"'day': the behaviour 'hop' at 3\.000 s is not in the ethogram"),
        ((float("nan"), "Ann", "fall"), r"'day': events\.0\.0 cannot be read"),
    ],
)
def test_a_wrong_event_of_a_project_is_named(lab, event, message):
    with pytest.raises(InputError, match=message):
        spans(saved(lab, day=observation({"a.mp4": 10}, event)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("START", "STOP", r"line 2: the state 'walk' of 'Ann' at 108\.000 s has no start"),
        ("STOP", "START", r"line 2: the state 'walk' of 'Ann' at 108\.000 s has no stop"),
        ("112.500", "soon", "line 3: the time is 'soon'"),
        ("fall", '"fall', "line 3: a quotation mark is astray"),
    ],
)
def test_a_wrong_row_of_an_export_is_named(lab, old, new, message):
    with pytest.raises(InputError, match=message):
        spans(exported(lab, [line.replace(old, new) for line in TABULAR]))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.boris", '{"observations": ', "line 1: not valid JSON"),
        ("p.boris", "{}", "behaviors_conf cannot be read"),
        ("p.boris.gz", "{}", "is not compressed JSON"),
    ],
)
def test_a_damaged_project_is_refused(lab, name, text, message):
    with pytest.raises(InputError, match=message):
        spans(write(lab, {name: text}))
