"""What a panel of attackers knows of the clips, and each fold's fits on that."""

from typing import NamedTuple

from motion.audit.design import Design, Fold
from motion.audit.kernels import Kernels, Rows
from motion.audit.panel import Member
from motion.audit.results import ACTION_ONLY


class Evidence(NamedTuple):
    """The `kernels` of each cue, with its attacker's name."""

    design: Design
    rows: Rows
    kernels: list[tuple[str, Kernels]]

    def members(self, fold: Fold, with_action: bool = False) -> list[Member]:
        """Return a member for each cue. The action is one too if asked for, or if there is none."""
        mean, by_action = baselines = self.rows.baselines(fold)
        cues = [Member(name, list(self.rows.fits(x, fold, baselines))) for name, x in self.kernels]
        return [*cues, Member(ACTION_ONLY, [by_action - mean])] if with_action or not cues else cues
