"""TC-CLIP's lists."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion.datasets.names import match
from motion.datasets.read import read_path
from tests.motion.datasets.helpers import ODD_NAMES, count_lines, read_lists, write


@given(st.dictionaries(ODD_NAMES, st.integers(0, 1), min_size=1))
def test_lists_keep_any_name_and_label(tmp_path_factory, numbers):
    files = {
        "labels.csv": 'id,name\r\n0,"b, c"\r\n1,a\r\n',
        "train.txt": "".join(f"{name}.avi {number}\n" for name, number in numbers.items()),
    }
    root = write(tmp_path_factory.getbasetemp() / "tc_clip", files)
    table = read_lists(root, format="tc_clip", train="train.txt", labels="labels.csv")
    classes = ["b, c", "a"]
    expected = {name: classes[number] for name, number in numbers.items()}
    assert {clip.id: clip.label for clip in table.clips} == expected


@pytest.mark.parametrize(
    ("folder", "labels", "dataset"),
    [
        ("hmdb", "hmdb_51", "hmdb51"),
        ("ucf", "ucf_101", "ucf101"),
        ("k400", "kinetics_400", "kinetics400"),
        ("ssv2", "ssv2", "ssv2"),
    ],
)
def test_every_list_reads_whole_and_agrees_with_the_official_labels(
    real_data, folder, labels, dataset
):
    root = real_data / "splits/tc_clip"
    official = {clip.id: clip.label for clip in read_path(real_data / dataset).clips}
    paths = sorted((root / f"{folder}_splits").glob("*.txt"))
    assert paths
    for path in paths:
        table = read_lists(
            root, format="tc_clip", test=str(path), labels=f"labels/{labels}_labels.csv"
        )
        assert len(table.clips) == count_lines(path)
        official_ids = match([clip.id for clip in table.clips], official)
        # The real data lacks Something-Something's training list.
        if not (dataset == "ssv2" and "train" in path.name):
            assert len(official_ids) == len(table.clips)
        meanings = {}
        for clip in table.clips:
            if clip.id in official_ids:
                meaning = official[official_ids[clip.id]]
                assert meanings.setdefault(clip.label, meaning) == meaning
