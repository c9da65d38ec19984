"""UCF-101's lists and archives."""

import pytest

from motion import InputError
from motion.datasets.read import read_path
from motion.datasets.table import check_found
from tests.motion.datasets.helpers import loose, read_both_ways, sizes, under, write
from tests.motion.datasets.samples import UCF_LISTS, UCF_VIDEOS


def write_lists(root, train="Handstand/v_HandStand_1.avi 1\r\nYoYo/v_YoYo_1.avi 2\r\n"):
    lists = {"classInd.txt": "1 Handstand\r\n2 YoYo\r\n"}
    for split in "123":
        lists |= {f"trainlist0{split}.txt": train, f"testlist0{split}.txt": "YoYo/v_YoYo_2.avi\r\n"}
    return write(root / "ucfTrainTestlist", lists).parent


def test_ucf_labels_come_from_the_list_and_videos_may_lie_flat(tmp_path):
    write(write_lists(tmp_path), {"videos/v_HandStand_1.mp4": "", "videos/YoYo/v_YoYo_2.avi": ""})
    table = read_path(tmp_path)
    assert [(clip.id, clip.label, clip.splits[2], bool(clip.path)) for clip in table.clips] == [
        ("YoYo/v_YoYo_1", "YoYo", "train", False),
        ("YoYo/v_YoYo_2", "YoYo", "test", True),
        ("v_HandStand_1", "Handstand", "train", True),
    ]
    check_found(table, 0.34)
    with pytest.raises(InputError, match="1 of 3 listed clips were not found: YoYo/v_YoYo_1"):
        check_found(table, 0.3)


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (
            "YoYo/v_YoYo_2.avi 2\n",
            "testlist01.txt, line 1: YoYo/v_YoYo_2 is in both the train and test",
        ),
        ("\nYoYo/v_YoYo_1.avi 1\n", "trainlist01.txt, line 2: its class is not as in classInd"),
        ("<html>\n", "trainlist01.txt, line 1: expected"),
    ],
)
def test_a_wrong_list_names_its_line(tmp_path, train, message):
    with pytest.raises(InputError, match=message):
        read_path(write_lists(tmp_path, train))


@pytest.mark.parametrize(
    "lists",
    [
        UCF_LISTS,
        under("UCF101TrainTestSplits-RecognitionTask", UCF_LISTS),
        under("annotations", loose(UCF_LISTS)),
    ],
)
def test_ucfs_archives_are_read_as_they_unpack(tmp_path, lists):
    assert read_both_ways(tmp_path, "ucf101", lists | UCF_VIDEOS | {"UCF101.rar": ""}) == {
        "UCF-101/YoYo/v_YoYo_g08_c01": ("YoYo", "train", "video 8"),
        "UCF-101/YoYo/v_YoYo_g01_c01": ("YoYo", "test", "video 1"),
    }


def test_the_official_lists_have_their_published_counts(real_data):
    table = read_path(real_data / "ucf101")
    assert len(table.clips) == 13_320
    assert len(table.classes) == 101
    assert sizes(table) == {"train": 9537, "val": 0, "test": 3783}
    assert sum(bool(clip.path) for clip in table.clips) == 8
