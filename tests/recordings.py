"""Make tiny untrimmed recordings, and the table of their intervals."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.footage import texture, write_video

FPS = 8
SIDE = 12  # of the square that moves, in pixels
BOUT_SECONDS = 3
STEPS = {"sway": (0, 3), "bounce": (3, 0)}  # down and across, in pixels a frame
# Each recording has these bouts, from its first second on. Nothing moves before or after them.
BOUTS = ["sway", "bounce", "sway", "bounce"]
SECONDS = 2 + BOUT_SECONDS * len(BOUTS)
HEADER = "path,start,end,label,person"


def write_recordings(folder, count=3):
    """Write the dataset `lab`, with a person in each recording, and return its table's path."""
    videos = folder / "data/lab"
    videos.mkdir(parents=True, exist_ok=True)
    rows = [HEADER]
    for number in range(count):
        (videos / f"day{number}.mp4").write_bytes(_encoded_recording(number))
        for bout, label in enumerate(BOUTS):
            start = 1 + bout * BOUT_SECONDS
            rows.append(f"day{number}.mp4,{start},{start + BOUT_SECONDS},{label},p{number}")
    (videos / "clips.csv").write_text("\n".join(rows) + "\n")
    return videos / "clips.csv"


def keep_rows(table, wanted):
    """Rewrite a table with only the rows for whose text `wanted` is true."""
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join([header, *filter(wanted, rows)]) + "\n")


@cache
def _encoded_recording(seed):
    """A bright square goes to and fro on a dark texture, once a second."""
    frames = np.stack([texture(48, 64, seed) // 3] * SECONDS * FPS)
    square = 128 + texture(SIDE, SIDE, seed) // 2
    for number, frame in enumerate(frames):
        bout = (number - FPS) // (BOUT_SECONDS * FPS)
        down, across = STEPS[BOUTS[bout]] if 0 <= bout < len(BOUTS) else (0, 0)
        distance = min(number % FPS, FPS - number % FPS)
        top = 12 + down * distance
        left = 16 + seed + across * distance
        frame[top : top + SIDE, left : left + SIDE] = square
    with TemporaryDirectory() as folder:
        return write_video(Path(folder, "recording.mp4"), frames, fps=FPS).read_bytes()
