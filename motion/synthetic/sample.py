"""Write the tutorials' footage with its tables: trimmed clips, and long recordings.

All of it is seeded, so every call gives the same frames. The people differ in skin tone, height
and where they like to stand, and change their clothes between videos.
"""

from pathlib import Path

import numpy as np

from motion.core.files import write_text
from motion.synthetic.figure import SKIN_TONES, Point
from motion.synthetic.render import FPS, encode
from motion.synthetic.room import HEIGHT, WIDTH, Bout, Person, film

PEOPLE = {
    "ari": Person(SKIN_TONES[0], height=84, place=Point(80, 140)),
    "bo": Person(SKIN_TONES[1], height=90, place=Point(170, 182)),
    "cai": Person(SKIN_TONES[2], height=86, place=Point(140, 156)),
    "dev": Person(SKIN_TONES[3], height=88, place=Point(75, 174)),
    "eli": Person(SKIN_TONES[4], height=85, place=Point(180, 148)),
    "jo": Person(SKIN_TONES[2], height=89, place=Point(110, 165)),
}
STRANGER = Person(SKIN_TONES[3], height=87, place=Point(100, 170))

CLIP_LABELS = ["jump", "kick", "run", "walk", "wave"]
N_TAKES = 2

# The least and the most seconds that a bout lasts. A clip's are those of `CLIP_SECONDS`.
CLIP_SECONDS = (2, 2.5)
BOUT_SECONDS = {
    "walk": (3, 6),
    "wave": (2, 4),
    "sitdown": (1.5, 2.5),
    "sit": (4, 10),
    "standup": (1.5, 2.5),
    "fall": (1, 2),
    "floor": (4, 10),
    "getup": (2, 3),
}
RESTING = ["sitdown", "sit", "standup"]
FALLING = ["fall", "floor", "getup"]
# Each recording has these, in an order of its own, with a walk before each.
EPISODES = [RESTING, FALLING, FALLING, ["wave"]]
NIGHT_SECONDS_ON_FLOOR = 30


def write_sample(folder: Path) -> None:
    """Write `clips.csv` and `intervals.csv` with their videos, and videos that neither lists.

    Those last show a stranger: a clip of each action in `new/`, and the recording `night.mp4`.
    """
    rng = np.random.default_rng(0)
    _write_clips(folder, rng)
    _write_recordings(folder, rng)

    for label in CLIP_LABELS:
        bout = _draw_bout(label, CLIP_SECONDS, rng)
        _write_video(folder / "new" / f"{label}.mp4", STRANGER, [bout], rng)

    labels = ["walk", *RESTING, "walk", "wave", "walk", "fall"]
    night = [_draw_bout(label, BOUT_SECONDS[label], rng) for label in labels]
    night.append(Bout("floor", NIGHT_SECONDS_ON_FLOOR * FPS))
    _write_video(folder / "night.mp4", STRANGER, night, rng)


def _write_clips(folder: Path, rng: np.random.Generator) -> None:
    rows = ["path,label,person"]
    for name, person in PEOPLE.items():
        for label in CLIP_LABELS:
            for take in range(1, N_TAKES + 1):
                path = f"clips/{name}_{label}_{take}.mp4"
                _write_video(folder / path, person, [_draw_bout(label, CLIP_SECONDS, rng)], rng)
                rows.append(f"{path},{label},{name}")
    write_text(folder / "clips.csv", "\n".join(rows) + "\n")


def _write_recordings(folder: Path, rng: np.random.Generator) -> None:
    rows = ["path,start,end,label,person"]
    for name, person in PEOPLE.items():
        labels = []
        for number in rng.permutation(len(EPISODES)):
            labels += ["walk", *EPISODES[number]]
        bouts = [_draw_bout(label, BOUT_SECONDS[label], rng) for label in labels]
        path = f"recordings/{name}.mp4"
        _write_video(folder / path, person, bouts, rng)

        start = 0.0
        for bout in bouts:
            end = start + bout.n_frames / FPS
            rows.append(f"{path},{start:.2f},{end:.2f},{bout.label},{name}")
            start = end
    write_text(folder / "intervals.csv", "\n".join(rows) + "\n")


def _draw_bout(label: str, seconds: tuple[float, float], rng: np.random.Generator) -> Bout:
    """Return a bout whose length lies in a range of seconds."""
    return Bout(label, round(rng.uniform(*seconds) * FPS))


def _write_video(path: Path, person: Person, bouts: list[Bout], rng: np.random.Generator) -> None:
    encode(path, film(person, bouts, rng), HEIGHT, WIDTH)
