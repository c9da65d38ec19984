"""The kinds of stream, and the sets of them that a learner may read."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from motion.streams.base import BaseStream, Kind
from motion.streams.flow import FlowStream
from motion.streams.mhi import MhiStream
from motion.streams.rgb import RgbStream

Stream = Annotated[FlowStream | MhiStream | RgbStream, Field(discriminator="kind")]
KINDS: dict[Kind, type[BaseStream]] = {"flow": FlowStream, "mhi": MhiStream, "rgb": RgbStream}
# By the end of a method's id, as in `probe_flow_mhi`.
STREAM_SETS: dict[str, list[Kind]] = {
    "rgb": ["rgb"],
    "flow": ["flow"],
    "mhi": ["mhi"],
    "flow_mhi": ["flow", "mhi"],
}


def protection_strength(stream: Stream | None) -> float | None:
    """Return the strength of a stream's protection, if it has any."""
    if isinstance(stream, FlowStream) and stream.protection:
        return stream.protection.strength
    return None


def streams_title(kinds: Iterable[Kind], sensor: str = "camera") -> str:
    """Return what a table calls some streams of a sensor, such as "flow + MHI"."""
    frames_title = RgbStream.title if sensor == "camera" else "raw frames"
    titles = [KINDS[kind].title if KINDS[kind].is_motion else frames_title for kind in kinds]
    return " + ".join(titles)
