"""TRX's class splits."""

import pytest

from tests.motion.datasets.helpers import (
    count_lines,
    read_lists,
    sizes,
)


@pytest.mark.parametrize(
    ("folder", "classes"),
    [
        ("hmdb_ARN", 51),
        ("ucf_ARN", 101),
        ("kinetics_CMN", 100),
        ("ssv2_CMN", 100),
        ("ssv2_OTAM", 100),
    ],
)
def test_every_split_reads_whole_with_disjoint_classes(real_data, folder, classes):
    root = real_data / "splits/trx" / folder
    paths = {side: next(root.glob(f"{side}list*")) for side in ("train", "val", "test")}
    table = read_lists(root, format="trx", **{side: path.name for side, path in paths.items()})
    assert sizes(table) == {side: count_lines(path) for side, path in paths.items()}
    assert len(table.classes) == classes
    assert len({(clip.label, clip.splits) for clip in table.clips}) == classes
