"""Cut a long video into blocks of time, where it is the only video that a value has."""

import math
from collections import defaultdict
from collections.abc import Sequence

from motion.core.clips import Clip

GAP_SECONDS = 2.0  # between two blocks of one video
# Frames that have no times are taken to come this fast, so that their gap is hardly ever shorter.
ASSUMED_FPS = 60.0


def cut_into_blocks(
    clips: Sequence[Clip], column: str, n_blocks: int
) -> tuple[dict[str, str], set[str]]:
    """Cut up the video of each value of `column` whose clips are all segments of one.

    Returns:
        The name of each such segment's block, by its id; and the ids of the segments that have no
        block, because they lie in the gap between two.
    """
    segments_by_value = defaultdict[str, list[Clip]](list)
    for clip in sorted(clips, key=lambda clip: clip.start or 0):
        segments_by_value[clip.attributes[column]].append(clip)

    blocks = {}
    in_gaps = set()
    for value, segments in segments_by_value.items():
        if len(segments) < 2 or len({clip.video for clip in segments}) > 1:
            continue
        block_ends = [-math.inf] * n_blocks
        for index, clip in enumerate(segments):
            block = index * n_blocks // len(segments)
            earlier_end = max(block_ends[:block], default=-math.inf)
            timed = clip.in_seconds(ASSUMED_FPS)
            if (timed.start or 0) < earlier_end + GAP_SECONDS:
                in_gaps.add(clip.id)
                continue
            blocks[clip.id] = f"{clip.video}, {value}, block {block}"
            end = math.inf if timed.end is None else timed.end
            block_ends[block] = max(block_ends[block], end)
    return blocks, in_gaps
