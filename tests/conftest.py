import os
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from hypothesis import settings

from motion.core.messages import log

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Start with the files that have slow tests, so that no worker is left alone with one."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(autouse=True)
def _plain_logger(monkeypatch):
    """Let `caplog` see messages, though an earlier test ran a Snakefile, which shows them."""
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real lists and clips, laid out as a `data_root`."""
    if not os.environ.get("MOTION_TEST_DATA"):
        pytest.skip("MOTION_TEST_DATA is not set")
    return Path(os.environ["MOTION_TEST_DATA"]).resolve()


@pytest.fixture
def piped(monkeypatch):
    """Make a pipe of some bytes the standard input, and return its binary end."""
    with ExitStack() as opened:

        def pipe(data):
            def write():
                with suppress(BrokenPipeError), open(writing, "wb") as file:
                    file.write(data)

            reading, writing = os.pipe()
            threading.Thread(target=write, daemon=True).start()
            monkeypatch.setattr("sys.stdin", text := opened.enter_context(open(reading)))
            return text.buffer

        yield pipe
