"""How many 640x480 cameras at 25 fps one core keeps up with, an event's delay, and memory.

Each camera is a pipe of H.264, made of a table's clips. `motion-predict` is held to one core.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import av
import psutil

from benchmarks.recording import FPS, Action, found_for, join, predicting
from benchmarks.timing import machine
from motion.core.files import digest
from motion.datasets.read import read_path
from motion.predict.joining import Event

SIZE, NOISE, CLIPS = (640, 480), 3, 20
PACED_SECONDS = 60
MOST_BEHIND = 2.0  # seconds from the last frame to the last event, for a core that keeps up


class Footage(NamedTuple):
    frames: list[bytes]
    actions: list[Action]

    @property
    def seconds(self) -> float:
        return len(self.frames) / FPS


def footage_of(table: Path, path: Path, pause: float) -> Footage:
    clips = sorted(read_path(table).clips, key=lambda clip: digest(clip.id))[:CLIPS]
    actions, data = join(clips, path, pause, SIZE, NOISE), path.read_bytes()
    with av.open(str(path)) as video:
        started = time.process_time()
        video.streams.video[0].codec_context.thread_count = 1
        places = [x.pos for x in video.demux(video=0) if x.size and x.decode() is not None]
        decoding = time.process_time() - started
    own = Footage([data[a:b] for a, b in pairwise([0, *places[1:], None])], actions)
    print(
        f"pauses of {pause:g} s: {len(data) * 8e-6 / own.seconds:.2f} Mbit/s;",
        f"decoding alone would serve {own.seconds / decoding:.0f} cameras",
    )
    return own


def started(command: list[str], **options: Any) -> subprocess.Popen:
    core = max(os.sched_getaffinity(0))
    return subprocess.Popen(["taskset", "-c", str(core), *command], **options)


def at_full_speed(model: Path, footage: Footage, minutes: float) -> None:
    """Pipe footage in again and again. CPU time counts from the end of its first round."""
    job = started(predicting(model, "-"), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert job.stdin is not None
    watched, data, used, sizes = psutil.Process(job.pid), b"".join(footage.frames), [], []
    for _ in range(max(round(60 * minutes / footage.seconds), 2)):
        job.stdin.write(data)
        used.append(sum(watched.cpu_times()[:2]))
        sizes.append(watched.memory_info().rss / 1e6)
    peak = next(x for x in Path(f"/proc/{job.pid}/status").read_text().splitlines() if "HWM" in x)
    job.communicate()
    assert job.returncode == 0
    quarter, seconds = max(len(sizes) // 4, 1), (len(used) - 1) * footage.seconds
    first, last = statistics.mean(sizes[:quarter]), statistics.mean(sizes[-quarter:])
    print(
        f"  {len(used) * footage.seconds / 60:.0f} minutes at full speed:",
        f"{seconds / (used[-1] - used[0]):.1f} times real time;",
        f"{int(peak.split()[1]) * 1.024e-3:.0f} MB at most,",
        f"{first:.0f} in the first quarter and {last:.0f} in the last",
        flush=True,
    )


def in_real_time(model: Path, footage: Footage, cameras: int, folder: Path) -> bool:
    """Play footage to each camera from another key frame. Tell whether the core kept up."""
    pipes = [Path(tempfile.mkdtemp(dir=folder), "camera") for _ in range(cameras)]
    for pipe in pipes:
        os.mkfifo(pipe)
    job = started(predicting(model, *pipes), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert job.stdout is not None
    assert job.stderr is not None
    firsts = [n * len(footage.frames) // cameras // (2 * FPS) * 2 * FPS for n in range(cameras)]
    ready, began = threading.Barrier(cameras), {}

    def play(pipe: Path, first: int, late: float) -> None:
        with pipe.open("wb", buffering=0) as file:
            ready.wait()
            began[str(pipe)] = time.monotonic() + late
            for number in range(PACED_SECONDS * FPS):
                time.sleep(max(began[str(pipe)] + number / FPS - time.monotonic(), 0))
                file.write(footage.frames[(first + number) % len(footage.frames)])

    def timed(lines: IO[bytes]) -> list[tuple[float, Event]]:
        return [(time.monotonic(), Event(**json.loads(line))) for line in lines]

    with ThreadPoolExecutor(cameras + 2) as pool:
        events, said = pool.submit(timed, job.stdout), pool.submit(job.stderr.read)
        list(pool.map(play, pipes, firsts, [n / cameras for n in range(cameras)]))
        ended, (memory, _, *_) = time.monotonic(), psutil.Process(job.pid).memory_info()
    behind = time.monotonic() - ended
    job.communicate()
    delays = []
    for name, first in zip(map(str, pipes), firsts, strict=True):
        printed = {
            event: when - began[name] for when, event in events.result() if event.video == name
        }
        for start, end, label in footage.actions:
            action = Action(start - first / FPS, end - first / FPS, label)
            own = found_for(action, list(printed))
            if own and action.start > 5 and abs(own.end - action.end) < 2 < PACED_SECONDS - own.end:
                delays.append(printed[own] - action.end)
    dropped = said.result().count(b"dropped")
    spread = f"{statistics.median(delays):.2f} s, at most {max(delays):.2f}" if delays else "none"
    print(
        f"  {cameras} in real time: {dropped} drops, {behind:.1f} s behind at the end,",
        f"{memory / 1e6:.0f} MB; delay of {len(delays)} events: {spread}",
        flush=True,
    )
    return job.returncode == 0 and not dropped and behind < MOST_BEHIND


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("table", type=Path, help="a clip table, or a folder of clips")
    parser.add_argument("--minutes", type=float, default=60, help="of stream, for memory")
    parser.add_argument(
        "--cameras", type=int, nargs="+", default=[1, 4, 5, 6, 8, 12, 16, 20, 24, 28]
    )
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for pause in (0, 4):
            footage = footage_of(options.table, Path(folder, "footage.ts"), pause)
            at_full_speed(options.model, footage, options.minutes)
            for cameras in options.cameras:
                if not in_real_time(options.model, footage, cameras, Path(folder)):
                    break


if __name__ == "__main__":
    main()
