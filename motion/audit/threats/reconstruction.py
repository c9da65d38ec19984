"""Rebuild a grey frame of each held-out clip from its stored motion. No picture is saved.

A ridge regression recalls the scenes of training clips with like motion. A second regressor then
paints each pixel from that, from the mean picture, and from the motion around it.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from motion.audit.attackers.background import background
from motion.audit.attackers.base import cue_vector
from motion.audit.attackers.clip import ClipMotion
from motion.audit.attackers.energy import energy
from motion.audit.designs.permutations import p_value
from motion.audit.designs.roles import Fold, RoleTable
from motion.audit.panel.kernels import Kernels, gaussian_kernel
from motion.audit.panel.ridge import KernelRidge
from motion.audit.results import STRONGEST, AuditResult
from motion.core.progress import progress
from motion.streams.body import blur

SIDE = 56  # of a picture, in pixels
NEARBY_STEPS = 2  # on each side of the middle one
MAX_TRAINING_PIXELS = 100_000
SCENE_SHARPNESS = 2
SCENE_PENALTY = 0.1


class Regressor(Protocol):
    """A regressor with scikit-learn's interface. Each `fit` starts afresh."""

    def fit(self, features: np.ndarray, targets: np.ndarray, /) -> object:
        """Learn `targets` [N] from `features` [N, D]."""

    def predict(self, features: np.ndarray, /) -> np.ndarray:
        """Return the predictions [N] for `features` [N, D]."""


class MotionFeatures(NamedTuple):
    """What a picture is rebuilt from.

    Attributes:
        scene: A vector for the whole clip, by which like scenes are found.
        maps: What is known of each pixel of the middle frame, [maps, SIDE, SIDE].
    """

    scene: np.ndarray
    maps: np.ndarray


def describe_motion(clip: ClipMotion) -> MotionFeatures:
    """Describe one stream of a clip, for rebuilding its middle frame."""
    middle = len(clip.planes) // 2
    nearby_steps = slice(max(middle - NEARBY_STEPS, 0), middle + NEARBY_STEPS + 1)
    now = clip.planes[middle].sum(axis=0)
    nearby = clip.planes[nearby_steps].sum(axis=1).mean(axis=0)
    always = clip.planes.sum(axis=1).mean(axis=0)
    amounts = np.stack([_resize(now), _resize(nearby), _resize(always)])
    channels = np.stack([_resize(channel) for channel in clip.planes[middle]])
    gradients = np.concatenate(np.gradient(blur(amounts[:2], 1), axis=(1, 2)))

    # Each pixel's place in the body's box, which runs from 0 to 1 along each axis.
    box = clip.body.box[middle] * SIDE / np.array(now.shape)[:, None]
    place_in_body = (np.indices((SIDE, SIDE)) - box[:, :1, None]) / np.diff(box)[..., None]

    maps = [amounts, channels, blur(amounts, 2), gradients, place_in_body]
    return MotionFeatures(
        scene=np.concatenate([cue_vector(background, clip), cue_vector(energy, clip)]),
        maps=np.concatenate(maps, dtype=np.float32),
    )


def join_streams(streams: Sequence[MotionFeatures]) -> MotionFeatures:
    """Return the features of one clip's streams together."""
    return MotionFeatures(
        scene=np.concatenate([stream.scene for stream in streams]),
        maps=np.concatenate([stream.maps for stream in streams]),
    )


def middle_picture(frames: np.ndarray) -> np.ndarray:
    """Return the middle of 8-bit `frames` [T, 3, H, W] in grey, [SIDE, SIDE], from 0 to 1."""
    return _resize(frames[len(frames) // 2].mean(axis=0) / 255)


def reconstruct_pictures(
    table: RoleTable,
    features: Sequence[MotionFeatures],
    pictures: np.ndarray,
    regressor: Regressor,
    n_permutations: int,
    seed: int,
) -> AuditResult:
    """Rebuild each test clip's picture, and test whether that beats the mean training picture.

    Args:
        table: The roles of N clips.
        features: Each clip's.
        pictures: The true ones, [N, SIDE, SIDE].
        regressor: Paints the pixels. The caller brings it, since the light install has none.
        n_permutations: For the test, which swaps the two predictions of whole groups.
        seed: For that test, and for the sample of pixels.
    """
    zeros = np.zeros(len(pictures), int)
    ridge = KernelRidge(
        actions=zeros,
        holdout_groups=table.codes("holdout_group"),
        rows_per_clip=1,
        scored_rows=zeros,
    )
    scenes = Kernels.from_features(np.stack([clip.scene for clip in features]), zeros)
    kernel = gaussian_kernel(scenes.plain, SCENE_SHARPNESS) + ridge.mean_kernel(by_action=False)
    maps = np.stack([clip.maps for clip in features])

    folds = table.folds()
    baseline_errors = []
    errors = []
    for fold in progress(folds, len(folds), "fold"):
        known = pictures[fold.train]
        recalled = np.tensordot(ridge.smoother(kernel, fold, SCENE_PENALTY), known, 1)
        rebuilt = _paint(fold, maps, known, recalled, regressor, seed)
        baseline_errors.append(_squared_errors(known.mean(axis=0), pictures[fold.test]))
        errors.append(_squared_errors(rebuilt, pictures[fold.test]))
    baseline_error = np.concatenate(baseline_errors, dtype=np.float64)
    error = np.concatenate(errors, dtype=np.float64)

    tested_clips = table.tested_clips()
    gains = np.bincount(tested_clips.group_indices[:, 0], baseline_error - error)
    signs = np.random.default_rng(seed).choice([1, -1], (1 + n_permutations, len(gains)))
    signs[0] = 1
    return AuditResult(
        ids=tested_clips.ids,
        classes=[],
        groups=tested_clips.groups,
        p_values={STRONGEST: p_value(signs @ gains)},
        chosen=[],
        values=baseline_error,
        group_indices=tested_clips.group_indices,
        folds=tested_clips.folds,
        guesses={STRONGEST: error},
    )


def _paint(
    fold: Fold,
    maps: np.ndarray,
    known: np.ndarray,
    recalled: np.ndarray,
    regressor: Regressor,
    seed: int,
) -> np.ndarray:
    """Return the pictures of a fold's test clips.

    Args:
        fold: The fold.
        maps: Those of all N clips, [N, maps, SIDE, SIDE].
        known: The training clips' pictures, [train, SIDE, SIDE].
        recalled: What the ridge regression makes of each clip, [train + test, SIDE, SIDE].
        regressor: Learns how each pixel differs from the mean picture.
        seed: For the sample of pixels that it learns from.
    """
    mean = known.mean(axis=0)
    rows, columns = np.indices(mean.shape)
    inputs = [
        maps[np.concatenate([fold.train, fold.test])],
        np.broadcast_to([mean, rows, columns], (len(recalled), 3, SIDE, SIDE)),
        recalled[:, None],
        (recalled - mean)[:, None],
    ]
    pixels = np.moveaxis(np.concatenate(inputs, axis=1, dtype=np.float32), 1, -1)
    n_features = pixels.shape[-1]
    train = pixels[: len(known)].reshape(-1, n_features)
    test = pixels[len(known) :].reshape(-1, n_features)

    sample = np.random.default_rng(seed).permutation(len(train))[:MAX_TRAINING_PIXELS]
    regressor.fit(train[sample], (known - mean).ravel()[sample])
    return mean + regressor.predict(test).reshape(-1, SIDE, SIDE)


def _squared_errors(guessed: np.ndarray, pictures: np.ndarray) -> np.ndarray:
    return np.mean((guessed - pictures) ** 2, axis=(1, 2))


def _resize(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
