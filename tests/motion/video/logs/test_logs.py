"""A thermal sensor's log gives the frames and times that it holds, however it was saved."""

from datetime import datetime, timedelta

import numpy as np
import pytest

import motion
from motion.cli import main
from motion.core.flaws import Flaw
from motion.datasets.footage.search import scan
from motion.datasets.read import dataset_at, read_dataset, read_path
from motion.store.records.inventory import Inventory
from motion.video.framing import FootageStats, Framing
from motion.video.logs import frames as log_frames
from motion.video.logs.frames import open_log
from motion.video.probe import measure_footage
from motion.video.sensors.base import Reading
from motion.video.sources.files import FileSource, clip_duration
from tests.footage import clip_of, skip_reason, write_video

TIMES = [0, 0.125, 0.25, 0.38, 0.5, 0.75, 0.875, 1]
THERMAL = {"sensor": "thermal"}
BEFORE_MIDNIGHT = datetime(2024, 2, 1, 23, 59, 59, 500_000)


def warm_body(count=8, height=12, width=16):
    """Return degrees of a body that crosses a noisy room, to two decimals."""
    t, y, x = np.ogrid[:count, :height, :width]
    body = 9 * np.exp(-((x - width * t / count) ** 2 + (y - height / 3) ** 2) / 3)
    return (21 + body + np.random.default_rng(0).normal(0, 0.1, body.shape)).round(2)


FRAMES = warm_body()


def log_text(frames=FRAMES, times=TIMES, time_heading="time_s", heading="P{n:03}"):
    """Return a log. `heading` may use a pixel's number `n`, its row `y` and its column `x`."""
    rows = [list(map(str, frame.ravel())) for frame in frames]
    if times is not None:
        rows = [[str(time), *row] for time, row in zip(times, rows, strict=True)]
    if heading:
        places = enumerate(np.ndindex(frames.shape[1:]))
        header = [heading.format(n=n, y=y, x=x) for n, (y, x) in places]
        rows.insert(0, header if times is None else [time_heading, *header])
    return "".join(",".join(row) + "\n" for row in rows)


def clocks(layout, start=BEFORE_MIDNIGHT, times=TIMES):
    return [f"{start + timedelta(seconds=time):{layout}}" for time in times]


def on_each_line(change, text=None):
    return "".join(change(line) + "\n" for line in (text or log_text()).splitlines())


@pytest.fixture
def write(tmp_path):
    def write_log(text, name="a.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_log


def read(path, **recipe):
    """Return a log's raw frames, their times, and its flaws."""
    source = FileSource(clip_of(path))
    pictures = list(source.raw_pictures(Framing(**THERMAL, **recipe)))
    return np.stack([p.frame for p in pictures]), [p.time for p in pictures], source.flaws


def ticks(path, **recipe):
    return list(FileSource(clip_of(path)).decode(Framing(**THERMAL, **recipe)))


HEADER, *ROWS = log_text().splitlines(keepends=True)
SAVED_AS = {
    "plain": log_text(),
    **{
        f"headings as {heading}": log_text(heading=heading)
        for heading in ["{n}", "pixel {n} (°C)", "r{y}c{x}", "x{x}_y{y}", '"T[{y},{x}]"', "{x}_{y}"]
    },
    "no header": log_text(heading=None),
    "no header, and a clock": log_text(times=clocks("%T.%f"), heading=None),
    "a count before and a voltage after": on_each_line(
        lambda line: f"id,{line},vdd" if line[0] == "t" else f"7,{line},3.3"
    ),
    "an address and the air's temperature": on_each_line(
        lambda line: f"mac,T_air,{line}" if line[0] == "T" else f"24:6F:28,25,{line}",
        log_text(times=clocks("%T.%f"), time_heading="Time"),
    ),
    "the time last": on_each_line(lambda line: ",".join(line.split(",", 1)[::-1])),
    "a delimiter after each row": on_each_line(lambda line: line + ","),
    "semicolons and decimal commas": log_text().replace(",", ";").replace(".", ","),
    "quoted decimal commas": on_each_line(
        lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'
    ),
    "tabs": log_text().replace(",", "\t"),
    "spaces": log_text(times=clocks("%F %T.%f"), heading=None).replace(",", "  "),
    "Windows": "\ufeff" + log_text().replace("\n", "\r\n"),
    "no last line break": log_text().rstrip(),
    "a title and a footer": "MLX90641 at 8 Hz\n\n" + log_text() + "\nStopped after 8 frames\n",
    "a second header": "".join([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    **{
        f"times as {layout}": log_text(times=clocks(layout), time_heading="Time")
        for layout in [
            *["%F %T.%f", "%FT%T.%f+01:00", "%FT%T.%fZ", "%d/%m/%Y %T.%f", "%m/%d/%Y %T.%f"],
            *["%d.%m.%Y %T:%f", "%T.%f", "%I:%M:%S.%f %p", "%M:%S.%f", "%a %b %d %T.%f %Y"],
        ]
    },
    "a date column": log_text(times=clocks("%F,%T.%f"), time_heading="Date,Time"),
    **{
        f"times from {first}": log_text(
            times=[first + round(time * per_second, 3) for time in TIMES], time_heading="timestamp"
        )
        for first, per_second in [(1_700_000_000, 1), (1_700_000_000_000, 1000), (5231, 1000)]
    },
    "summer time ends, with zones": log_text(
        times=clocks("%FT%T.%f+02:00", datetime(2024, 10, 27, 2, 59, 59, 500_000), TIMES[:4])
        + clocks("%FT%T.%f+01:00", datetime(2024, 10, 27, 1, 59, 59, 500_000), TIMES[4:])
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_log_gives_its_frames_and_times_however_it_is_saved(write, form):
    frames, times, flaws = read(write(SAVED_AS[form]))
    np.testing.assert_allclose(frames, FRAMES, rtol=1e-6)
    assert times == pytest.approx(TIMES, abs=1e-6)
    assert not flaws


@pytest.mark.parametrize("size", [(8, 8), (4, 16), (24, 32), (32, 32), (60, 80), (120, 160)])
def test_a_common_grid_is_told_from_the_count_of_pixels(write, size):
    scene = warm_body(24 if size[0] < 24 else 2, *size)
    frames, _, _ = read(write(log_text(scene, np.arange(len(scene)) / 8)))
    np.testing.assert_allclose(frames, scene, rtol=1e-6)


def test_a_strip_that_is_sent_column_by_column_stands_upright(write):
    scene = warm_body(24, 4, 16)
    frames, _, _ = read(write(log_text(scene.swapaxes(1, 2), np.arange(24) / 8)))
    np.testing.assert_allclose(frames, scene, rtol=1e-6)


def test_headings_give_any_grid_in_any_order(write):
    scene = warm_body(8, 7, 11)
    frames, _, _ = read(write(log_text(scene.swapaxes(1, 2), heading="col{y} row{x}")))
    np.testing.assert_allclose(frames, scene, rtol=1e-6)


def test_blank_cells_are_no_readings(write):
    text = log_text()
    for pixel, mark in enumerate(["", "NaN", "#N/A"]):
        cells = ROWS[pixel].split(",")
        cells[1 + pixel] = mark
        text = text.replace(ROWS[pixel], ",".join(cells))
    frames, _, _ = read(write(text))
    assert np.argwhere(np.isnan(frames)).tolist() == [[0, 0, 0], [1, 0, 1], [2, 0, 2]]


@pytest.mark.parametrize(
    "ending", [ROWS[-1][:2], ROWS[-1][:500], ROWS[-1].rpartition(",")[0] + ",2"]
)
def test_a_cut_off_last_row_is_left_out_and_reported(write, ending):
    _, times, flaws = read(write("".join([HEADER, *ROWS[:-1], ending])))
    assert times == TIMES[:-1]
    assert flaws == {Flaw.CUT_OFF_ROW}


def test_a_log_with_no_times_goes_by_source_fps(write):
    _, times, _ = read(write(log_text(times=None)), source_fps=4)
    assert times == [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75]


@pytest.mark.parametrize(
    "written",
    [
        clocks("%T", times=np.arange(12) / 4),
        [0, 0.25, 0.5, 0.5, *np.arange(4, 12) / 4],
        [0, 0.25, 0.5, 0.1, *np.arange(4, 12) / 4],
    ],
    ids=["whole seconds", "a repeat", "a small step back"],
)
def test_rows_with_no_time_of_their_own_are_spread_evenly(write, written):
    _, times, _ = read(write(log_text(warm_body(12), written)))
    assert times == pytest.approx(np.arange(12) / 4)


REFUSED = {
    "back by 3600 s on line 6": log_text(times=[3600] * 2 + [3600.5] * 2 + [0.5] * 4),
    "does not tell their unit": log_text(times=range(8), time_heading="time"),
    "too coarse": log_text(times=clocks("%d/%m/%Y %H:%M")),
    "only every 60 s": log_text(times=[0] * 4 + [60] * 4),
    "often goes back": log_text(times=[25, 25.1, 25, 25.2, 25.1, 25.3, 25, 25.4], time_heading="T"),
    "never rises": log_text(times=[5] * 8),
    "time on line 4 is ''": log_text(times=[0, 1, "", 3, 4, 5, 6, 7]),
    "100 columns of numbers": log_text(warm_body(8, 10, 10)),
    "194 columns of numbers": on_each_line(lambda line: line + ",3.3", log_text(heading=None)),
    "line 4 has 2 cells": "".join([HEADER, *ROWS[:2], "0.2,21\n", *ROWS[3:]]),
    "line 2 has 'err'": log_text().replace(f"\n0,{FRAMES[0, 0, 0]}", "\n0,err"),
    "commas are the decimal mark": log_text().replace(".", ","),
    "no mark between thousands": log_text(
        times=[f'"5,{n}00"' for n in range(8)], time_heading="ms"
    ),
    "line 4 is '#DIV/0!'": log_text(times=[0, 1, "#DIV/0!", 3, 4, 5, 6, 7]),
    "one pixel too few": on_each_line(
        lambda row: row.rpartition(",")[0] + ",", log_text(heading=None)
    ),
    "UTF-16": log_text().encode("utf-16"),
    "no row of numbers": HEADER,
    "no thermal log": "path,label\na.csv,walk\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_told_is_refused_with_its_cause(write, cause):
    assert cause in skip_reason(write(REFUSED[cause]), THERMAL)


@pytest.mark.parametrize("sensor", ["camera", "depth", "events"])
def test_another_sensor_is_told_which_to_give(write, sensor):
    assert "--sensor thermal" in skip_reason(write(log_text()), {"sensor": sensor})


def test_an_even_sensors_frames_pass_unchanged_and_a_lost_one_is_filled_in(write):
    times = np.cumsum([0, 0.07, 0.128, 0.149, 0.107, *[0.128] * 20, 0.26, 0.128])
    path = write(log_text(warm_body(len(times)), times))
    found = ticks(path, footage={"fps": 7.8})
    assert [picture.time for picture in found if not picture.between] == pytest.approx(times)
    assert [picture.time for picture in found if picture.between] == pytest.approx(
        times[-2:-1] - 0.13
    )


def test_uneven_steps_are_brought_to_the_clock(write):
    times = np.cumsum([0, *[0.05, 0.2, 0.01, 0.14] * 6])
    path = write(log_text(warm_body(len(times)), times))
    assert measure_footage([clip_of(path)], Reading(**THERMAL)).fps == 10
    found = ticks(path, footage={"fps": 8})
    assert [picture.time for picture in found] == pytest.approx(np.arange(20) / 8)


@pytest.mark.parametrize("recipe", [{"footage": {"fps": 8}}, {"fps": 8}])
def test_a_pause_is_reported_and_not_bridged(write, recipe):
    times = [0, 0.125, 0.25, 0.375, 60, 60.125, 60.25, 60.375]
    path = write(log_text(times=times))
    assert [picture.time for picture in ticks(path, **recipe)] == times
    assert read(path)[2] == {Flaw.PAUSED_LOG}


def test_a_no_break_space_may_part_a_times_thousands(write):
    times = [f"5\u00a0{round(1000 * time):03}" for time in TIMES[:-1]] + ["6\u202f000"]
    assert open_log(write(log_text(times=times, heading=None))).timing.times.tolist() == TIMES


def test_a_log_is_probed(write):
    clip = clip_of(write(log_text()))
    assert clip_duration(clip, Framing(**THERMAL)) == pytest.approx(1.125)
    assert measure_footage([clip], Reading(**THERMAL)) == FootageStats(
        fps=8, seconds=1.1, aspect=1.33, aspects=(1.33, 1.33), content="readings"
    )


def test_a_segment_reads_only_the_values_around_it(write, monkeypatch):
    path = write(log_text(warm_body(80), np.arange(80) / 8))
    assert open_log(path) is open_log(path)
    lines_read = []
    read_values = log_frames._read_values
    monkeypatch.setattr(
        log_frames, "_read_values", lambda *row: lines_read.append(row[1]) or read_values(*row)
    )
    segment = FileSource(clip_of(path, start=5, end=5.5)).decode(Framing(**THERMAL))
    assert [picture.time for picture in segment] == [5, 5.125, 5.25, 5.375]
    assert lines_read == [41, 42, 43, 44, 45, 46]


def test_a_log_that_has_grown_is_read_anew(write):
    assert open_log(write(log_text(FRAMES[:5], TIMES[:5]))).length == 5
    assert open_log(write(log_text())).length == 8


def test_a_folders_logs_are_its_clips_but_its_other_tables_are_not(write, tmp_path):
    write(log_text(), "a.csv")
    write(log_text(heading=None), "b.log")
    write("path,label\na.csv,walk\n", "clips.csv")
    assert list(scan(tmp_path)) == ["a", "b"]
    write_video(tmp_path / "c.mp4")
    write(log_text(times=None, heading="feature{n}"), "features.csv")
    assert list(scan(tmp_path)) == ["a", "b", "c"]


def test_a_log_moves_as_its_array_does(write):
    recipe = THERMAL | {"flow": None, "mhi": {"size": (24, 32)}}
    _, mhi = motion.extract(write(log_text(times=np.arange(8) / 8)), recipe)
    _, wanted = motion.extract(FRAMES.astype("f4"), recipe, fps=8)
    assert wanted.any()
    np.testing.assert_array_equal(mhi, wanted)


def test_frame_numbers_are_rows_even_once_the_log_is_deleted(write, tmp_path):
    path = write(log_text())
    table = write("path,start_frame,end_frame,label\na.csv,0,3,sit\na.csv,5,8,walk\n", "clips.csv")
    recipe = write("{flow: null, mhi: {size: 16}}", "recipe.yaml")
    store = tmp_path / "a.zarr"
    ids = ["a@0-0.38", "a@0.75-1.125"]
    assert [clip.id for clip in read_path(table).clips] == ids

    main(["extract", str(table), str(store), "--sensor", "thermal", "--recipe", str(recipe)])
    path.unlink()
    listed = read_dataset(dataset_at(table), Inventory(store))
    assert [clip.id for clip in listed.clips] == ids
