"""A table of another machine's full paths finds the videos that came along with it."""

import pytest

from motion import InputError
from motion.cli import main
from motion.datasets.read import dataset_at, read_dataset, read_path
from motion.store.records.inventory import Inventory
from tests.footage import sliding, write_video
from tests.motion.datasets.helpers import touch


def write_table(folder, *paths):
    (folder / "clips.csv").write_text("path,label\n" + "".join(f"{path},x\n" for path in paths))
    return folder


def found(folder, *paths):
    return {clip.id: bool(clip.path) for clip in read_path(write_table(folder, *paths)).clips}


@pytest.mark.parametrize(
    "there",
    ["D:\\Lab\\study\\", "\\\\nas\\lab\\", "/Users/ann/x/", "~/x/", "file:///C:/My%20Lab/", "/"],
)
@pytest.mark.parametrize("here", ["", "videos/"])
def test_each_video_is_found_by_the_end_of_its_path(tmp_path, there, here):
    touch(tmp_path, f"{here}day1/cam.mp4", f"{here}day2/cam.mp4")
    paths = [f"{there}day1\\cam.mp4", f"{there}Day2/CAM.MP4"]
    assert found(tmp_path, *paths) == {f"{here}day1/cam": True, f"{here}day2/cam": True}


def test_videos_that_were_put_into_one_folder_are_found(tmp_path):
    touch(tmp_path, "a.mp4", "b.mp4")
    assert found(tmp_path, "D:/x/day1/a.mp4", "E:/day2/b.mp4") == {"a": True, "b": True}
    assert read_path(tmp_path).notes[0].endswith(f"as D:/x/day1/a.mp4 at {tmp_path}/a.mp4")


def test_a_missing_video_is_never_taken_for_its_namesake(tmp_path):
    touch(tmp_path, "run/01.mp4", "walk/02.mp4")
    assert found(tmp_path, "D:/x/walk/01.mp4", "D:/x/walk/02.mp4") == {
        "walk/01": False,
        "walk/02": True,
    }


@pytest.mark.parametrize(
    ("files", "paths", "message"),
    [
        (["cam.mp4"], ["D:/day1/cam.mp4", "D:/day2/cam.mp4"], "would both be cam.mp4"),
        (["a/cam.mp4", "b/cam.mp4"], ["D:/x/cam.mp4"], "could be its namesake in .*a, .*b"),
    ],
)
def test_a_path_that_may_mean_another_video_is_refused(tmp_path, files, paths, message):
    with pytest.raises(InputError, match=message):
        found(touch(tmp_path, *files), *paths)


@pytest.mark.parametrize(
    ("file", "path", "ids"),
    [
        ("lab/day1/cam.mp4", "D:\\Lab\\day1\\cam.mp4", ["b", "day1/cam"]),
        ("day1/cam.mp4", "{}/day1/cam.mp4", ["day1/cam", "lab/b"]),
    ],
)
def test_a_deleted_video_keeps_its_id(tmp_path, file, path, ids):
    video = write_video(tmp_path / file, sliding())
    write_video(tmp_path / "lab/b.mp4", sliding(seed=1))
    folder = write_table(tmp_path / "lab", path.format(tmp_path), "b.mp4")
    (tmp_path / "r.yaml").write_text("{flow: null, mhi: {size: 16}}")
    main(["extract", str(folder), str(tmp_path / "a.zarr"), "--recipe", str(tmp_path / "r.yaml")])
    video.unlink()
    table = read_dataset(dataset_at(folder), Inventory(tmp_path / "a.zarr"))
    assert [clip.id for clip in table.clips] == ids
