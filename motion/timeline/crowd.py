"""Tell when more people are moving than can be followed apart."""

from collections.abc import Callable

import numpy as np

from motion.timeline.person import PersonStep
from motion.timeline.regions import Region, box_around
from motion.timeline.settings import STEP_SECONDS

# Each step with a region too many counts for a crowd, and each other step against it.
MIN_EVIDENCE = round(1.5 / STEP_SECONDS)
MAX_EVIDENCE = 2 * MIN_EVIDENCE


class Crowd:
    """Stands, as one hidden person, for everyone who moves but is not followed on their own.

    Args:
        take_number: Gives a number that no person has.
    """

    def __init__(self, take_number: Callable[[], int]) -> None:
        self._take_number = take_number
        self._evidence = 0
        self._seen: PersonStep | None = None

    def follow(self, regions: list[Region]) -> PersonStep | None:
        """Take the regions of such people in the next step. Return None if there is no crowd."""
        if not regions:
            self._evidence = max(self._evidence - 1, 0)
            self._seen = self._seen._replace(area=0.0) if self._seen and self._evidence else None
            return self._seen

        self._evidence = min(self._evidence + 1, MAX_EVIDENCE)
        if self._seen or self._evidence >= MIN_EVIDENCE:
            self._seen = PersonStep(
                person=self._seen.person if self._seen else self._take_number(),
                features=None,
                area=sum(region.spread.area for region in regions),
                hidden=True,
                may_have_left=False,
                box=box_around(np.any([region.mask for region in regions], axis=0)),
            )
        return self._seen
