"""Read a panel's cues, and turn them into kernels and into each fold's fits."""

from typing import NamedTuple, Self

import numpy as np

from models.audit.design import Design, Fold
from models.audit.kernels import Kernels, Rows
from models.audit.panel import Member
from models.audit.settings import FRAMES, PanelSpec
from models.examples import Example, even_moments, scored_moments
from models.features.files import Features
from motion.audit import ACTION_ONLY

MOST_ROWS = 2400  # of single frames; each clip has at least one


class Evidence(NamedTuple):
    """The `kernels` of each cue, with its attacker's name."""

    design: Design
    rows: Rows
    kernels: list[tuple[str, Kernels]]

    @classmethod
    def read(cls, spec: PanelSpec) -> Self:
        files = [Features(cue.features, cue.part) for cue in spec.cues]
        places = [{name: n for n, name in enumerate(file.ids)} for file in files]
        design = Design.read(spec.design, *places)
        ids, actions = design.column("id"), design.codes("action")
        each = min(max(MOST_ROWS // len(ids), 1), FRAMES) if spec.view == "frame" else 1
        shown = scored_moments([Example(name, "") for name in ids], 1, spec.seed)[:, 0] * each
        kernels = []
        for cue, file, place in zip(spec.cues, files, places, strict=True):
            (steps,) = file.sets(np.array([place[name] for name in ids]))
            if spec.view == "frame":
                steps = steps[:, (even_moments(1, each)[0] * steps.shape[1]).astype(int)]
            elif cue.pooled:
                steps = np.stack([steps.mean(axis=1), steps.max(axis=1)], axis=1)
            rows = steps.reshape(len(ids) * each, -1)
            kernels.append((cue.attacker, Kernels.of(rows, actions.repeat(each))))
        return cls(
            design, Rows(each, shown.astype(int), actions, design.codes("held_with")), kernels
        )

    def members(self, fold: Fold, with_action: bool = False) -> list[Member]:
        """Return a member for each cue. The action is one too if asked for, or if there is none."""
        mean, by_action = baselines = self.rows.baselines(fold)
        cues = [Member(name, list(self.rows.fits(x, fold, baselines))) for name, x in self.kernels]
        return [*cues, Member(ACTION_ONLY, [by_action - mean])] if with_action or not cues else cues
