import colorsys
import math

import numpy as np
import pytest

from motion.streams.kinds import FlowStream


@pytest.mark.parametrize(("x", "y"), [(100, 0), (0, 100), (-100, 0), (30, -40), (-20, -10), (0, 0)])
def test_flow_is_drawn_with_its_direction_as_hue_and_its_speed_as_saturation(x, y):
    stored = np.zeros((2, 2, 4, 6), np.int8)
    stored[0, 0] = 100  # the speed that gets the full colour
    stored[1, :, 1, 2] = x, y
    picture = FlowStream(limit=8).draw(stored)[1]
    hue = math.atan2(y, x) / math.tau % 1
    expected = 255 * np.array(colorsys.hsv_to_rgb(hue, math.hypot(x, y) / 100, 1))
    np.testing.assert_allclose(picture[1, 2], expected, atol=6)
    assert (picture[0] == 255).all()
