"""What each of the simple attackers looks at. None is learnt, and none sees a label.

A cue is a vector for a whole clip, or for one frame. NaN stands for what that does not show.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import cv2
import numpy as np

from motion.streams.body import Body, cut_out, find_body
from motion.streams.fields import DETAIL, shrink
from motion.streams.kinds import Stream

# Of the picture's width. A still torso and legs lie beside or below a moving hand.
CLEARANCE = 0.15


class Seen(NamedTuple):
    """A clip's `planes` [T, C, H, W], none negative, and its body."""

    planes: np.ndarray
    body: Body

    @classmethod
    def of(cls, stream: Stream, stored: np.ndarray) -> Self:
        values = stored.reshape(len(stored), stream.channels, *stream.size)
        planes = shrink(values, DETAIL, 1 / stream.full_scale)
        moved = planes if stream.is_motion else planes - np.median(planes, axis=0)
        body = find_body(np.sqrt(np.sum(moved**2, axis=1)))
        if stream.is_vector:
            planes = np.concatenate([planes, -planes], axis=1).clip(0)
        return cls(np.sqrt(planes), body)

    def at(self, step: int) -> Self:
        one = slice(step, step + 1)
        return type(self)(self.planes[one], Body(self.body.mask[one], self.body.box[one]))

    def usual(self, series: np.ndarray) -> list[np.ndarray]:
        """Sum up `series` [T, K] over the steps in which much of the body moves."""
        area = self.body.mask.sum(axis=(1, 2))
        moving = series[area >= area.max() / 4]
        return [np.percentile(moving, [0, 10, 50, 90, 100], axis=0), moving.mean(axis=0)]

    def centred(self, planes: np.ndarray, pixels: int) -> np.ndarray:
        """Cut a square around the body from `planes` [T, C, H, W], which are as large as ours."""
        side = 1.3 * np.percentile(self.body.sides.max(axis=1), 90)
        return cut_out(planes, self.body.middles, side * np.eye(2), pixels)


def background(seen: Seen) -> list[np.ndarray]:
    """The faint flow of a still scene follows its texture, and so the camera's exact place.

    Only columns that are clear of the moving body count.
    """
    height, width = seen.planes.shape[2:]
    left, right = seen.body.box[:, 1].T[..., None] + [[[-CLEARANCE * width]], [[CLEARANCE * width]]]
    clear = (np.arange(width) < left) | (np.arange(width) > right)
    clear[~seen.body.mask.any(axis=(1, 2))] = True
    far = np.broadcast_to(clear[:, None], (len(clear), height, width)).astype(np.float32)
    planes, counts = (seen.planes * far[:, None]).mean(axis=0), far.mean(axis=0)

    def mean(planes: np.ndarray, side: int) -> np.ndarray:
        shares = _pooled(counts, side)
        return _pooled(planes, side) / np.where(shares > 0.1, shares, np.nan)

    return [mean(planes.sum(axis=0), 56), mean(planes, 20)]


def outline(seen: Seen) -> list[np.ndarray]:
    """The rows and the columns that the body fills."""
    rows, columns = seen.body.mask.mean(axis=2), seen.body.mask.mean(axis=1)
    profiles = rows.mean(axis=0), rows.max(axis=0), columns.mean(axis=0)
    return [np.sqrt(profile) for profile in profiles]


def place(seen: Seen) -> list[np.ndarray]:
    return seen.usual(seen.body.box.reshape(-1, 4))


def size(seen: Seen) -> list[np.ndarray]:
    return seen.usual(np.column_stack([seen.body.sides, seen.body.mask.sum(axis=(1, 2)) ** 0.5]))


def pace(seen: Seen) -> list[np.ndarray]:
    """How fast the body's parts move, and the whole of it."""
    mask, middles = seen.body.mask, seen.body.middles
    speeds = np.sqrt(np.sum(seen.planes**4, axis=1)) * mask
    mean = speeds.sum(axis=(1, 2)) / (mask.sum(axis=(1, 2)) + 1)
    travel = np.linalg.norm(np.diff(middles, axis=0, prepend=middles[:1]), axis=1)
    return seen.usual(np.sqrt(np.column_stack([mean, speeds.max(axis=(1, 2)), travel / DETAIL])))


def energy(seen: Seen) -> list[np.ndarray]:
    """The mean and the peak picture of the motion, where it lies in the frame."""
    mean, peak = seen.planes.mean(axis=0), seen.planes.sum(axis=1).max(axis=0)
    return [_pooled(mean.sum(axis=0), 48), _pooled(mean, 16), _pooled(peak, 28)]


def manner(seen: Seen) -> list[np.ndarray]:
    """How the body moves, whatever its place and size: its energy, its phases and its rhythm."""
    centred = seen.centred(seen.planes, 24)
    phases = [part.mean(axis=0) for part in np.array_split(centred, min(len(centred), 6))]
    rhythm = np.abs(np.fft.rfft(_pooled(centred, 4), axis=0))[1:7]
    return [
        centred.mean(axis=0),
        centred.sum(axis=1).max(axis=0),
        _pooled(np.stack(phases), 8),
        rhythm,
    ]


CUES: dict[str, Callable[[Seen], list[np.ndarray]]] = {
    cue.__name__: cue for cue in (background, outline, place, size, pace, energy, manner)
}


def vector(cue: str, seen: Seen) -> np.ndarray:
    return np.concatenate([part.ravel() for part in CUES[cue](seen)], dtype=np.float32)


def _pooled(planes: np.ndarray, side: int) -> np.ndarray:
    """Average pictures [..., H, W] down to at most `side` cells each way."""
    cells = [min(each, side) for each in planes.shape[-2:]]
    flat = planes.reshape(-1, *planes.shape[-2:])
    pooled = [cv2.resize(x, cells[::-1], interpolation=cv2.INTER_AREA) for x in flat]
    return np.reshape(pooled, (*planes.shape[:-2], *cells))
