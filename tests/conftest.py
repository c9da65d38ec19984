import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real lists and clips, laid out as a `data_root`."""
    if not os.environ.get("MOTION_TEST_DATA"):
        pytest.skip("MOTION_TEST_DATA is not set")
    return Path(os.environ["MOTION_TEST_DATA"]).resolve()
