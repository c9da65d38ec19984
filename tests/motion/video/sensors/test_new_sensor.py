"""A new sensor takes one file."""

import numpy as np
import pytest

import motion
from motion.cli import main
from motion.video.sensors.base import sensors
from tests.footage import saved, sliding
from tests.plugins import new_file
from tests.projects import write_yaml

RECIPE = {"flow": {"frames": 3, "size": (48, 64)}, "mhi": None, "source_fps": 25}
SONAR = """
import numpy as np

from motion.video.sensors.base import Sensor


class Sonar(Sensor):
    name = "sonar"
    title = "a sonar"

    def make_scale(self, scaling, first_frames):
        return lambda echoes: np.log2(echoes) * 16
"""


def test_a_new_sensor_takes_one_file(tmp_path):
    grey = sliding(4, dx=2, channels=1)
    saved(tmp_path / "pings/swim/a.npy", 2 ** (grey / 16))
    write_yaml(tmp_path / "recipe.yaml", RECIPE | {"sensor": "sonar"})
    arguments = [tmp_path / "pings", tmp_path / "store", "--recipe", tmp_path / "recipe.yaml"]
    with new_file("motion.video.sensors", tmp_path / "new", SONAR, sensors):
        main(["extract", *map(str, arguments), "--workers", "1"])
        store = motion.open_store(tmp_path / "store")
        expected, _ = motion.extract(grey, RECIPE)
        np.testing.assert_array_equal(store.flow(store.ids[0]), expected)
    with pytest.raises(motion.InputError, match="does not know: 'sensor: sonar'"):
        motion.open_store(tmp_path / "store")
