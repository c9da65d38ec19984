"""What evaluation saves of whole recordings. It holds no true label."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from motion.core.scores import load_arrays, save_arrays
from motion.timeline.segments import Segment


class PredictedRecording(NamedTuple):
    """All that a model said of one recording.

    Attributes:
        video: The id of the whole video, which its intervals' ids begin with.
        seconds: Its length.
        segments: Its events in order, as `motion-predict --events` gives them. Where several
            people have events at once, the shorter event counts. So they never overlap.
        alert_times: [T]. The second at which each row of `alert_scores` was known.
        alert_scores: [T, classes], from 0 to 1. They are what an `AlertTrigger` is given.
    """

    video: str
    seconds: float
    segments: list[Segment]
    alert_times: np.ndarray
    alert_scores: np.ndarray


class TimelineScores(NamedTuple):
    """One fit's predictions for the recordings that it did not train on.

    Attributes:
        classes: Those that it was trained on, in the order of `alert_scores`.
        recordings: Those that could be read.
        skipped: Why each of the others could not, by its id.
    """

    classes: list[str]
    recordings: list[PredictedRecording]
    skipped: dict[str, str]

    def save(self, path: Path) -> None:
        """Write one .npz file, atomically."""
        header = {
            "ids": [recording.video for recording in self.recordings],
            "seconds": [recording.seconds for recording in self.recordings],
            "segments": [recording.segments for recording in self.recordings],
            "classes": self.classes,
            "skipped": self.skipped,
        }
        arrays = []
        for recording in self.recordings:
            arrays += [recording.alert_times, recording.alert_scores]
        save_arrays(path, header, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        header, arrays = load_arrays(path)
        recordings = []
        for number, video in enumerate(header["ids"]):
            recording = PredictedRecording(
                video=video,
                seconds=header["seconds"][number],
                segments=[Segment(*values) for values in header["segments"][number]],
                alert_times=arrays[2 * number],
                alert_scores=arrays[2 * number + 1],
            )
            recordings.append(recording)
        return cls(header["classes"], recordings, header["skipped"])
