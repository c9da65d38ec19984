"""HMDB-51's lists and archives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion.datasets.read import read_path
from tests.motion.datasets.helpers import ODD_NAMES, read_both_ways, read_lists, sizes, under, write
from tests.motion.datasets.samples import FLIP, HMDB_LISTS, HMDB_VIDEOS


@given(
    st.dictionaries(ODD_NAMES, st.sampled_from("012"), min_size=1),
    st.sampled_from([" \n", "\r\n", "\n\n"]),
)
def test_lists_keep_any_name_and_tag(tmp_path_factory, tags, ending):
    text = "".join(f"{name}.avi {tag}{ending}" for name, tag in tags.items())
    lists = {f"ride_bike_test_split{split}.txt": text for split in "123"}
    root = write(
        tmp_path_factory.getbasetemp() / "hmdb", under("testTrainMulti_7030_splits", lists)
    )
    table = read_lists(root, format="hmdb51")
    sides = {"0": "unused", "1": "train", "2": "test"}
    expected = {f"ride_bike/{name}": sides[tag] for name, tag in tags.items()}
    assert {clip.id: clip.splits[1] for clip in table.clips} == expected
    assert {clip.label for clip in table.clips} == {"ride_bike"}


@pytest.mark.parametrize("lists", [HMDB_LISTS, under("test_train_splits", HMDB_LISTS)])
@pytest.mark.parametrize("folder", ["", "hmdb51_org/"])
def test_hmdbs_archives_are_read_as_they_unpack(tmp_path, lists, folder):
    files = lists | under(f"./{folder}", HMDB_VIDEOS | {"flic_flac.rar": ""})
    assert read_both_ways(tmp_path, "hmdb51", files) == {
        f"{folder}flic_flac/{FLIP}0": ("flic_flac", "train", "video 0"),
        f"{folder}flic_flac/{FLIP}1": ("flic_flac", "test", "video 1"),
    }


def test_the_official_lists_have_their_published_counts(real_data):
    table = read_path(real_data / "hmdb51")
    assert len(table.clips) == 6766
    assert len(table.classes) == 51
    for split in (1, 2, 3):
        assert sizes(table, split) == {"train": 3570, "val": 0, "test": 1530}
    assert sum(bool(clip.path) for clip in table.clips) == 3
