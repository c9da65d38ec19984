"""Events as tools write them and spreadsheets save them give the same frames, or name the cause."""

import csv

import h5py
import numpy as np
import pandas as pd
import pytest

from motion.core.errors import ClipError
from motion.video.arrays.camera_events import is_event_table
from motion.video.sensors.base import Reading
from motion.video.sensors.events import EventCamera


def recording(seconds, n_events=6000, side=34, tick=1):
    """Return random events, whose times are microseconds from 0."""
    rng = np.random.default_rng(0)
    times = np.sort(rng.integers(0, seconds * 1e6, n_events)) // tick * tick
    x, y = rng.integers(0, side, (2, n_events))
    return pd.DataFrame({"x": x, "y": y, "t": times - times[0], "p": rng.integers(0, 2, n_events)})


def read(path, **settings):
    return EventCamera().open(path, Reading(sensor="events", events=settings))


def assert_reads_as(path, events, size=(34, 34), **settings):
    found = read(path, **settings)
    assert found.size == size
    np.testing.assert_array_equal(found.pixels, events.y * size[1] + events.x)
    np.testing.assert_array_equal(found.signs, 2 * events.p - 1)
    # An event within 40 µs of a frame's end opens the next frame.
    np.testing.assert_allclose(found.frame_numbers + 0.5, events.t / 40_000, atol=0.502)


def as_array(path, events, order, per_us=1, start=0, dtype=None):
    np.save(path, events.assign(t=events.t * per_us + start)[list(order)].to_numpy(dtype))
    return path


GESTURE = recording(2)
QUIET = recording(120)  # each pixel fires once in 23 s
LAYOUTS = {
    "tonic's DVS-Gesture": (GESTURE, "xypt", {"per_us": 1e-3}),
    "the same in single precision": (GESTURE, "xypt", {"per_us": 1e-3, "dtype": "f4"}),
    "the same for minutes": (recording(100, 60_000), "xypt", {"per_us": 1e-3}),
    "the same order in seconds": (GESTURE, "xypt", {"per_us": 1e-6}),
    "tonic's NeRDD": (GESTURE, "xypt", {}),
    "v2e's HDF5": (GESTURE, "txyp", {"dtype": "u4"}),
    "MVSEC": (QUIET, "xytp", {"per_us": 1e-6, "start": 1.5e9}),
    "DV": (QUIET, "txyp", {"start": 16 * 10**14}),
    "ROS": (QUIET, "txyp", {"per_us": 1000, "start": 16 * 10**17}),
    "a date in milliseconds": (GESTURE, "txyp", {"per_us": 1e-3, "start": 1.6e12}),
    "a camera that has run for 20 minutes": (GESTURE, "txyp", {"start": 12 * 10**8}),
    "a camera that has run for 20 days": (GESTURE, "txyp", {"start": 17 * 10**11}),
    "a short and quiet clip": (recording(30, 2000), "xytp", {}),
    "a busy clip": (recording(0.1, 50_000), "xytp", {}),
    "a simulator's milliseconds": (recording(2, tick=33_333), "txyp", {"per_us": 1e-3}),
    "a simulator's nanoseconds": (recording(2, tick=33_333), "txyp", {"per_us": 1000}),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_unit_of_time_is_told_where_the_events_show_it(tmp_path, name):
    events, order, options = LAYOUTS[name]
    assert_reads_as(as_array(tmp_path / "a.npy", events, order, **options), events)


@pytest.mark.parametrize(
    ("events", "order", "per_us", "unit"),
    [
        (GESTURE, "txyp", 1e-3, "ms"),
        (recording(2000, tick=1000), "txyp", 1e-6, "s"),
        (GESTURE, "txyp", 1000, "ns"),
        (QUIET, "xypt", 1, "us"),
        (QUIET, "xypt", 1e-6, "s"),
        (recording(60, 200_000, tick=1000), "xypt", 1e-3, "ms"),  # whole numbers
    ],
)
def test_a_unit_that_the_events_leave_open_must_be_given(tmp_path, events, order, per_us, unit):
    path = tmp_path / "a.npy"
    np.save(path, events.assign(t=(events.t * per_us).round(6))[list(order)].to_numpy())
    with pytest.raises(ClipError, match=r"state no unit.*`events.time_unit`"):
        read(path)
    assert_reads_as(path, events, time_unit=unit)


def test_a_recording_of_less_than_a_frame_is_not_stretched(tmp_path):
    with pytest.raises(ClipError, match=r"0.0199\d s if that is us"):
        read(as_array(tmp_path / "a.npy", recording(0.02), "xypt"))


def test_dsecs_layout_counts_from_its_offset(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for name, dtype in zip("xytp", ["u2", "u2", "u4", "u1"], strict=True):
            file[f"events/{name}"] = GESTURE[name].to_numpy(dtype)
        file["ms_to_idx"] = np.searchsorted(GESTURE.t, np.arange(2000) * 1000)
        file["t_offset"] = 58_000_000_000
    assert_reads_as(tmp_path / "a.h5", GESTURE)
    assert read(tmp_path / "a.h5").origin == pytest.approx(58_000, abs=1e-6)


@pytest.mark.parametrize(
    ("header", "order"), [("t,x@346,y@260,on", "txyp"), ("%geometry:346,260", "xypt")]
)
def test_faery_and_metavision_state_the_size_and_count_microseconds(tmp_path, header, order):
    path = tmp_path / "a.csv"
    path.write_text(f"{header}\n{QUIET[list(order)].to_csv(index=False, header=False)}")
    assert_reads_as(path, QUIET, size=(260, 346))
    assert not read(path).flaws - {"sparse_events"}


def text_of(events=GESTURE, times=None, **options):
    """Return a table whose times are written by the function `times`."""
    if times:
        events = events.assign(t=events.t.map(times))
    return events.to_csv(index=False, **options)


def in_seconds(time):
    return f"{time / 1e6:.6f}"


def with_mark(mark):
    return lambda time: f"{time:,}".replace(",", mark)


BARE = text_of(header=False)
TABLES = {
    "v2e": "#!events.txt\n# Format is time (float s), x, y, polarity (0=off, 1=on)\n"
    + text_of(GESTURE[list("txyp")], in_seconds, header=False, sep=" "),
    "DV": text_of(GESTURE[list("txyp")], header=["timestamp", "x", "y", "polarity"]),
    "quoted": text_of(header=False, quoting=csv.QUOTE_ALL),
    "rows that end in a delimiter": BARE.replace("\n", ",\n"),
    "a title of four cells": "Lab,Monday,take one,left\n" + text_of(),
    "a remark that names the columns": "# columns: x y t p\n" + BARE,
    "remarks between rows": BARE.replace("\n", "\n# REC, on\n", 60),
    "a column that few rows fill": "x,y,t,p,note\n" + BARE.rstrip() + ",end\n",
    "words and no header": text_of(GESTURE.assign(p=GESTURE.p > 0), header=False),
    "spaces and decimal commas": text_of(times=in_seconds, sep=" ").replace(".", ","),
    "thousands with commas": text_of(times=with_mark(",")),
    "thousands with points": text_of(times=with_mark("."), sep=";", header=False),
    "thousands with spaces": text_of(times=with_mark("\u00a0"), sep="\t"),
    "three decimals": text_of(times=lambda time: f"{time / 1e3:.3f}", sep=";").replace("t", "t_ms"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_read_however_it_was_saved(tmp_path, name, encoding):
    path = tmp_path / "a.txt"
    path.write_text(TABLES[name], encoding)
    assert is_event_table(path)
    assert_reads_as(path, GESTURE)


def test_a_micro_sign_from_windows_is_not_lost(tmp_path):
    (tmp_path / "a.csv").write_text(text_of(QUIET, header=["x", "y", "t (µs)", "p"]), "cp1252")
    assert_reads_as(tmp_path / "a.csv", QUIET)


SHORT = recording(0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (text_of(SHORT, with_mark(",")), "could part thousands or decimals"),
        (text_of(SHORT, with_mark("."), sep="\t"), "could part thousands or decimals"),
        (text_of(SHORT[99:], with_mark("."), sep=";"), "could part thousands or decimals"),
        (",3,0,1\n" + BARE, "event 1 is cut short"),
        ("1,2,soon,1\n" + BARE, "event 1 has 'soon'"),
        ("#DIV/0!,3,0,1\n" + BARE, "error, #DIV/0!"),
        (text_of() + "#NV,3,0,1\n", "error, #NV"),
        (text_of() + "1,2,3,1,2,3,1\n", "Expected 4 fields"),
        ("x,y,p,t\n1,2,1,0,25\n1,2,1,1,75\n", "event 1 has more cells than its 4 columns"),
        ("x,y,p,t\n1,2,1,1.23457E+11\n1,2,1,1.23458E+11\n", "a spreadsheet has rounded"),
        ("x,y,p,t\n1,2,1,5\n1,3,0,5\n", "the same time"),
    ],
    ids=lambda value: value[:20],
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(ClipError, match=cause):
        read(tmp_path / "a.csv")
