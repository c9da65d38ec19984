"""What a cue is given: a clip's motion, in the same form whatever its stream, and its body.

The planner imports the attackers for their names, so OpenCV and Numba load only when they are used.
"""

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from motion.streams.kinds import Stream

if TYPE_CHECKING:
    from motion.streams.body import Body

PERCENTILES = [0, 10, 50, 90, 100]
MIN_MOVING_SHARE = 0.25  # of the body's largest area, for a step to count as moving
CROP_MARGIN = 1.3  # a crop's side, over the body's longer one


class ClipMotion(NamedTuple):
    """A clip as attackers see it.

    Attributes:
        planes: The square roots of its values, [T, C, H, W], about 112 pixels along the longer
            side. None is negative: flow has a channel for each axis and sign.
        body: Where the moving body is in each step.
    """

    planes: np.ndarray
    body: "Body"

    @classmethod
    def from_stored(cls, stream: Stream, stored: np.ndarray) -> Self:
        """Prepare a clip, given as its stream stores it."""
        from motion.streams.body import find_body
        from motion.streams.fields import DETAIL, shrink

        values = stored.reshape(len(stored), stream.channels, *stream.size)
        planes = shrink(values, DETAIL, 1 / stream.full_scale)
        change = planes if stream.is_motion else planes - np.median(planes, axis=0)
        body = find_body(np.sqrt(np.sum(change**2, axis=1)))
        if stream.is_vector:
            planes = np.concatenate([planes, -planes], axis=1).clip(0)
        return cls(np.sqrt(planes), body)

    def at_step(self, step: int) -> Self:
        """Return one step, as a clip of that length."""
        only = slice(step, step + 1)
        body = self.body._replace(mask=self.body.mask[only], box=self.body.box[only])
        return type(self)(self.planes[only], body)

    @property
    def body_area(self) -> np.ndarray:
        """How many pixels move in each step, [T]."""
        return self.body.mask.sum(axis=(1, 2))

    def summarise(self, series: np.ndarray) -> list[np.ndarray]:
        """Return percentiles and the mean of `series` [T, K], over the steps with much motion."""
        area = self.body_area
        moving = series[area >= area.max() * MIN_MOVING_SHARE]
        return [np.percentile(moving, PERCENTILES, axis=0), moving.mean(axis=0)]

    def crop_to_body(self, planes: np.ndarray, side: int) -> np.ndarray:
        """Cut a square around the body from each step of some pictures.

        Args:
            planes: The pictures, [T, C, H, W], as high and as wide as the clip's own.
            side: That of the result, in pixels.

        Returns:
            [T, C, side, side], in which all clips' bodies have about the same size.
        """
        from motion.streams.body import cut_out

        extent = CROP_MARGIN * np.percentile(self.body.sides.max(axis=1), 90)
        return cut_out(planes, self.body.middles, extent * np.eye(2), side)


def average_pool(planes: np.ndarray, max_side: int) -> np.ndarray:
    """Average pictures [..., H, W] down to at most `max_side` cells each way."""
    import cv2

    *outer, height, width = planes.shape
    n_rows = min(height, max_side)
    n_columns = min(width, max_side)
    pooled = [
        cv2.resize(picture, (n_columns, n_rows), interpolation=cv2.INTER_AREA)
        for picture in planes.reshape(-1, height, width)
    ]
    return np.reshape(pooled, (*outer, n_rows, n_columns))
