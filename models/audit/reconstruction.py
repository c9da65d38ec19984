"""The job that rebuilds a grey frame of each held-out clip from its stored motion."""

import cv2
import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from models.audit.settings import ReconstructionSpec
from models.features.reading import read_stream
from models.features.settings import StreamSource
from motion.audit.attackers.clip import ClipMotion
from motion.audit.designs.roles import RoleTable
from motion.audit.threats.reconstruction import (
    MotionFeatures,
    Regressor,
    describe_motion,
    join_streams,
    middle_picture,
    reconstruct_pictures,
)
from motion.core.job import Context, run_job


def boosted_trees(seed: int) -> Regressor:
    """Return the regressor that paints each pixel."""
    return HistGradientBoostingRegressor(
        early_stopping=False, min_samples_leaf=50, random_state=seed
    )


def _describe_stream(stream_source: StreamSource) -> dict[str, MotionFeatures]:
    return {
        clip_id: describe_motion(ClipMotion.from_stored(stream_source.stream, stored))
        for clip_id, stored in read_stream(stream_source, {})
    }


def main(spec: ReconstructionSpec, context: Context) -> None:
    """Rebuild the pictures, and save their errors as an `AuditResult`."""
    cv2.setNumThreads(context.threads)
    with threadpool_limits(context.threads):
        pictures = {
            clip_id: middle_picture(frames) for clip_id, frames in read_stream(spec.pictures, {})
        }
        streams = [_describe_stream(stream_source) for stream_source in spec.motion]
        table = RoleTable.read(spec.design, [pictures, *streams])
        result = reconstruct_pictures(
            table,
            [join_streams([stream[clip_id] for stream in streams]) for clip_id in table.ids],
            np.stack([pictures[clip_id] for clip_id in table.ids]),
            boosted_trees(spec.seed),
            spec.permutations,
            spec.seed,
        )
    result.save(context.output)


if __name__ == "__main__":
    run_job(ReconstructionSpec, main)
