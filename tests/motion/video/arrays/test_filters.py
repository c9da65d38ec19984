"""HDF5 under any common filter reads as plain HDF5 does, and an unknown filter is named."""

import subprocess
import sys

import h5py
import hdf5plugin
import numpy as np
import pytest

from tests.footage import greys, skip_reason, sliding

FRAMES = sliding(channels=1)
FILTERS = ["Bitshuffle", "Blosc", "Blosc2", "BZip2", "LZ4", "Zstd"]


def write(path, arrays, filter_name):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array, **getattr(hdf5plugin, filter_name)())
    return path


@pytest.mark.parametrize("filter_name", FILTERS)
def test_frames_and_events_are_read_under_a_filter(tmp_path, filter_name):
    frames = write(tmp_path / "a.h5", {"frames": FRAMES}, filter_name)
    matlab = write(tmp_path / "a.mat", {"frames": FRAMES.transpose(0, 2, 1)}, filter_name)
    np.testing.assert_array_equal(greys(frames), FRAMES)
    np.testing.assert_array_equal(greys(matlab), FRAMES)

    # Each pixel fires once in each of two frames: brighter, and then darker.
    n, y, x = np.indices((2, 8, 8)).reshape(3, -1)
    events = write(tmp_path / "b.h5", {"x": x, "y": y, "t": n * 40_000, "p": 1 - n}, filter_name)
    seen = greys(events, (8, 8), recipe={"sensor": "events", "scaling": (-1, 1)})
    np.testing.assert_array_equal(seen, np.full((8, 8, 2), [255, 0]).T)


def test_the_reader_itself_registers_the_filters(tmp_path):
    path = write(tmp_path / "a.h5", {"zeros": np.zeros(10_000, int) + 2}, "Blosc")
    program = (
        "import sys; from motion.video.arrays.files import open_arrays\n"
        "with open_arrays(sys.argv[1]) as arrays: print(arrays[0].whole().sum())"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "20000\n"


@pytest.mark.parametrize(
    ("code", "named"), [(0x8ECF, "filter 36559 (Prophesee's ECF)"), (40_001, "filter 40001")]
)
def test_a_filter_that_is_not_installed_is_named(tmp_path, code, named):
    event = np.dtype([("x", "u2"), ("y", "u2"), ("p", "i2"), ("t", "i8")])
    with h5py.File(tmp_path / "a.h5", "w") as file:
        options = {"chunks": (9,), "compression": code, "allow_unknown_filter": True}
        dataset = file.create_dataset("CD/events", (9,), event, **options)
        dataset.id.write_direct_chunk((0,), b"packed")
    assert f"CD/events needs the HDF5 {named}" in skip_reason(
        tmp_path / "a.h5", {"sensor": "events"}
    )
