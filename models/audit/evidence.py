"""Read a panel's cues, and turn them into kernels."""

import numpy as np

from models.audit.settings import FRAMES, PanelSpec
from models.core.examples import Example, even_moments, scored_moments
from models.features.files import Features
from motion.audit.design import Design
from motion.audit.evidence import Evidence
from motion.audit.kernels import Kernels, Rows

MOST_ROWS = 2400  # of single frames; each clip has at least one


def read_evidence(spec: PanelSpec) -> Evidence:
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
    return Evidence(
        design, Rows(each, shown.astype(int), actions, design.codes("held_with")), kernels
    )
