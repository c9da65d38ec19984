"""Matching the spellings of one clip."""

import pytest

from motion.datasets.names import match


@pytest.mark.parametrize(
    ("listed", "files", "expected"),
    [
        (["a/x"], ["x"], {"a/x": "x"}),
        (["a/Me_&_(you);"], ["a/Me__you"], {"a/Me_&_(you);": "a/Me__you"}),
        (["a/x(1)", "a/x1"], ["a/x1"], {"a/x1": "a/x1"}),
        (["x"], ["a/x", "b/x"], {}),
        (["a/x", "b/x"], ["a/x", "c/x"], {"a/x": "a/x"}),
        (["id_000001_000011"], ["id_000050_000060"], {}),
        (["id_000001_000011", "id_000050_000060"], ["id"], {}),
    ],
)
def test_spellings_are_matched_only_where_just_one_clip_can_be_meant(listed, files, expected):
    assert match(listed, files) == expected
