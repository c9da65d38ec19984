"""What each of the simple attackers looks at. None is learnt, and none sees a label.

A cue is a vector for a whole clip, or for one frame. NaN stands for what that does not show.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import cv2
import numpy as np

from motion.body import Body, cut, find_body
from motion.descriptors.fields import DETAIL, shrunk
from motion.streams import Stream

# Of the picture's width. A still torso and legs lie beside or below a moving hand.
CLEARANCE = 0.15


class Seen(NamedTuple):
    """A clip's `planes` [T, C, H, W], none negative, and its body."""

    planes: np.ndarray
    body: Body

    @classmethod
    def of(cls, stream: Stream, stored: np.ndarray) -> Self:
        values = stored.reshape(len(stored), stream.channels, *stream.size)
        planes = shrunk(values, DETAIL, 1 / stream.full_scale)
        moved = planes if stream.is_motion else planes - np.median(planes, axis=0)
        body = find_body(np.sqrt(np.sum(moved**2, axis=1)))
        if stream.is_vector:
            planes = np.concatenate([planes, -planes], axis=1).clip(0)
        return cls(np.sqrt(planes), body)

    def at(self, step: int) -> Self:
        one = slice(step, step + 1)
        return type(self)(self.planes[one], Body(self.body.mask[one], self.body.box[one]))

    def centred(self, planes: np.ndarray, size: int) -> np.ndarray:
        """Cut a square around the body from `planes` [T, C, H, W], which are as large as ours."""
        side = 1.3 * np.percentile(self.body.sides.max(axis=1), 90)
        return cut(planes, self.body.middles, side * np.eye(2), size)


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


def body(seen: Seen) -> list[np.ndarray]:
    """Where the body is, how large, and how fast."""
    (mask, box), middles = seen.body, seen.body.middles
    area = mask.sum(axis=(1, 2))
    speeds = (seen.planes * mask[:, None]).sum(axis=(2, 3)) / (area[:, None] + 1)
    steps = np.abs(np.diff(middles, axis=0, prepend=middles[:1]))
    series = np.column_stack(
        [*box.swapaxes(0, 1), middles, seen.body.sides, area**0.5, speeds, steps]
    )
    moving = series[area >= area.max() / 4]
    rows, columns = mask.mean(axis=2), mask.mean(axis=1)
    profiles = [rows.mean(axis=0), rows.max(axis=0), _pooled(columns, 16).mean(axis=0)]
    return [
        np.percentile(moving, [0, 10, 50, 90, 100], axis=0),
        moving.std(axis=0),
        *map(np.sqrt, profiles),
    ]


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
    cue.__name__: cue for cue in (background, body, energy, manner)
}


def vector(cue: str, seen: Seen) -> np.ndarray:
    return np.concatenate([part.ravel() for part in CUES[cue](seen)], dtype=np.float32)


def _pooled(planes: np.ndarray, side: int) -> np.ndarray:
    """Average pictures [..., H, W] down to at most `side` cells each way."""
    size = [min(each, side) for each in planes.shape[-2:]]
    flat = planes.reshape(-1, *planes.shape[-2:])
    pooled = [cv2.resize(x, size[::-1], interpolation=cv2.INTER_AREA) for x in flat]
    return np.reshape(pooled, (*planes.shape[:-2], *size))
