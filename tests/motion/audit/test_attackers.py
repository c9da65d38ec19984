"""What a new attacker must say of itself, and what a study then says of it."""

import pytest

from motion.audit.attackers import find_attackers
from motion.audit.attackers.base import Attacker
from reports.study.conclusion.wording import describe_cue


def test_two_cues_of_one_name_are_refused():
    with pytest.raises(TypeError, match="two cues named '<lambda>'"):

        class Twins(Attacker):
            cues = (lambda clip: [clip.planes.min()], lambda clip: [clip.planes.max()])


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("the peak speed", "the peak speed"), (None, "the cues of the attacker speed")],
)
def test_a_conclusion_says_what_a_new_attacker_goes_by(monkeypatch, phrase, expected):
    class Speed(Attacker):
        name = "speed"
        goes_by = phrase

    monkeypatch.setitem(find_attackers(), "speed", Speed)
    assert describe_cue("speed") == expected
