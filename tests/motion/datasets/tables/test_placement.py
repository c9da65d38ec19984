"""Frame numbers mean the decoded frames, and times mean what the user's tool shows."""

from fractions import Fraction

import numpy as np
import pytest

from motion import InputError
from motion.cli import main
from motion.core.clips import Clip
from motion.datasets.read import dataset_at, read_dataset
from motion.store.records.erased import FootageSet
from motion.store.records.inventory import Inventory
from motion.video import clocks
from motion.video.framing import Framing
from motion.video.pixels.reduce import reduce_into
from motion.video.sensors.base import Reading
from motion.video.sources.files import FileSource
from tests.footage import frame_numbers, numbered, saved, sliding, write_images, write_video

FRAMES = numbered(60)
DROPPED = [100 * (number + 5 * (number >= 15) + 7 * (number >= 45)) for number in range(60)]
TOGETHER = [100 * number - 99 * (number in (40, 50)) for number in range(60)]
EVENTS = Reading(sensor="events")


def read(video, headings, *rows, reading=None, store=None):
    table = video.parent / "clips.csv"
    table.write_text("\n".join([f"path,label,{headings}", *(f"{video.name},x,{r}" for r in rows)]))
    inventory = Inventory(store) if store else None
    return read_dataset(dataset_at(table), inventory, lambda: reading or Reading())


def spans(table):
    return sorted((clip.start, clip.end) for clip in table.clips)


def shown(clip):
    """Return the numbers of the frames that a clip has, and its flaws."""
    source = FileSource(clip)
    pictures = list(source.decode(Framing()))
    frames = np.empty((len(pictures), 1, 48, 64), np.uint8)
    reduce_into(pictures, "crop", [frames])
    return frame_numbers(frames[:, 0]), source.flaws


def reorder(stream):
    stream.codec_context.max_b_frames = 2


def raw_mjpeg(path):
    def full_range(_):
        return {"dst_color_range": "JPEG"}

    return write_video(path, FRAMES, codec="mjpeg", pixels="yuvj420p", prepare=full_range)


SOURCES = {
    "even.mp4": lambda path: write_video(path, FRAMES, prepare=reorder),
    "dropped.mp4": lambda path: write_video(path, FRAMES, times=DROPPED, prepare=reorder),
    "dropped.mkv": lambda path: write_video(path, FRAMES, times=DROPPED),
    "dropped.ts": lambda path: write_video(path, FRAMES, times=DROPPED),
    "dropped.webm": lambda path: write_video(path, FRAMES, times=DROPPED, codec="libvpx-vp9"),
    "dropped.avi": lambda path: write_video(path, FRAMES, times=DROPPED, codec="mpeg4"),
    "together.mkv": lambda path: write_video(path, FRAMES, times=TOGETHER),
    "false rate.mkv": lambda path: write_video(path, FRAMES, fps=60, times=range(0, 6000, 100)),
    "a.mpg": lambda path: write_video(path, FRAMES, fps=25, codec="mpeg2video", prepare=reorder),
    "a.h264": lambda path: write_video(path, FRAMES),
    "no rate.mjpeg": raw_mjpeg,
    "images": lambda path: write_images(path, FRAMES),
    "a.npy": lambda path: saved(path, FRAMES),
}


@pytest.mark.parametrize("name", SOURCES)
def test_frame_numbers_are_those_of_the_decoded_frames_in_any_source(tmp_path, name):
    video = SOURCES[name](tmp_path / name)
    table = read(video, "start_frame,end_frame", "10,20", "40,50", "55,60", "57,")
    found = sorted(map(shown, table.clips), key=lambda result: result[0])
    wanted = [range(10, 20), range(40, 50), range(55, 60), range(57, 60)]
    assert found == [(list(numbers), set()) for numbers in wanted]


def test_frames_that_come_unevenly_are_told(tmp_path):
    video = write_video(tmp_path / "a.mkv", FRAMES, times=DROPPED)
    assert "dropped: a." in read(video, "start_frame,end_frame", "10,20").notes[-1]
    assert "dropped" not in read(video, "start_frame,end_frame", "20,40").notes[-1]


def test_frames_count_from_the_first_that_decodes(tmp_path):
    path = write_video(tmp_path / "a.ts", numbered(60))
    packets = np.fromfile(path, np.uint8).reshape(-1, 188)
    starts = np.flatnonzero(packets[:, 1] == 0x41)
    np.delete(packets, slice(starts[0], starts[3]), axis=0).tofile(path)
    first = shown(Clip("a", path=str(path)))[0][0]
    assert first > 3
    (clip,) = read(path, "start_frame,num_frames", "35,4").clips
    assert shown(clip)[0] == list(range(first + 35, first + 39))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_frames_of_an_even_video_keep_the_ids_that_stores_have(tmp_path, name):
    video = write_video(tmp_path / name, FRAMES, fps=Fraction(30000, 1001))
    (clip,) = read(video, "start_frame,end_frame", "1,50").clips
    assert clip.id == "a@0.033367-1.668333"


@pytest.mark.parametrize("name", ["images", "no rate.mjpeg"])
def test_frames_past_the_end_are_told(tmp_path, name):
    video = SOURCES[name](tmp_path / name)
    overlong, beyond = read(video, "start_frame,end_frame", "55,70", "80,90").clips
    assert overlong.id.endswith("@frames55-70")
    assert shown(overlong) == (list(range(55, 60)), {"past_end"})
    with pytest.raises(InputError, match="which has 60 frames"):
        shown(beyond)


def test_erased_frames_do_not_come_back_as_seconds():
    erased = FootageSet([("a@frames10-30", "1-f")])
    assert ("a@frames20-40", "1-f") in erased
    assert ("a@0.4-1.2", "1-f") in erased
    assert ("a@frames30-40", "1-f") not in erased


def test_a_store_remembers_where_frames_lie_until_the_video_changes(tmp_path, monkeypatch):
    video = write_video(tmp_path / "a.mkv", sliding(60), times=DROPPED)
    store = tmp_path / "a.zarr"
    rows = "start_frame,end_frame", "10,20"
    assert spans(read(video, *rows)) == [(1, 2.5)]
    (tmp_path / "r.yaml").write_text("{flow: null, mhi: {size: 16}}")
    main(["extract", str(tmp_path / "clips.csv"), str(store), "--recipe", str(tmp_path / "r.yaml")])

    with monkeypatch.context() as patch:
        patch.delattr(clocks, "read_timing")
        assert spans(read(video, *rows, store=store)) == [(1, 2.5)]
    write_video(video, sliding(60))
    assert spans(read(video, *rows, store=store)) == [(1, 2)]
    video.unlink()
    assert spans(read(video, *rows, store=store)) == [(1, 2.5)]


def stamped(path, timecode, fps=25):
    def stamp(stream):
        stream.metadata["timecode"] = timecode

    return write_video(path, FRAMES, fps=fps, prepare=stamp)


@pytest.mark.parametrize(
    ("stamp", "row"),
    [
        ("14:09:42:00", "14:09:42:10,14:09:43:05"),
        ("14:09:42:20", "14:09:43:05,14:09:44:00"),
        ("14:09:42:00", "14:09:42.4,14:09:43.2"),
        ("14:09:42:00", "00:00:00:10,00:00:01:05"),
        ("14:09:42:00", "0.4,1.2"),
        ("23:59:59:10", "23:59:59:20,00:00:00:15"),
        ("00:00:00:05", "00:00:00:15,00:00:01:10"),  # as an editor shows it
        ("00:00:00:05", "00:00:00.4,00:00:01.2"),  # as a player does
    ],
)
@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_times_may_count_from_a_videos_timecode(tmp_path, name, stamp, row):
    assert spans(read(stamped(tmp_path / name, stamp), "start,end", row)) == [(0.4, 1.2)]


def test_a_videos_timecode_says_which_numbers_are_skipped(tmp_path):
    video = stamped(tmp_path / "a.mov", "01:00:59;20", Fraction(30000, 1001))
    (clip,) = read(video, "start,end", "01:00:59:29,01:01:00:04").clips
    assert shown(clip)[0] == [9, 10, 11]  # :29, and then :02 and :03


def write_events(path, first, unit=1e6):
    """Write an event in each 10 ms, for 4 s from the `first` second."""
    times = np.rint((first + np.arange(400) / 100) * unit).astype(np.int64)
    return saved(path, np.stack([times % 7, times % 5, times, np.arange(400) % 2], axis=1))


@pytest.mark.parametrize(
    ("first", "rows", "wanted"),
    [
        (80, ["80.4,81.2"], [(0.4, 1.2)]),
        (80, ["0.4,1.2"], [(0.4, 1.2)]),
        (1, ["1.4,2.2"], [(0.4, 1.2)]),
        (1, ["1.4,2.2", "0.1,0.5"], [(0.1, 0.5), (1.4, 2.2)]),
        (1, ["0.9,2"], [(0, 1)]),
        (0.001, ["0.4,1.2"], [(0.4, 1.2)]),
    ],
)
def test_times_may_be_on_an_event_cameras_clock(tmp_path, first, rows, wanted):
    events = write_events(tmp_path / "a.npy", first)
    assert spans(read(events, "start,end", *rows, reading=EVENTS)) == wanted


def test_an_event_cameras_clock_has_the_recipes_unit(tmp_path):
    events = write_events(tmp_path / "a.npy", 1, unit=1e3)
    reading = Reading(sensor="events", events={"time_unit": "ms"})
    table = read(events, "start,end", "1.4,2.2", reading=reading)
    assert spans(table) == [(0.4, 1.2)]
    assert "own clock" in table.notes[0]


def test_a_table_on_two_clocks_is_refused(tmp_path):
    events = write_events(tmp_path / "a.npy", 80)
    with pytest.raises(InputError, match=r"line 2: .*own clock, but those at .*line 3"):
        read(events, "start,end", "80.4,81.2", "2,3", reading=EVENTS)


def write_log(path, times):
    rows = [",".join([time, *map(str, np.arange(64) % 5 + 20)]) for time in times]
    path.write_text("\n".join([",".join(["time", *(f"P{n}" for n in range(64))]), *rows]))
    return path


BEFORE_MIDNIGHT = [f"2020-06-26 23:59:59.{tenth}" for tenth in range(10)]
OVERNIGHT = [*BEFORE_MIDNIGHT, *(f"2020-06-27 00:00:00.{tenth}" for tenth in range(10))]
UNIX = [f"{1_600_000_000 + tenth / 10:.1f}" for tenth in range(20)]


@pytest.mark.parametrize(
    ("times", "row"),
    [
        (OVERNIGHT, "23:59:59.4,00:00:00.2"),
        (OVERNIGHT, "2020-06-26 23:59:59.4,2020-06-27 00:00:00.2"),
        (OVERNIGHT, "26/06/2020 23:59:59.4,6/27/20 00:00:00.2"),
        (OVERNIGHT, "0.4,1.2"),
        (UNIX, "1600000000.4,1600000001.2"),
        (UNIX, "0.4,1.2"),
    ],
)
def test_times_may_be_on_a_logs_clock(tmp_path, times, row):
    assert spans(read(write_log(tmp_path / "a.csv", times), "start,end", row)) == [(0.4, 1.2)]


def test_another_days_times_cut_no_log(tmp_path):
    log = write_log(tmp_path / "a.csv", OVERNIGHT)
    with pytest.raises(InputError, match="line 2: its date and times lie outside"):
        read(log, "start,end", "2020-06-28 23:59:59.4,2020-06-29 00:00:00.2")
