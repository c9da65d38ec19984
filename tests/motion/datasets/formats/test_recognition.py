"""Telling a publisher's download from class folders, and saying what a download lacks."""

import pytest

from motion import InputError
from motion.datasets.read import dataset_at, read_path
from tests.motion.datasets.helpers import shipped, under, write
from tests.motion.datasets.samples import (
    HMDB_LISTS,
    HMDB_VIDEOS,
    KINETICS,
    KINETICS_LISTS,
    KINETICS_REPLACEMENTS,
    KINETICS_VIDEOS,
    SSV2_LISTS,
    SSV2_VIDEOS,
    TESTED,
    UCF_LISTS,
    UCF_VIDEOS,
    WHOLE,
)


def test_a_download_in_config_without_its_format_is_told_which_it_is(tmp_path):
    write(tmp_path / "kinetics400", KINETICS)
    with pytest.raises(InputError, match="set `format: kinetics`"):
        shipped(tmp_path, kinetics400={"format": "table"}).listed("kinetics400")


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("kinetics400", KINETICS_VIDEOS, "annotations/train.csv or .* is missing.*k400_downloader"),
        ("kinetics400", under("k400", KINETICS_REPLACEMENTS), "annotations/val.csv or .* missing"),
        (
            "kinetics400",
            KINETICS | dict.fromkeys(KINETICS_LISTS, "<html>"),
            "train.csv is not the publisher's list: its start lacks youtube_id",
        ),
        (
            "kinetics400",
            under("a", KINETICS) | under("b", KINETICS),
            "a/annotations/train.csv and .*b/annotations/train.csv could both be",
        ),
        ("ssv2", SSV2_VIDEOS, "labels/train.json or .* is missing.*package-labels.zip holds"),
        ("ssv2", SSV2_LISTS | {"labels/labels.json": ""}, "labels.json is not the publisher's"),
        ("ucf101", UCF_VIDEOS, "ucfTrainTestlist is missing.*RecognitionTask.zip holds"),
        ("hmdb51", HMDB_VIDEOS, "testTrainMulti_7030_splits is missing"),
        (
            "hmdb51",
            under("videos", HMDB_VIDEOS) | {"test_train_splits.rar": ""},
            "are unpacked: test_train_splits.rar",
        ),
    ],
)
def test_a_download_without_its_lists_is_refused_with_the_cause(tmp_path, name, files, cause):
    with pytest.raises(InputError, match=cause):
        read_path(write(tmp_path / name, files))
    with pytest.raises(InputError, match=cause):
        shipped(tmp_path).listed(name)


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        (KINETICS, "train"),
        (KINETICS, "replacement"),
        (SSV2_LISTS | SSV2_VIDEOS, "20bn-something-something-v2"),
        (UCF_LISTS | UCF_VIDEOS, "UCF-101"),
        (HMDB_LISTS | under("hmdb51_org", HMDB_VIDEOS), "hmdb51_org"),
    ],
)
def test_a_part_of_a_download_points_to_the_whole(tmp_path, files, folder):
    with pytest.raises(InputError, match=f"no lists, which are at .* holds both: {tmp_path}$"):
        read_path(write(tmp_path, files) / folder)


def test_a_spoilt_list_is_named_though_another_copy_has_lists_nearby(tmp_path):
    write(tmp_path, KINETICS_LISTS | under("k400", KINETICS_VIDEOS | {"annotations/val.csv": ""}))
    with pytest.raises(InputError, match=r"k400/annotations/val\.csv is not the publisher's"):
        read_path(tmp_path / "k400")


def test_a_folder_of_datasets_or_a_repository_is_not_one_dataset(tmp_path):
    write(tmp_path, under("ucf101", UCF_LISTS | UCF_VIDEOS) | under("k400", KINETICS))
    with pytest.raises(InputError, match="lists of several datasets"):
        read_path(tmp_path)
    with pytest.raises(InputError, match="repository of PA-HMDB51"):
        read_path(write(tmp_path / "clone", {"PrivacyAttributes/walk.json": {}}))


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("hmdb51", HMDB_LISTS | {"flic_flac.rar": ""}, "are unpacked: flic_flac.rar"),
        (
            "ssv2",
            SSV2_LISTS | {"20bn-something-something-v2-00": ""},
            "are unpacked: 20bn-something-something-v2-00",
        ),
        (
            "hmdb51",
            HMDB_LISTS | under("hmdb51_org", HMDB_VIDEOS) | under("hmdb51_sta", HMDB_VIDEOS),
            "several files have their name, such as hmdb51_org/.* and hmdb51_sta/",
        ),
    ],
)
def test_videos_that_are_packed_or_there_twice_are_named_as_the_cause(tmp_path, name, files, cause):
    assert len(read_path(write(tmp_path / name, files)).notes) == 1
    with pytest.raises(InputError, match=f"2 of 2 listed clips were not found.*{cause}"):
        shipped(tmp_path).located(name)


@pytest.mark.parametrize(
    ("files", "classes"),
    [
        ({"walk/a.mp4": "", "annotations/train.csv": "path,label\n"}, ["walk"]),
        ({"walk/a.mp4": "", "labels/train.json": [{"id": 1}], "classInd.txt": "1 a"}, ["walk"]),
        ({"walk/a.mp4": "", "labels.json": {"Moving something": 0}}, ["walk"]),
        ({"replacement/a.mp4": "", "repair/a.mp4": ""}, ["repair", "replacement"]),
        ({f"train/jog/{WHOLE}.mp4": "", f"val/jog/{TESTED}.mp4": ""}, ["jog"]),
        ({"YoYo/v_YoYo_g01_c01.avi": ""}, ["YoYo"]),
        (HMDB_VIDEOS, ["flic_flac"]),
    ],
)
def test_class_folders_that_resemble_a_download_stay_class_folders(tmp_path, files, classes):
    assert read_path(write(tmp_path / "videos", files)).classes == classes


def test_the_folders_above_do_not_make_a_folder_a_download(tmp_path):
    assert len(read_path(write(tmp_path, UCF_VIDEOS) / "UCF-101/YoYo").clips) == 2


def test_of_several_formats_in_one_folder_a_table_comes_first_and_then_ucfs_lists(tmp_path):
    assert dataset_at(write(tmp_path, HMDB_LISTS | UCF_LISTS)).format == "ucf101"
    assert dataset_at(write(tmp_path, {"clips.csv": ""})).format == "table"
