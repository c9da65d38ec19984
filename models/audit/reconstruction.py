"""The job that rebuilds a grey frame of each held-out clip from its stored motion."""

from collections.abc import Collection

import cv2
import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from models.audit.settings import ReconstructionSpec
from models.features.reading import read_stream
from models.features.settings import StreamSource
from motion.audit.attackers.clip import ClipMotion
from motion.audit.designs.roles import RoleTable
from motion.audit.results import AuditResult
from motion.audit.threats.reconstruction import (
    MotionFeatures,
    Regressor,
    describe_motion,
    join_streams,
    middle_picture,
    reconstruct_pictures,
)
from motion.core.job import Context, run_job
from motion.streams.kinds import Kind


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
        streams = {source.stream.kind: _describe_stream(source) for source in spec.motion}
        table = RoleTable.read(spec.design, [pictures, *streams.values()])

        def rebuild(kinds: Collection[Kind]) -> AuditResult:
            return reconstruct_pictures(
                table,
                [join_streams([streams[kind][clip_id] for kind in kinds]) for clip_id in table.ids],
                np.stack([pictures[clip_id] for clip_id in table.ids]),
                boosted_trees(spec.seed),
                spec.permutations,
                spec.seed,
            )

        result = rebuild(streams)
        if spec.each_alone:
            for kind in streams:
                result = result.with_stream(kind, rebuild([kind]))
    result.save(context.output)


if __name__ == "__main__":
    run_job(ReconstructionSpec, main)
