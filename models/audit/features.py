"""Read a panel's cues from files of features."""

import numpy as np

from models.audit.settings import FRAMES_PER_CLIP, Cue, PanelSpec
from models.core.examples import Example, evaluation_moments, even_moments
from models.features.files import Features
from motion.audit.designs.roles import RoleTable
from motion.audit.panel.members import Panel

MAX_FRAME_ROWS = 2400  # of a kernel of single frames, though each clip has at least one


def frame_steps(n_steps: int, n_frames: int = FRAMES_PER_CLIP) -> list[int]:
    """Return the steps that stand for single frames: the middles of equal parts of a clip."""
    (moments,) = even_moments(1, n_frames)
    return [int(moment * n_steps) for moment in moments]


def read_panel(spec: PanelSpec) -> Panel:
    """Read a design and its cues. A clip that extraction skipped in any stream is left out."""
    files = [Features(cue.features) for cue in spec.cues]
    table = RoleTable.read(spec.design, [set(file.ids) for file in files])
    ids = table.ids
    rows_per_clip = 1
    if spec.view == "frame":
        rows_per_clip = min(max(MAX_FRAME_ROWS // len(ids), 1), FRAMES_PER_CLIP)
    moments = evaluation_moments([Example(clip_id, "") for clip_id in ids], 1, spec.seed)[:, 0]
    scored_rows = (moments * rows_per_clip).astype(int)

    def read_rows(cue: Cue, file: Features) -> np.ndarray:
        index_of = {clip_id: index for index, clip_id in enumerate(file.ids)}
        (vectors,) = file.sets(np.array([index_of[clip_id] for clip_id in ids]))  # [N, steps, D]
        if spec.view == "frame":
            vectors = vectors[:, frame_steps(vectors.shape[1], rows_per_clip)]
        elif cue.pooled:
            vectors = np.stack([vectors.mean(axis=1), vectors.max(axis=1)], axis=1)
        return vectors.reshape(len(ids) * rows_per_clip, -1)

    cues = zip(spec.cues, files, strict=True)
    features = ((cue.attacker, read_rows(cue, file)) for cue, file in cues)
    return Panel(table, features, rows_per_clip, scored_rows, [cue.stream for cue in spec.cues])
