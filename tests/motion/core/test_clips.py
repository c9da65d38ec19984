"""The ids of segments."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion.core.clips import Clip, segment_bounds, segment_id, video_of

EXPORTED = "0123456789abcdef01234567"
SECONDS = st.floats(0, 1e15).map(abs)


@given(st.text("a1@-./e"), SECONDS, st.none() | SECONDS)
def test_any_segments_id_leads_back_to_its_video_and_its_times(video, start, end):
    clip_id = segment_id(video, start, end)
    assert video_of(clip_id) == video
    first, last = segment_bounds(clip_id)
    assert float(first) == pytest.approx(start)
    if end is None:
        assert last == "end"
    else:
        assert float(last) == pytest.approx(end)


@pytest.mark.parametrize(
    "clip_id", ["talk", "me@home", "take@2", "logo@2x", "1-2", "a@1-2/b", "a@1-", EXPORTED]
)
def test_other_ids_are_whole_videos(clip_id):
    assert video_of(clip_id) == clip_id
    assert segment_bounds(clip_id) == ("0", "end")


def test_an_exported_segment_has_its_video_but_no_times():
    assert video_of(f"{EXPORTED}@12") == EXPORTED
    assert segment_bounds(f"{EXPORTED}@12") == ("0", "end")


def test_a_file_that_is_named_like_a_segment_is_a_video_of_its_own():
    assert Clip("talk@1-2").video == "talk@1-2"
    assert Clip("talk@1-2", start=1, end=2).video == "talk"
