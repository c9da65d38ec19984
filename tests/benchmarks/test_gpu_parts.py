"""The GPU benchmark ends in time, and says what it did not measure."""

import signal

from benchmarks.gpu import run_parts


def test_a_part_that_fails_is_named_and_the_others_still_run(capsys):
    ran = []
    parts = {"fails": lambda: 1 / 0, "works": lambda: ran.append(True)}
    assert run_parts(parts, seconds=1000) == ["fails"]
    assert ran == [True]
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_part_that_never_ends_is_stopped_with_those_after_it():
    def never_ends():
        while True:
            signal.pause()

    assert run_parts({"stuck": never_ends, "later": print}, seconds=0.01) == ["stuck", "later"]
