"""The job that rebuilds a grey frame of each held-out clip from its stored motion.

A ridge regression recalls the scenes of training clips with like motion. Boosted trees then paint
each pixel from that, from the mean picture, and from the motion around it. No picture is saved.
"""

import cv2
import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from models.audit.cues import Seen, vector
from models.audit.settings import ReconstructionSpec
from models.descriptors.footage import read
from motion.audit.design import Design, Fold, p_value
from motion.audit.kernels import Kernels, Rows, rbf
from motion.audit.results import STRONGEST, Audit
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.streams.body import blur
from motion.streams.kinds import Stream

SIDE = 56
MOST_PIXELS = 100_000  # that the trees learn from


def described(stream: Stream, stored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a vector for a whole clip, and maps [M, SIDE, SIDE] for its middle frame."""
    seen, middle = Seen.of(stream, stored), len(stored) // 2
    now, always = seen.planes[middle].sum(axis=0), seen.planes.sum(axis=1).mean(axis=0)
    near = seen.planes[max(middle - 2, 0) : middle + 3].sum(axis=1).mean(axis=0)
    maps = np.stack([_small(x) for x in (now, near, always, *seen.planes[middle])])
    slopes = np.concatenate(np.gradient(blur(maps[:2], 1), axis=(1, 2)))
    box = seen.body.box[middle] * SIDE / np.array(now.shape)[:, None]
    within = (np.indices((SIDE, SIDE)) - box[:, :1, None]) / np.diff(box)[..., None]
    whole = np.concatenate([vector("background", seen), vector("energy", seen)])
    return whole, np.concatenate([maps, blur(maps[:3], 2), slopes, within], dtype=np.float32)


def rebuilt(
    wholes: Kernels, maps: np.ndarray, known: np.ndarray, rows: Rows, fold: Fold, seed: int
) -> np.ndarray:
    """Return the test clips' pictures, from the `known` ones [train, SIDE, SIDE]."""
    fit = rows.fit(rbf(wholes.plain, 2) + rows.means(False), fold, 0.1)
    recalled, mean = np.tensordot(fit, known, 1), known.mean(axis=0)
    fixed = np.broadcast_to([mean, *np.indices(mean.shape)], (len(fit), 3, SIDE, SIDE))
    inputs = [maps[np.concatenate(fold)], fixed, recalled[:, None], (recalled - mean)[:, None]]
    pixels = np.moveaxis(np.concatenate(inputs, axis=1, dtype=np.float32), 1, -1)
    train, test = (x.reshape(-1, pixels.shape[-1]) for x in np.split(pixels, [len(known)]))
    some = np.random.default_rng(seed).permutation(len(train))[:MOST_PIXELS]
    trees = HistGradientBoostingRegressor(
        early_stopping=False, min_samples_leaf=50, random_state=seed
    )
    trees.fit(train[some], (known - mean).ravel()[some])
    return mean + trees.predict(test).reshape(-1, SIDE, SIDE)


def _small(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def reconstruction(
    design: Design,
    wholes: np.ndarray,
    maps: np.ndarray,
    pictures: np.ndarray,
    permutations: int,
    seed: int,
) -> Audit:
    """The test swaps the two predictions of whole groups: it asks whether ours is the better."""
    none, folds = np.zeros(len(pictures), int), design.folds()
    rows, kernels = Rows(1, none, none, design.codes("held_with")), Kernels.of(wholes, none)
    errors = []
    for fold in progress(folds, len(folds), "fold"):
        known = pictures[fold.train]
        guesses = known.mean(axis=0), rebuilt(kernels, maps, known, rows, fold, seed)
        errors.append([np.mean((x - pictures[fold.test]) ** 2, axis=(1, 2)) for x in guesses])
    (plain, ours), (_, trials) = np.hstack(errors), design.tested()
    gains = np.bincount(trials["members"][:, 0], plain - ours)
    signs = np.random.default_rng(seed).choice([1, -1], (1 + permutations, len(gains)))
    signs[0] = 1
    return Audit(
        **trials,
        classes=[],
        p_values={STRONGEST: p_value(signs @ gains)},
        chosen=[],
        values=plain,
        guesses={STRONGEST: ours},
    )


def main(spec: ReconstructionSpec, context: Context) -> None:
    cv2.setNumThreads(context.threads)
    with threadpool_limits(context.threads):
        frames = {
            name: _small(x[len(x) // 2].mean(axis=0) / 255) for name, x in read(spec.pictures, {})
        }
        streams = [{name: described(x.stream, y) for name, y in read(x, {})} for x in spec.motion]
        design = Design.read(spec.design, frames, *streams)
        ids = design.column("id")
        wholes, maps = (
            np.stack([np.concatenate([x[name][part] for x in streams]) for name in ids])
            for part in (0, 1)
        )
        pictures = np.stack([frames[name] for name in ids])
        audit = reconstruction(design, wholes, maps, pictures, spec.permutations, spec.seed)
    audit.save(context.output)


if __name__ == "__main__":
    run_job(ReconstructionSpec, main)
