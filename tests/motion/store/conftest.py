import os

import pytest


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """These tests write thousands of small files. They kill processes, but never cut the power."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
