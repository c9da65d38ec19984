import math
from itertools import combinations
from xml.etree import ElementTree

from reports.study.chart import (
    AXES_HEIGHT,
    AXES_WIDTH,
    BADGE_RADIUS,
    make_charts,
    place_badges,
    plot_tradeoff,
)
from tests.reports.studies import attribute, result, summarise, within

ACTION = [
    result("chance", "action", top1=10),
    result("majority", "action", top1=30),
    result("descriptors_flow", "action", top1=90),
]
PERSON = [
    result("chance", "person", balanced_top1=11),
    result("whole_clip_flow", "person", balanced_top1=within(70, 55, 83)),
]
AGE = [
    result("chance", "age", mae=9),
    result("whole_clip_flow", "age", mae=within(4, 3, 5)),
]


def plot(results, column):
    summary = summarise([*ACTION, *results], [column])
    (chart,) = make_charts(summary)
    action_baseline = summary.baseline("action", "top1")
    leakage_baseline = summary.baseline(column.setting, column.metric)
    (axes,) = plot_tradeoff(chart.dots, action_baseline, leakage_baseline).axes
    return axes


def test_a_dot_its_interval_and_the_stronger_baselines_lie_at_their_figures():
    lines = [line.get_xydata().tolist() for line in plot(PERSON, attribute("person")).lines]
    assert [[90, 70]] in lines
    assert [[90, 55], [90, 83]] in lines
    assert [[30, 0], [30, 1]] in lines
    assert [[0, 11], [1, 11]] in lines


def test_an_error_grows_downward_so_that_higher_always_leaks_more():
    assert plot(AGE, attribute("age", numeric=True)).get_ylim() == (12, 0)


def test_the_chart_is_one_svg_element_whose_text_is_text():
    summary = summarise([*ACTION, *PERSON], [attribute("person")])
    (chart,) = make_charts(summary)
    assert chart.svg.startswith("<svg")
    texts = {text.text for text in ElementTree.fromstring(chart.svg).findall(".//{*}text")}
    assert {"Actions recognised (%)", "Attacker is right (%)", "majority", "chance", "1"} <= texts
    assert make_charts(summary)[0].svg == chart.svg


def test_inputs_with_the_same_figures_get_badges_that_do_not_touch():
    badges = place_badges([(AXES_WIDTH, AXES_HEIGHT)] * 16)
    for one, other in combinations(badges, 2):
        assert math.dist(one, other) > 2 * BADGE_RADIUS
