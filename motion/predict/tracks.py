"""Sort a recording's events into a track for each person, as tools and reports show them."""

from collections import defaultdict
from collections.abc import Iterable

from motion.predict.results import TIME_DECIMALS, Event
from motion.timeline.segments import Segment

NO_PERSON = 0  # the track of events that are about the whole picture
MAX_GAP = 1.5 * 10**-TIME_DECIMALS  # seconds that rounding alone can put between two neighbours


def person_tracks(events: Iterable[Event]) -> dict[int, list[Segment]]:
    """Return each person's bouts, in which neighbouring events of one label are joined.

    Args:
        events: Those of one recording, in any order.

    Returns:
        The bouts in the order of time, by their person's number, from the lowest.
    """
    tracks: dict[int, list[Segment]] = defaultdict(list)
    for event in sorted(events, key=lambda event: (event.person or NO_PERSON, event.start)):
        track = tracks[event.person or NO_PERSON]
        if track and track[-1].label == event.label and event.start - track[-1].end <= MAX_GAP:
            track[-1] = track[-1]._replace(end=max(track[-1].end, event.end))
        elif event.end > event.start:
            track.append(Segment(event.start, event.end, event.label))
    return dict(tracks)


def track_name(person: int) -> str:
    """Return what a user sees a track called."""
    return "picture" if person == NO_PERSON else f"person {person}"
