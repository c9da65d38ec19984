"""A source is called blank only if all of its windows are."""

import numpy as np
import pytest

from motion.predict.live import blanks
from tests.footage import write_video
from tests.saved import recording, small_model


def faint(count):
    """Return frames that move too slowly for the MHI."""
    phases = (np.arange(64) + np.arange(count)[:, None]) * 2 * np.pi / 32
    rows = (128 + 60 * np.sin(phases)).astype(np.uint8)
    return np.broadcast_to(rows[:, None, :, None], (count, 48, 64, 3))


@pytest.mark.parametrize("as_file", [True, False])
def test_events_warn_of_a_blank_mhi_only_if_all_windows_have_one(tmp_path, caplog, as_file):
    def warned(frames):
        caplog.clear()
        source = write_video(tmp_path / "a.mp4", frames) if as_file else frames
        labels = {event.label for event in small_model(tmp_path).watch(source, fps=10)}
        assert labels - {"idle"}
        return "blank MHI" in caplog.text

    assert not warned(np.concatenate([faint(30), recording("left 4")]))
    assert warned(faint(30))


def test_an_endless_source_is_called_blank_once_it_has_shown_enough():
    windows = blanks.BlankWindows()
    for _ in range(blanks.ENOUGH_WINDOWS):
        assert not windows.flaws(ended=False)
        windows.add(set(blanks.BLANKS))
    assert windows.flaws(ended=False) == blanks.BLANKS
