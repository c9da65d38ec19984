"""The text on figures can be read."""

import math
from itertools import combinations

from reports.figure import fonts_for
from reports.study.chart import RADIUS, badges


def test_inputs_with_the_same_figures_get_badges_that_do_not_touch():
    for first, second in combinations(badges([(340, 16)] * 16), 2):
        assert math.dist(first, second) > 2 * RADIUS


def test_a_character_that_the_usual_font_lacks_brings_in_one_that_has_it():
    assert fonts_for("walk") == ["DejaVu Sans"]
    assert len(fonts_for("walk \N{MATHEMATICAL SCRIPT CAPITAL A}")) == 2
