"""A camera's events, in any layout, are summed over dt into the same frames."""

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from benchmarks.events import simulate
from motion.datasets.footage.search import scan
from motion.video.arrays import camera_events
from motion.video.picture import Picture
from motion.video.sensors.base import Reading
from motion.video.sensors.events import EventCamera
from tests.footage import decode, extracted, greys, saved, skip_reason, sliding, write_video

# Four bins of 40 ms, of which the third is empty. The second event at (1, 0) cancels the first.
TABLE = pd.DataFrame(
    [
        (1, 0, 0, 1),
        (1, 0, 10, 0),
        (2, 1, 39, 1),
        (2, 1, 40, 0),
        (7, 7, 50, 1),
        (7, 7, 51, 1),
        (0, 3, 120, 0),
    ],
    columns=list("xytp"),
).assign(t=lambda table: 1000 * table.t + 5_000_000)
SUMS = np.zeros((4, 8, 8))
SUMS[0, 1, 2] = 1
SUMS[1, 1, 2] = -1
SUMS[1, 7, 7] = 2
SUMS[3, 3, 0] = -1
SECONDS = TABLE.assign(t=TABLE.t / 1e6, p=2 * TABLE.p - 1)
EVENTS = {"sensor": "events", "scaling": (-10, 7)}


def sums(path, recipe=None, **options):
    """Return each frame's sums of polarities, from the grey that `EVENTS` scales them to."""
    return greys(path, (8, 8), recipe=EVENTS | (recipe or {}), **options) / 15 - 10


def flaws_of(path, recipe=None):
    return decode(path, recipe=EVENTS | (recipe or {})).flaws


def write_hdf5(path, table):
    with h5py.File(path, "w") as file:
        for name, column in zip(["xs", "ys", "ts", "ps"], table.T.to_numpy(), strict=True):
            file[f"events/{name}"] = column


WRITERS = {
    "a.csv": lambda path: TABLE.to_csv(path, index=False),
    "excel.csv": lambda path: SECONDS.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "bare.csv": lambda path: TABLE.to_csv(path, index=False, header=False),
    "named.tsv": lambda path: (
        TABLE.assign(t=TABLE.t // 1000, p=TABLE.p > 0)
        .set_axis(["X", "Y", "Time (ms)", "Polarity"], axis=1)
        .to_csv(path, sep="\t")
    ),
    "time_first.txt": lambda path: np.savetxt(path, SECONDS[list("txyp")]),
    "commented.txt": lambda path: np.savetxt(path, TABLE[list("xypt")], "%d", header="x y p t"),
    "prophesee.csv": lambda path: np.savetxt(path, TABLE[list("xypt")], "%d", ","),
    "faery.csv": lambda path: TABLE[list("txyp")].to_csv(
        path, index=False, header=["t", "x@8", "y@8", "on"], lineterminator="\r\n"
    ),
    "unicode.txt": lambda path: TABLE.to_csv(path, sep="\t", encoding="utf-16"),
    "words.csv": lambda path: (
        TABLE.assign(t=TABLE.t / 1000, p=np.where(TABLE.p, "ON", "OFF"))
        .set_axis(["col", "y [px]", "Time (milliseconds)", "sign"], axis=1)
        .to_csv(path)
    ),
    "dated.npy": lambda path: saved(
        path, TABLE.assign(t=TABLE.t * 1000 + 17 * 10**17, p=TABLE.p + 1)[list("tpxy")]
    ),
    "a.npy": lambda path: saved(path, TABLE.to_numpy()),
    "seconds.npy": lambda path: saved(path, SECONDS.to_numpy()),
    "rows.npy": lambda path: saved(path, TABLE[list("txyp")].to_numpy(float).T),
    "unsorted.npy": lambda path: saved(path, TABLE.to_numpy()[::-1]),
    "records.npy": lambda path: saved(path, TABLE[list("ptxy")].to_records(index=False)),
    "a.npz": lambda path: np.savez(path, **TABLE),
    "a.h5": lambda path: write_hdf5(path, TABLE),
    "a.mat": lambda path: savemat(path, {"TD": {key: TABLE[key].to_numpy() for key in TABLE}}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_polarities_are_summed_over_each_dt(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path)
    assert list(scan(tmp_path)) == [path.stem]
    np.testing.assert_array_equal(sums(path), SUMS)
    assert not flaws_of(path)


def test_dt_and_segments_are_in_seconds_from_the_first_event(tmp_path):
    path = saved(tmp_path / "a.npy", TABLE.to_numpy())
    np.testing.assert_array_equal(sums(path, {"events": {"dt": 0.08}}), SUMS[::2] + SUMS[1::2])
    np.testing.assert_array_equal(sums(path, start=0.04, end=0.12), SUMS[1:3])


def test_the_origin_is_what_the_files_clock_shows_at_the_first_event(tmp_path):
    np.savez(tmp_path / "seconds.npz", **SECONDS[::-1])
    np.savez(tmp_path / "offset.npz", **TABLE, t_offset=49_599_300_523)
    for name, origin in [("seconds.npz", 5), ("offset.npz", 49_604.300523)]:
        events = EventCamera().open(tmp_path / name, Reading(sensor="events"))
        assert events.origin == pytest.approx(origin, abs=1e-7)


# An event each millisecond, of each polarity in turn.
NUMBERS = np.arange(400)
STEADY = np.stack([NUMBERS % 8, NUMBERS // 50, NUMBERS * 1000, NUMBERS % 2], axis=1)


def test_time_runs_on_where_the_clock_wraps(tmp_path):
    expected = sums(saved(tmp_path / "steady.npy", STEADY))
    wrapped = STEADY.copy()
    wrapped[:, 2] = (wrapped[:, 2] - 190_500) % 2**32
    assert np.abs(sums(saved(tmp_path / "wrapped.npy", wrapped)) - expected).sum() <= 10


def test_a_list_that_is_ordered_by_polarity_is_no_wrap_of_the_clock(tmp_path):
    expected = sums(saved(tmp_path / "steady.npy", STEADY))
    by_polarity = saved(tmp_path / "ordered.npy", np.concatenate([STEADY[::2], STEADY[1::2]]))
    np.testing.assert_array_equal(sums(by_polarity), expected)


def test_times_that_spread_the_events_thin_are_reported(tmp_path):
    path = saved(tmp_path / "a.npy", STEADY * [1, 1, 1000, 1])
    assert flaws_of(path, {"events": {"time_unit": "us"}}) == {"sparse_events"}


def test_whole_milliseconds_need_their_unit(tmp_path):
    path = saved(tmp_path / "a.npy", TABLE.assign(t=TABLE.t // 1000).to_numpy())
    assert "events.time_unit" in skip_reason(path, EVENTS)
    np.testing.assert_array_equal(sums(path, {"events": {"time_unit": "ms"}}), SUMS)


def test_the_sensors_size_comes_from_the_recipe_or_the_file_or_is_reported(tmp_path):
    inner = TABLE[TABLE.x < 7]
    expected = SUMS * (np.arange(8) < 7)
    np.savez(tmp_path / "stated.npz", **inner, width=8, height=8)
    (tmp_path / "stated.txt").write_text("8 8\n" + inner.to_csv(sep=" ", index=False, header=False))
    write_hdf5(tmp_path / "stated.h5", inner)
    with h5py.File(tmp_path / "stated.h5", "r+") as file:
        file["events"].attrs.update(height=8, width=8)
    for name in ("stated.h5", "stated.npz", "stated.txt"):
        np.testing.assert_array_equal(sums(tmp_path / name), expected)
        assert not flaws_of(tmp_path / name)

    bare = tmp_path / "bare.npz"
    np.savez(bare, **inner)
    sized = {"events": {"size": 8}}
    np.testing.assert_array_equal(sums(bare, sized), expected)
    assert not flaws_of(bare, sized)
    assert flaws_of(bare) == {"sensor_size"}
    assert "`events.size` is (2, 2)" in skip_reason(bare, EVENTS | {"events": {"size": 2}})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,t,p\n", "no events"),
        ("x,y,t,p\n1,2,3,1\n1,2\n", "event 2 is cut short"),
        ("x,y,t,p\n1,2,3,1\n1,2,late,1\n", "late"),
        ("x,y,t,p\n1,2,3,1\n1,2,4,7\n1,2,5,0\n", "a polarity"),
        ("x,y,t,p\n1,-2,3,1\n", "past the limit"),
        ("x,y,t,p\n1,2000000000,3,1\n", "past the limit"),
        ("x,y,t_us,p\n1,2,3,1\n1,2,1e18,1\n", "past the limit of 1,000,000 frames"),
        ("t,v,u,s\n1,2,3,1\n", "its headings are t, v, u, s"),
        ("path,label\na,b\n", "no table of events"),
    ],
)
def test_bad_events_are_skipped_with_the_cause(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    assert cause in skip_reason(tmp_path / "a.csv", EVENTS)


def test_events_and_frames_are_not_taken_for_each_other(tmp_path, monkeypatch):
    TABLE.to_csv(tmp_path / "a.csv")
    assert "--sensor events" in skip_reason(tmp_path / "a.csv")
    assert "events must be" in skip_reason(write_video(tmp_path / "a.mp4"), EVENTS)
    monkeypatch.setattr(camera_events, "MAX_EVENTS", 6)
    assert "past the limit of 6 events" in skip_reason(tmp_path / "a.csv", EVENTS)


def test_events_of_a_sliding_texture_move_with_it(tmp_path):
    frames = sliding(14, dx=2, dy=-1, channels=1)
    pictures = (Picture(frame, number / 25) for number, frame in enumerate(frames))
    np.savez(tmp_path / "a.npz", **simulate(pictures, 0.1))
    flow, mhi = extracted(tmp_path / "a.npz", sensor="events")
    assert np.median(flow, axis=(0, 2, 3)) == pytest.approx([2, -1], abs=0.2)
    assert mhi[-1].mean() > 0.5
