import sys

import pytest
import tqdm

from motion.core.progress import progress


@pytest.fixture
def shown(monkeypatch, capsys):
    """Return the counts that a job shows, if each of its 100 clips takes so many seconds."""

    def run(seconds, terminal):
        clock = [0.0]
        monkeypatch.setattr(tqdm.std, "time", lambda: clock[0])
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        for _ in progress(iter(range(100)), 100):
            clock[0] += seconds
        drawn = capsys.readouterr().err.split("\r")[1:]
        return [int(bar.partition("/100")[0].split()[-1]) for bar in drawn]

    return run


def test_a_short_job_shows_nothing(shown):
    assert shown(0.25, terminal=False) == shown(0.001, terminal=True) == []


def test_a_log_gets_a_count_every_half_minute_and_a_terminal_at_once(shown):
    assert shown(1, terminal=False) == [30, 60, 90, 100]
    assert set(shown(1, terminal=True)) == set(range(1, 101))
