"""Folders that name a split's sides are no classes."""

import pytest

from motion import InputError
from motion.datasets.read import read_path
from tests.motion.datasets.helpers import touch


def read(root, folders):
    return read_path(touch(root, *(f"{folder}/a.mp4" for folder in folders)))


def places(table):
    return {clip.id.removesuffix("/a"): (clip.label, *clip.splits) for clip in table.clips}


@pytest.mark.parametrize(
    "sides",
    [
        {"videos_train": "train", "videos_valid": "val"},
        {"train_set": "train", "testset": "test", "Validation-Set": "val"},
        {"TrainVideos": "train", "TestVideos": "test"},
        {"Training data": "train", "Evaluation data": "val"},
        {"train": "train", "dev": "val", "eval": "test"},
        {"train": "train", "eval": "val", "test": "test"},
        {"kth_train": "train", "kth_test": "test"},
        {"train2017": "train", "val2017": "val"},
        {"01_train": "train", "02_val": "val", "03_test": "test"},
        {"Train(70)": "train", "Test(30)": "test"},
        {"trn": "train", "tst": "test"},
        {"videos_train": "train"},
    ],
)
@pytest.mark.parametrize(
    "layout",
    ["{side}/{label}", "training_data/v2/{side}/{label}/p1", "{side}/{side}/{label}"],
)
def test_sides_are_known_by_their_words(tmp_path, sides, layout):
    if len(sides) == 1 and layout.startswith("training_data"):
        layout = "data/{side}/{label}"
    wanted = {
        layout.format(side=name, label=label): (label, side)
        for name, side in sides.items()
        for label in ("weight_training", "driving_test", "run")
    }
    assert places(read(tmp_path, wanted)) == wanted


@pytest.mark.parametrize(
    "wanted",
    [
        {"walk/train": ("walk", "train"), "run/Test": ("run", "test")},
        {"data/walk/train": ("walk", "train"), "data/run/val_clips": ("run", "val")},
        {"walk/train": ("walk", "train"), "walk/test": ("walk", "test")},
        {"train/videos/walk": ("walk", "train"), "test/videos/run": ("run", "test")},
        {"train/train": ("train", "train"), "test/bus": ("bus", "test")},
        {"weight_training": ("weight_training",), "driving_test": ("driving_test",)},
        {"weight_training/p1": ("weight_training",), "driving_test/p1": ("driving_test",)},
        {"eye_test": ("eye_test",), "eye_training": ("eye_training",), "run": ("run",)},
        {"train": ("train",), "bus": ("bus",)},
        {"walk/test1": ("walk",), "walk/test2": ("walk",), "run/test": ("run",)},
        {"contest": ("contest",), "restrain": ("restrain",)},
    ],
)
def test_classes_stay_classes(tmp_path, wanted):
    assert places(read(tmp_path, wanted)) == wanted


def test_classes_that_all_hold_the_same_folders_get_a_note(tmp_path):
    (note,) = read(tmp_path, ["tr/run", "tr/walk", "te/run", "te/walk"]).notes
    assert note.startswith("the classes are te, tr, though each holds the same folders, run, walk")


def test_clips_beside_the_sides_are_left_out_and_counted(tmp_path):
    table = read(tmp_path, ["train/walk", "test/walk", "demo", "."])
    assert places(table) == {"train/walk": ("walk", "train"), "test/walk": ("walk", "test")}
    assert "2 clips outside the split folders" in table.notes[0]


@pytest.mark.parametrize(
    ("folders", "cause"),
    [
        ("train/walk test/walk holdout/walk", "holdout lie outside the split folders test, train"),
        ("training testing resting", "resting lie outside"),
        ("walk/train walk/test run", "run lie outside"),
        ("walk run old/train/jump old/test/jump", "run, walk lie outside"),
        ("train/walk holdout/walk", "could be classes, or the sides"),
        ("eye_training eye_test", "could be classes, or the sides"),
        ("a/train/walk b/test/walk", "above the split folders, such as a, b, or those below"),
        ("f1_train/x f1_test/x f2_train/x f2_test/x", "several splits"),
    ],
)
def test_what_could_be_either_is_refused(tmp_path, folders, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, folders.split())
