"""Videos in a folder for each class."""

import cv2
import pytest

from motion import InputError
from motion.datasets.footage.search import scan
from motion.datasets.read import read_path
from tests.footage import sliding, write_video
from tests.motion.datasets.helpers import touch


def test_class_folders_give_labels_and_what_is_not_footage_is_ignored(tmp_path):
    junk = [
        "README",
        "walk/notes.txt",
        "walk/._a.mp4",
        "walk/Thumbs.db",
        "walk/a.srt",
        "walk/a1.jpg",
        "walk/a2.jpg",
        "walk/x.npy",
        "__MACOSX/walk/a.mp4",
        ".git/b.mp4",
        "walk/c.mp4.part",
    ]
    touch(tmp_path, "walk/a.MP4", "run/b.webm", *junk)
    write_video(tmp_path / "run/odd.camera", format="mp4")
    (tmp_path / "run/frames").mkdir()
    for number, frame in enumerate(sliding(3)):
        cv2.imwrite(str(tmp_path / f"run/frames/{number}.png"), frame)
    (tmp_path / "run/loop").symlink_to(tmp_path)
    assert [(clip.id, clip.label) for clip in read_path(tmp_path).clips] == [
        ("run/b", "run"),
        ("run/frames", "run"),
        ("run/odd", "run"),
        ("walk/a", "walk"),
    ]


def test_train_and_test_folders_give_the_split(tmp_path):
    touch(tmp_path, "train/walk/a.mp4", "Test/walk/a.mp4")
    assert [(clip.id, clip.label, clip.splits) for clip in read_path(tmp_path).clips] == [
        ("Test/walk/a", "walk", ("test",)),
        ("train/walk/a", "walk", ("train",)),
    ]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a/x.mp4", "a/x.avi"], r"x\.avi and .*x\.mp4 would both be the clip a/x"),
        (["Walk/x.mp4", "walk/y.mp4"], "'walk' is spelt 'Walk'"),
        (["notes.txt"], "holds no videos"),
    ],
)
def test_ambiguous_folders_are_refused(tmp_path, names, message):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=message):
        read_path(tmp_path)


def test_a_file_name_that_is_not_utf8_still_gets_an_id(tmp_path):
    (tmp_path / "caf\udce9.mp4").touch()
    assert list(scan(tmp_path)) == ["caf\\xe9"]
