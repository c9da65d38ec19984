"""A benchmark's view of a dataset."""

import pytest

from motion import InputError
from motion.datasets.benchmarks.views import make_view
from motion.datasets.settings import Benchmark
from motion.datasets.table import check_split
from tests.motion.datasets.helpers import PEOPLE, sizes


def test_a_benchmark_maps_classes_and_picks_attributes_and_clips(tmp_path):
    benchmark = Benchmark(
        dataset="d", classes={"go": ["jog", "run"]}, attributes=["person"], per_class=4
    )
    table = make_view(PEOPLE, benchmark, tmp_path)
    assert table.classes == ["go"]
    assert list(table.attributes()) == ["person"]
    assert len(table.clips) == 18
    assert sizes(table) == {"train": 4, "val": 0, "test": 0}


def test_a_mistyped_class_is_refused_with_a_suggestion(tmp_path):
    with pytest.raises(InputError, match=r"no class 'jgo'. Did you mean 'jog'"):
        make_view(PEOPLE, Benchmark(dataset="d", classes=["jgo"]), tmp_path)


def test_a_split_with_an_empty_side_is_refused():
    with pytest.raises(InputError, match="no test clips"):
        check_split(PEOPLE, "d", 1, "test")
