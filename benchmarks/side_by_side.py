"""Put two recordings into one picture, and count what is still found. See `benchmarks.alerts`."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, zip_longest
from pathlib import Path

import av
import numpy as np

import motion
from benchmarks.recording import H264_OPTIONS, is_timely
from motion.core.files import atomic
from motion.predict.api import Predictor
from motion.predict.results import Alert, Event
from motion.timeline.segments import Segment

Found = list[Event] | list[Alert]


def join_side_by_side(left: Path, right: Path, joined: Path) -> None:
    """Encode two videos of one size and rate as one. The shorter holds its last frame."""
    with av.open(left) as first, av.open(right) as second, av.open(joined, "w", "mp4") as file:
        source = first.streams.video[0]
        stream = file.add_stream("libx264", source.average_rate, H264_OPTIONS)
        stream.width = 2 * source.width
        stream.height = source.height
        shown = np.zeros((source.height, 2 * source.width, 3), np.uint8)
        for frames in zip_longest(first.decode(video=0), second.decode(video=0)):
            for half, frame in zip(np.hsplit(shown, 2), frames, strict=True):
                if frame is not None:
                    half[:] = frame.to_ndarray(format="rgb24")
            file.mux(stream.encode(av.VideoFrame.from_ndarray(shown, "rgb24")))
        file.mux(stream.encode())


def find(model: Predictor, video: Path, label: str) -> dict[str, Found]:
    """Return a video's events of one class, and its alerts."""
    return {
        "events": [event for event in model.watch(video) if event.label == label],
        "alerts": list(model.alerts(video, classes=label)),
    }


def tells_of(result: Event | Alert, bout: Segment) -> bool:
    """Tell whether an event or an alert is about a true bout, by a study's rules."""
    if isinstance(result, Alert):
        return is_timely(result.time, bout)
    return result.start < bout.end and bout.start < result.end


def in_half(found: Found, half: int) -> Iterator[Event | Alert]:
    """Yield what has the middle of its box in the left half, 0, or in the right one, 1."""
    for result in found:
        if result.box and int(result.box.left + result.box.right) == half:
            yield result


def count(bouts: list[Segment], alone: Found, together: list[Event | Alert]) -> Counter[str]:
    """Compare what is found of one recording alone, and in its half of a joined picture."""
    found = [bout for bout in bouts if any(tells_of(result, bout) for result in alone)]
    return Counter(
        true=len(bouts),
        found=len(found),
        kept=sum(any(tells_of(result, bout) for result in together) for bout in found),
        false_alone=sum(not any(tells_of(result, b) for b in bouts) for result in alone),
        false_together=sum(not any(tells_of(result, b) for b in bouts) for result in together),
    )


def measure_side_by_side(
    model_folder: Path, truth: dict[Path, list[Segment]], label: str, folder: Path
) -> None:
    """Print the counts over every pair of recordings. The joined videos are kept in `folder`."""
    model = motion.load_model(model_folder)
    alone = {path: find(model, path, label) for path in truth}
    totals = {"events": Counter[str](), "alerts": Counter[str]()}
    folder.mkdir(parents=True, exist_ok=True)
    pairs = list(combinations(truth, 2))
    for left, right in pairs:
        joined = folder / f"{left.stem}+{right.stem}.mp4"
        if not joined.exists():
            with atomic(joined) as partial:
                join_side_by_side(left, right, partial)
        for kind, found in find(model, joined, label).items():
            for half, path in enumerate([left, right]):
                totals[kind] += count(truth[path], alone[path][kind], list(in_half(found, half)))

    print(f"{len(pairs)} pairs side by side:")
    for kind, total in totals.items():
        print(
            f"  {kind}: {total['found']} of {total['true']} found alone,",
            f"and {total['kept']} of those together, on their own side;",
            f"{total['false_alone']} false alone, and {total['false_together']} together",
        )
