"""A bar shows once a job has run for a while, and is redrawn seldom in a log."""

import re
import sys

import pytest
import tqdm

from motion.core.progress import progress


@pytest.fixture
def counts_drawn(monkeypatch, capsys):
    """Return the counts that a job shows, if each of its 100 clips takes so many seconds."""

    def run(seconds, terminal):
        clock = [0.0]
        monkeypatch.setattr(tqdm.std, "time", lambda: clock[0])
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        for _ in progress(iter(range(100)), 100):
            clock[0] += seconds
        drawn = capsys.readouterr().err.split("\r")[1:]
        return [int(re.search(r"(\d+)/100", bar)[1]) for bar in drawn]

    return run


def test_a_short_job_shows_nothing(counts_drawn):
    assert counts_drawn(0.25, terminal=False) == []
    assert counts_drawn(0.001, terminal=True) == []


def test_a_log_gets_a_count_every_half_minute_and_a_terminal_at_once(counts_drawn):
    assert counts_drawn(1, terminal=False) == [30, 60, 90, 100]
    assert set(counts_drawn(1, terminal=True)) == set(range(1, 101))
