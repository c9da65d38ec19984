"""Lists in their authors' repositories, cloned or unpacked whole."""

import pytest

from motion import InputError
from tests.motion.datasets.helpers import shipped, under, write
from tests.motion.datasets.samples import SSV2_LISTS

TC_CLIP = {
    "labels/hmdb_51_labels.csv": "id,name\n0,walk\n",
    "datasets_splits/hmdb_splits/train1_few_shot_2.txt": "a.avi 0\n",
    "datasets_splits/hmdb_splits/val1.txt": "b.avi 0\n",
    "datasets_splits/base2novel_splits/hmdb_splits/val1.txt": "other.avi 0\n",
}
TRX = {"splits/ucf_ARN/trainlist03.txt": "x/a", "splits/ucf_ARN/testlist03.txt": "y/b"}
SOMETHING_ELSE = {
    "code/dataset_splits/fewshot/base_labels.json": {"Moving something": "0"},
    "code/dataset_splits/fewshot/base_training_set.json": SSV2_LISTS["labels/train.json"],
    "code/dataset_splits/fewshot/base_validation_set.json": SSV2_LISTS["labels/validation.json"],
}


@pytest.mark.parametrize(
    ("benchmark", "folder", "files", "ids"),
    [
        ("hmdb51_2shot", "splits/tc_clip", TC_CLIP, ["a", "b"]),
        ("hmdb51_2shot", "splits/tc-clip", TC_CLIP, ["a", "b"]),
        ("hmdb51_2shot", "splits/tc_clip/tc-clip-main", TC_CLIP, ["a", "b"]),
        ("ucf101_5way", "splits/trx", TRX, ["x/a", "y/b"]),
        ("ucf101_5way", "splits/trx-main", TRX, ["x/a", "y/b"]),
        ("sth_else_base", "something_else", SOMETHING_ELSE, ["1", "2"]),
        ("sth_else_base", "something_else/something_else-master", SOMETHING_ELSE, ["1", "2"]),
    ],
)
def test_a_repository_of_lists_is_read_whole(tmp_path, benchmark, folder, files, ids):
    write(tmp_path / folder, files)
    clips = shipped(tmp_path).listed(benchmark).clips
    assert [clip.id for clip in clips] == ids
    assert [clip.splits for clip in clips] == [("train",), ("test",)]


def test_a_list_that_a_repository_lacks_is_not_taken_from_its_other_benchmarks(tmp_path):
    root = write(tmp_path / "splits/tc_clip", TC_CLIP)
    (root / "datasets_splits/hmdb_splits/val1.txt").unlink()
    with pytest.raises(InputError, match=r"hmdb_splits/val1\.txt is missing"):
        shipped(tmp_path).listed("hmdb51_2shot")


def test_two_copies_of_a_repository_are_refused(tmp_path):
    write(tmp_path / "splits", under("tc-clip", TC_CLIP) | under("tc-clip-main", TC_CLIP))
    with pytest.raises(InputError, match="could both be"):
        shipped(tmp_path).listed("hmdb51_2shot")
