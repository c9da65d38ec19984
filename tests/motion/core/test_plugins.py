"""No plug-in can hide another by taking its name."""

import pytest

from motion.core.plugins import index_by_name


class Walk:
    name = "walk"
    names = ("walk", "go")


class Run:
    name = "run"
    names = ("run", "go")


def test_classes_are_indexed_by_their_names_in_order():
    assert list(index_by_name([Walk, Run]).items()) == [("walk", Walk), ("run", Run)]


def test_a_subclass_that_keeps_its_parents_name_is_refused():
    class Stroll(Walk):
        pass

    with pytest.raises(TypeError, match=r"Walk.* and .*Stroll.* are both named 'walk'"):
        index_by_name([Walk, Stroll])


def test_each_of_several_names_must_be_free():
    with pytest.raises(TypeError, match="both named 'go'"):
        index_by_name([Walk, Run], names=lambda found: found.names)
