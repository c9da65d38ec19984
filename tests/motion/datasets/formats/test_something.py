"""The lists of Something-Something v2 and of Something-Else."""

import json

import pytest

from motion.datasets.read import read_path
from tests.motion.datasets.helpers import loose, read_both_ways, read_lists, under, write
from tests.motion.datasets.samples import SSV2_LISTS, SSV2_VIDEOS


def test_something_somethings_class_is_its_template_in_the_publishers_order(tmp_path):
    files = {
        "something-something-v2-labels.json": {"Moving something": "1", "Turning something": "0"},
        "something-something-v2-train.json": [
            {"id": "7", "label": "moving a cup", "template": "Moving [something]"}
        ],
        "something-something-v2-validation.json": [{"id": "8", "template": "Turning [something]"}],
        "videos/7.webm": "",
    }
    table = read_path(write(tmp_path, files))
    assert table.classes == ["Turning something", "Moving something"]
    assert [clip[:3] for clip in table.clips] == [
        ("7", "Moving something", ("train",)),
        ("8", "Turning something", ("test",)),
    ]


@pytest.mark.parametrize(
    "lists",
    [
        SSV2_LISTS,
        under("20bn-something-something-download-package-labels", SSV2_LISTS),
        loose(SSV2_LISTS),
    ],
)
def test_qualcomms_download_is_read_without_its_test_list(tmp_path, lists):
    files = lists | SSV2_VIDEOS | {"20bn-something-something-v2-00": "\x1f an archive"}
    assert read_both_ways(tmp_path, "ssv2", files) == {
        "20bn-something-something-v2/1": ("Moving something", "train", "video 1"),
        "20bn-something-something-v2/2": ("Moving something", "test", "video 2"),
    }


def test_the_official_list_has_its_published_counts(real_data):
    table = read_path(real_data / "ssv2")
    assert len(table.clips) == 24_777
    assert len(table.classes) == 174


@pytest.mark.parametrize(
    ("name", "labels", "classes"),
    [
        ("base_validation_set", "base", 88),
        ("finetune_5shot_training", "finetune", 86),
        ("finetune_10shot_train", "finetune", 86),
    ],
)
def test_something_else_reads_whole(real_data, name, labels, classes):
    root = real_data / "something_else/fewshot"
    table = read_lists(
        root, format="something", train=f"{name}.json", labels=f"{labels}_labels.json"
    )
    entries = json.loads((root / f"{name}.json").read_text())
    assert len(table.clips) == len(entries)
    assert len(table.classes) == classes
